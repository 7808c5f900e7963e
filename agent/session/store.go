// Package session keeps each conversation as an append-only log of its events,
// one JSON object to a line.
package session

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"toolchat/agent/event"
)

var (
	// ErrBusy is in the chain of an error about a session that another program holds.
	ErrBusy = errors.New("in use by another toolchat")
	// ErrNone is in the chain of an error about a session that does not exist.
	ErrNone = errors.New("there is no session")
)

// A Store is the sessions in a data folder, which is made when first needed.
type Store struct{ Dir string }

// A Header says where and how a session is used.
type Header struct {
	Folder string `json:"folder"` // the workspace
	Mode   string `json:"mode"`   // such as "chat" or "pipe"
}

const suffix = ".jsonl"

func (s Store) folder() string        { return filepath.Join(s.Dir, "sessions") }
func (s Store) path(id string) string { return filepath.Join(s.folder(), id+suffix) }

// Create starts a session. Nothing is on disk until it has a message or a call.
func (s Store) Create(header Header) *Log {
	id := strconv.FormatInt(time.Now().UnixMilli(), 36) + strings.ToLower(rand.Text()[:4])
	return &Log{store: s, id: id, header: header}
}

// Open holds the session with that ID or name, and returns its events. If there
// is none, it starts one under that name, as lazily as [Store.Create] does. A
// damaged line is skipped, and an [event.Notice] stands in its place.
func (s Store) Open(id string, header Header) (*Log, []event.Event, error) {
	if err := checkName(id); err != nil {
		return nil, nil, err
	}
	log := &Log{store: s, id: id, header: header}
	events, err := log.resume()
	if err != nil {
		return nil, nil, errors.Join(err, log.Close())
	}
	return log, events, nil
}

// Fork starts a session that begins with the events of another.
func (s Store) Fork(header Header, events []event.Event) (*Log, error) {
	log := s.Create(header)
	if err := log.copy(events); err != nil {
		_ = log.Close()               // it can only fail as copy did
		_ = os.Remove(s.path(log.id)) // half a copy would pass for a whole one
		return nil, fmt.Errorf("could not fork the session: %w", err)
	}
	return log, nil
}

// Read returns a session without holding it. The start of its ID is enough.
func (s Store) Read(id string) (Summary, []event.Event, error) {
	id, err := s.resolve(id)
	if err != nil {
		return Summary{}, nil, err
	}
	file, err := load(s.path(id))
	if err != nil {
		return Summary{}, nil, err
	}
	return file.first.summary(id, file.updated), file.events(), nil
}

// Remove deletes a session that is not in use. It needs the whole ID.
func (s Store) Remove(id string) error {
	if whole, err := s.resolve(id); err != nil {
		return err
	} else if whole != id {
		return fmt.Errorf("%w %q; did you mean %q?", ErrNone, id, whole)
	}
	release, err := s.hold(id)
	if err != nil {
		return err
	}
	return errors.Join(os.Remove(s.path(id)), release())
}

// resolve finds the one session whose ID is, or starts with, prefix.
func (s Store) resolve(prefix string) (string, error) {
	if s.has(prefix) {
		return prefix, nil
	}
	ids, err := s.ids()
	if err != nil {
		return "", err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch slices.Sort(ids); len(ids) {
	case 0:
		return "", fmt.Errorf("%w %q; `toolchat sessions` lists them", ErrNone, prefix)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%d sessions start with %q, such as %s and %s; give more of the ID", len(ids), prefix, ids[0], ids[1])
}

func (s Store) has(id string) bool {
	if checkName(id) != nil {
		return false
	}
	_, err := os.Stat(s.path(id))
	return err == nil
}

// ids lists the sessions, in no order.
func (s Store) ids() ([]string, error) {
	folder, err := os.Open(s.folder())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && !entry.IsDir() && checkName(id) == nil {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func checkName(name string) error {
	const longest = 100
	unsafe := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("-_.+@ ", r)
	}
	if len(name) > longest || !filepath.IsLocal(name) || strings.ContainsFunc(name, unsafe) ||
		strings.ContainsAny(name[:1], "-. ") || strings.HasSuffix(name, " ") {
		return fmt.Errorf("%.120q can't name a session; start with a letter or digit, and use up to %d bytes of letters, digits, spaces and - _ . + @", name, longest)
	}
	return nil
}
