package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// pointer is the file that holds the ID of a folder's last session, of one mode or, for "", of any.
func (s Store) pointer(folder, mode string) string {
	sum := sha256.Sum256([]byte(folder + "\x00" + mode))
	return filepath.Join(s.Dir, "last", hex.EncodeToString(sum[:16]))
}

func (s Store) point(header Header, id string) error {
	return errors.Join(setPointer(s.pointer(header.Folder, header.Mode), id), setPointer(s.pointer(header.Folder, ""), id))
}

// setPointer need not be atomic: a torn pointer leads nowhere, and Last then looks for itself.
func setPointer(path, id string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Only the first line counts. To truncate would make some file systems write to disk at once.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(id + "\n")
	return errors.Join(err, file.Close())
}

// Last returns the session that was last used in a folder, of that mode if there is one.
func (s Store) Last(folder, mode string) (id string, err error) {
	for _, mode := range []string{mode, ""} {
		if id, err := s.follow(folder, mode); id != "" || err != nil {
			return id, err
		}
	}
	return "", fmt.Errorf("%w in %s yet", ErrNone, folder)
}

// follow reads a pointer. If its session is gone, it searches once, and mends the pointer.
func (s Store) follow(folder, mode string) (string, error) {
	path := s.pointer(folder, mode)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if id, _, whole := strings.Cut(string(text), "\n"); whole && s.has(id) {
		return id, nil
	}
	all, err := s.List("")
	if err != nil {
		return "", err
	}
	for _, summary := range all {
		if summary.Folder == folder && (mode == "" || summary.Mode == mode) {
			_ = setPointer(path, summary.ID) // it only spares the next search
			return summary.ID, nil
		}
	}
	_ = os.Remove(path) // likewise
	return "", nil
}
