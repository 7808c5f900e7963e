package builtin

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"toolchat/tools"
)

type searchArgs struct {
	Pattern string `json:"pattern" min:"1" jsonschema:"Regexp; (?i) ignores case"`
	listArgs
}

// SearchFiles finds the lines that match a regular expression. It skips what git
// ignores, binary files and likely secrets.
func SearchFiles() tools.Tool {
	return tools.Func("search_files", "Search file contents. Gives file:line:text.", searchFiles, kind, tools.ReadOnly)
}

// A batch is some files of one folder, which one worker searches.
type batch struct {
	dir   string
	names []string

	done       chan struct{} // closed once the rest is set
	found      []byte
	unreadable int
}

func searchFiles(ctx context.Context, a searchArgs) (string, error) {
	pattern, err := compilePattern(a.Pattern)
	if err != nil {
		return "", err
	}
	call := tools.CallFrom(ctx)
	root, err := os.OpenRoot(call.Root())
	if err != nil {
		return "", err
	}
	defer root.Close()
	room := max(call.Tool.MaxOutput-noteRoom, 0)

	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Every batch goes down both channels: one shares out the work, one keeps the order.
	const backlog = 64
	work, ordered := make(chan *batch, backlog), make(chan *batch, backlog)
	var walkErr error
	running.Go(func() {
		defer close(work)
		defer close(ordered)
		walkErr = a.batches(ctx, func(b *batch) {
			select {
			case ordered <- b:
				work <- b
			case <-ctx.Done():
			}
		})
	})
	for range min(runtime.GOMAXPROCS(0), 12) {
		running.Go(func() {
			s := scanner{pattern: pattern, room: room}
			for b := range work {
				b.search(ctx, root, &s)
			}
		})
	}

	var found []byte
	unreadable := 0
	for b := range ordered {
		<-b.done
		unreadable += b.unreadable
		if found = append(found, b.found...); len(found) > room {
			whole := string(found[:room])
			return whole[:strings.LastIndexByte(whole, '\n')+1] + "[More lines match. Narrow with pattern, path or glob.]", nil
		}
	}
	if walkErr != nil {
		return "", walkErr
	}
	if len(found) == 0 {
		found = []byte("No matches. Git-ignored files, binary files and likely secrets are not searched.\n")
	}
	if unreadable > 0 {
		found = fmt.Appendf(found, "[Files that could not be read: %d.]", unreadable)
	}
	return string(found), ctx.Err()
}

// batches groups the selected files in the order of the walk.
func (a searchArgs) batches(ctx context.Context, send func(*batch)) error {
	const size = 64
	var b *batch
	err := a.walk(ctx, func(relative string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() {
			return nil
		}
		dir, name := path.Split(relative)
		if b != nil && (b.dir != dir || len(b.names) == size) {
			send(b)
			b = nil
		}
		if b == nil {
			b = &batch{dir: dir, done: make(chan struct{})}
		}
		b.names = append(b.names, name)
		return nil
	})
	if b != nil {
		send(b)
	}
	return err
}

func (b *batch) search(ctx context.Context, root *os.Root, s *scanner) {
	defer close(b.done)
	// From the folder, a file is one system call away, however deep it lies.
	dir, err := root.OpenRoot(path.Clean(b.dir))
	if err != nil {
		b.unreadable = len(b.names)
		return
	}
	defer dir.Close()
	for _, name := range b.names {
		if ctx.Err() != nil || len(b.found) > s.room {
			return
		}
		found, err := s.scanFile(ctx, dir, name, b.dir)
		if err != nil {
			b.unreadable++
		}
		// Asked last, since it costs more than searching a small file.
		if len(found) > 0 && !tools.SecretIn(root.Name(), filepath.Join(b.dir, name)) {
			b.found = append(b.found, found...)
		}
	}
}
