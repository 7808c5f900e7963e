package session

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// hold keeps other programs off a session until release, or until this one dies.
// The lock is a file of its own, since on Windows a locked file can't be read.
func (s Store) hold(id string) (release func() error, err error) {
	if err := os.MkdirAll(s.folder(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.folder(), id+".lock"))
	for {
		if held, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !held {
			return nil, fmt.Errorf("session %s is %w; quit that one, or work in another session", id, ErrBusy)
		}
		ours, _ := lock.Stat() // SameFile is false for nil
		if current, _ := os.Stat(lock.Path()); os.SameFile(ours, current) {
			break
		}
		// The last holder removed the file just after we opened it.
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
	return func() error {
		_ = os.Remove(lock.Path()) // one that stays does no harm
		return lock.Unlock()
	}, nil
}
