package session

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"toolchat/agent/event"
)

func (s Store) callsPath() string { return filepath.Join(s.Dir, "calls"+suffix) }

// Calls is the log for calls made outside any session. It keeps how each call
// ended, without the output of one that worked, and the tokens that agents
// spent. Any number of programs may append at once. Its ID is "".
func (s Store) Calls() *Log { return &Log{store: s} }

func (l *Log) appendCall(e event.Event) (err error) {
	switch e := e.(type) {
	case *event.ToolEnd:
		end := *e
		if end.OK {
			end.Output = ""
		}
		err = l.owe(&end)
	case *event.Spend:
		err = l.owe(e)
	case *event.Message:
		if e.Model != "" {
			spend := &event.Spend{Head: e.Head, Model: e.Model, Usage: e.Usage}
			event.Stamp(spend)
			err = l.owe(spend)
		}
	}
	return errors.Join(err, l.flushCalls())
}

func (l *Log) flushCalls() error {
	if len(l.owed) == 0 {
		return nil
	}
	if err := os.MkdirAll(l.store.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.store.callsPath(), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Others may be appending, so a torn line can't be cut off. End it instead.
	lines := l.owed
	if info, err := file.Stat(); err == nil {
		last := []byte{0}
		if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
			lines = append([]byte("\n"), lines...)
		}
	}
	n, err := file.Write(lines)
	l.owed = unwritten(lines, n)
	return errors.Join(err, file.Close())
}

// unwritten returns the lines whose text is not wholly among the first n bytes.
func unwritten(lines []byte, n int) []byte {
	return lines[bytes.LastIndexByte(lines[:min(n+1, len(lines))], '\n')+1:]
}
