package command

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
)

const (
	chunkSize = 64 << 10
	// maxPipe is the most that a pipe can hold, and so the most that is unread at exit.
	maxPipe = 1 << 20
	// maxOrphaned is how much a background child may still print before its pipe breaks.
	maxOrphaned = 64 << 20
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// pipes are a process's standard streams. Those of os/exec either wait for
// every child that inherited them, or give up after a delay and lose output.
type pipes struct {
	child, ours [3]*os.File // by descriptor; stdin's are nil if it is empty
	readers     sync.WaitGroup

	mu   sync.Mutex
	live io.Writer
}

func openPipes(stdin []byte, live, stdout, stderr io.Writer) (*pipes, error) {
	p := &pipes{live: live}
	var errs [3]error
	if len(stdin) > 0 {
		p.child[0], p.ours[0], errs[0] = os.Pipe()
	}
	p.ours[1], p.child[1], errs[1] = os.Pipe()
	p.ours[2], p.child[2], errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		closeAll(p.ours)
		closeAll(p.child)
		return nil, err
	}
	if len(stdin) > 0 {
		go func() {
			_, _ = p.ours[0].Write(stdin) // a program need not read it
			_ = p.ours[0].Close()
		}()
	}
	p.readers.Go(func() { p.read(p.ours[1], stdout) })
	p.readers.Go(func() { p.read(p.ours[2], stderr) })
	return p, nil
}

func (p *pipes) attach(cmd *exec.Cmd) {
	if cmd.Stdout, cmd.Stderr = p.child[1], p.child[2]; p.child[0] != nil {
		cmd.Stdin = p.child[0]
	}
}

func (p *pipes) closeChildEnds() { closeAll(p.child) }

func closeAll(files [3]*os.File) {
	for _, file := range files {
		_ = file.Close() // harmless for nil
	}
}

// finish returns once all that was written before the exit has been read.
func (p *pipes) finish() {
	_ = p.ours[0].Close()
	interrupt(p.ours[1])
	interrupt(p.ours[2])
	p.readers.Wait()
}

func (p *pipes) read(pipe *os.File, kept io.Writer) {
	chunk := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	keep := func(n int) {
		_, _ = kept.Write(chunk[:n])
		if p.live != nil && n > 0 {
			p.mu.Lock()
			defer p.mu.Unlock()
			_, _ = p.live.Write(chunk[:n]) // a broken display must not fail the call
		}
	}
	var n int
	var err error
	for err == nil {
		n, err = pipe.Read(chunk[:])
		keep(n)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		for left := maxPipe; left > 0; left -= n {
			if n, err = readWaiting(pipe, chunk[:]); n == 0 {
				break
			}
			keep(n)
		}
	}
	if err != nil {
		_ = pipe.Close()
		return
	}
	// A child in the background holds the pipe. Closing it now would kill
	// a server at its next line of log.
	go func() {
		_, _ = io.CopyN(io.Discard, pipe, maxOrphaned)
		_ = pipe.Close()
	}()
}
