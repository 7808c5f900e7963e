package session

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"toolchat/agent/event"
	"toolchat/tools"
)

// A Log is a session that this program holds. It is safe for concurrent use.
type Log struct {
	store  Store
	id     string // empty for the shared log of calls
	header Header

	mu      sync.Mutex
	release func() error // of the lock, once held
	file    *os.File
	size    int64  // of the whole lines on disk
	owed    []byte // lines that are not on disk yet
	begun   bool   // the first line is on disk, or owed
	pointed bool   // the folder's last session is this one
	closed  bool
}

// ID is the session's ID or name.
func (l *Log) ID() string { return l.id }

// Saved reports whether the session is on disk.
func (l *Log) Saved() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.size > 0
}

// Append writes an event that [event.Stamp] has stamped. After an error, as on a
// full disk, the file is still valid, and the next Append writes what was missed.
func (l *Log) Append(e event.Event) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return fs.ErrClosed
	} else if l.id == "" {
		return l.appendCall(e)
	}
	if err := l.owe(e); err != nil {
		return err
	}
	if m, ok := e.(*event.Message); ok && m.Message.Role == tools.RoleUser {
		l.pointed = false // another program in this folder may have had a turn since
	}
	return l.begin(e, 0)
}

// copy appends the events that a fork starts with.
func (l *Log) copy(events []event.Event) error {
	var opening event.Event
	for _, e := range events {
		if err := l.owe(e); err != nil {
			return err
		}
		if _, ok := title(e); ok && opening == nil {
			opening = e
		}
	}
	return l.begin(opening, bytes.Count(l.owed, []byte("\n")))
}

func (l *Log) owe(e event.Event) (err error) {
	if _, kept := event.Kind(e); kept {
		l.owed, err = appendLine(l.owed, e)
	}
	return err
}

// begin writes what is owed, unless the session has not begun and e is too slight to begin it.
func (l *Log) begin(e event.Event, copied int) error {
	if !l.begun {
		text, ok := title(e)
		if !ok {
			return nil
		}
		first := tools.JSON(firstLine{"session", version, time.Now().UTC().Truncate(time.Millisecond), l.header, text, copied})
		l.owed, l.begun = append(append(first, '\n'), l.owed...), true
	}
	return l.flush()
}

func (l *Log) flush() (err error) {
	if l.release == nil {
		if l.release, err = l.store.hold(l.id); err != nil {
			return err
		}
	}
	// The pointer goes first: Last copes with one that leads nowhere, but not with none.
	var pointErr error
	if !l.pointed {
		pointErr = l.store.point(l.header, l.id)
		l.pointed = pointErr == nil
	}
	if l.file == nil {
		if l.file, err = os.OpenFile(l.store.path(l.id), os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
			return err
		}
		_ = l.file.Truncate(l.size) // drops a torn line; if it can't, the write says why
	}
	if _, err := l.file.WriteAt(l.owed, l.size); err != nil {
		_ = l.file.Truncate(l.size) // if this fails too, the next write covers the same bytes
		return err
	}
	l.size, l.owed = l.size+int64(len(l.owed)), nil
	return pointErr
}

// resume takes the session, and reads what it has so far.
func (l *Log) resume() (events []event.Event, err error) {
	if l.release, err = l.store.hold(l.id); err != nil {
		return nil, err
	}
	found, err := load(l.store.path(l.id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	l.size, l.begun = int64(found.size), found.size > 0
	if found.unended {
		l.owed = []byte("\n")
	}
	return found.events(), nil
}

// Close makes a last try at what could not be written, and frees the session.
func (l *Log) Close() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	if l.closed = true; l.id == "" {
		return l.flushCalls()
	}
	if l.begun && len(l.owed) > 1 {
		err = l.flush()
	}
	if l.file != nil {
		err = errors.Join(err, l.file.Close())
		if l.size == 0 {
			_ = os.Remove(l.file.Name()) // nothing fitted, and an empty one is skipped anyway
		}
	}
	if l.release != nil {
		err = errors.Join(err, l.release())
	}
	return err
}
