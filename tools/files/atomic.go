// Package files walks folders as git does, and replaces files atomically.
package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"toolchat/tools"
)

// WriteAtomic replaces a file so that a reader, or a crash, finds the old data or
// the new. It writes to the target of a link. A file that exists keeps its mode,
// and a new one gets mode, less the umask. The folder must exist.
func WriteAtomic(path string, data []byte, mode fs.FileMode) error {
	dir := ""
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		if dir, err = filepath.EvalSymlinks(here); err != nil {
			return err
		}
	}
	target, err := tools.RealPath(dir, path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	defer root.Close()
	return WriteAtomicIn(root, filepath.Base(target), data, mode)
}

// WriteAtomicIn is [WriteAtomic] for a name in root that is not a link.
func WriteAtomicIn(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	if err := replace(root, name, data, mode); err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err // it names the temporary file, which the user never sees
		}
		return &fs.PathError{Op: "write", Path: filepath.Join(root.Name(), name), Err: err}
	}
	return nil
}

func replace(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	old, err := root.Lstat(name)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return errors.New("not a regular file")
	case err == nil:
		mode = 0o600 // private until it has the old file's owner and mode
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	temporary := filepath.Join(filepath.Dir(name), ".toolchat-"+rand.Text()[:10]+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file, data, old), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary) // the first error is the one to report
	}
	return err
}

func fill(file *os.File, data []byte, old fs.FileInfo) error {
	if _, err := file.Write(data); err != nil {
		return err
	}
	if old != nil {
		keepOwner(file, old)
		if err := file.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	return file.Sync()
}
