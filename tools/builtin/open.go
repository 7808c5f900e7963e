package builtin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"toolchat/tools"
)

// readFlags keep an open from waiting, should the name turn out to be a pipe.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// locate opens the call's root, and finds the link-free name of path in it.
func locate(call *tools.Call, path string) (root *os.Root, name string, err error) {
	if name, err = tools.Inside(call.Root(), path); err != nil {
		return nil, "", err
	}
	root, err = os.OpenRoot(call.Root())
	return root, name, err
}

// openRegular opens a regular file. It looks first, since opening a device can act on it.
func openRegular(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, nil, explain(name, err)
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; give the path of a file", name)
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is a pipe, socket or device, not a regular file", name)
	}
	file, err := root.OpenFile(name, readFlags, 0)
	return file, info, explain(name, err)
}

// explain words an error for the model, without the name of a system call.
func explain(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w; list its folder to see what does", name, fs.ErrNotExist)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", name, inner.Err)
	}
	return err
}

// decoded turns text that starts with a byte order mark into UTF-8 without one.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// sniffSize is how much of a file decides whether it is binary, as in git.
const sniffSize = 8000

func isBinary(start []byte) bool {
	return bytes.IndexByte(start[:min(len(start), sniffSize)], 0) >= 0
}
