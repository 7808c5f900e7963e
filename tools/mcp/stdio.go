package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/tools/command"
	"toolchat/tools/template"
)

const (
	// maxMessage bounds one message, in either direction.
	maxMessage = sdk.DefaultMaxLineLength
	// drainLimit is how long pipes are read after the program's end. A child
	// that left its group may hold them open.
	drainLimit = 200 * time.Millisecond
)

var errTooLong = fmt.Errorf("a message is larger than %d MiB", maxMessage>>20)

// spawn starts the server's program. release ends it, and says how it exited, if it did so by itself.
func (l *link) spawn() (_ sdk.Transport, release func() string, err error) {
	process, err := l.server.process()
	if err != nil {
		return nil, nil, err
	}
	child, err := process.Start()
	if err != nil {
		return nil, nil, err
	}
	messages, feed := io.Pipe()
	var readers sync.WaitGroup
	var broken error
	readers.Go(func() { l.log.copy(child.Stderr) })
	readers.Go(func() {
		// Many servers print a banner on stdout, which would end the SDK's session.
		broken = sift(child.Stdout, feed, func(jsonrpc.Message) {}, l.log.line)
		_ = feed.CloseWithError(broken)
	})

	released, failure := make(chan struct{}), make(chan string, 1)
	go func() {
		select {
		case <-child.Exited():
		case <-l.ctx.Done(): // this also frees a write that the program never read
		case <-released:
		}
		status := child.End()
		closePipes := func() { _ = errors.Join(child.Stdout.Close(), child.Stderr.Close(), feed.Close()) }
		giveUp := time.AfterFunc(drainLimit, closePipes)
		readers.Wait()
		giveUp.Stop()
		if closePipes(); errors.Is(broken, errTooLong) {
			status = broken.Error()
		}
		failure <- status
	}()
	return &sdk.IOTransport{Reader: messages, Writer: child.Stdin, MaxLineLength: -1}, func() string {
		close(released)
		return <-failure
	}, nil
}

func (s *server) process() (command.Process, error) {
	p := command.Process{Argv: slices.Clone(s.Command), Dir: s.Dir, Env: slices.Clone(s.pool.Environ)}
	if len(p.Argv) > 0 && s.Base != "" && (strings.HasPrefix(p.Argv[0], "./") || strings.HasPrefix(p.Argv[0], "../")) {
		p.Argv[0] = filepath.Join(s.Base, p.Argv[0])
	}
	if p.Env == nil {
		p.Env = os.Environ()
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		value, err := template.ExpandEnv(s.Env[name])
		if err != nil {
			return p, fmt.Errorf("env %s: %w", name, err)
		}
		p.Env = append(p.Env, name+"="+value)
	}
	return p, nil
}

// sift copies the lines that are messages, after showing each to seen, and gives the others to stray.
func sift(from io.Reader, to io.Writer, seen func(jsonrpc.Message), stray func(line string)) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			stray(string(line))
			continue
		}
		seen(message)
		if _, err := to.Write(append(slices.Clip(line), '\n')); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return lines.Err()
}
