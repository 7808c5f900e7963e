package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// maxFile is the size limit of a tools file.
const maxFile = 4 << 20

// A layer is one top-level file with all that it includes.
type layer struct {
	workspace string
	files     []*File
	globs     []string // absolute
	seen      map[string]bool
	content   bytes.Buffer // the path and hash of each file that was read
	problems  Problems
}

func (l *layer) digest() string { return hash(l.content.Bytes()) }

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// read returns at most one byte more than maxFile.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFile+1))
}

// absent is also true when a folder on the way is a file, as with HOME=/dev/null.
func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// add parses a file, and then the files that it includes.
func (l *layer) add(f *File, content []byte) {
	name := "starter"
	if f.Path != "" {
		name = displayPath(l.workspace, f.Path)
	}
	f.Decl = Decl{Name: name, File: f, node: &node{}}
	fmt.Fprintf(&l.content, "%q %s\n", f.Path, hash(content))
	script := f.Parent != nil && !strings.EqualFold(filepath.Ext(f.Path), ".toml")
	switch {
	case len(content) > maxFile && script && !bytes.Contains(content, []byte("/// tool")):
		l.hashWhole(f.Path) // a compiled program, say: it declares nothing, but may be run
		return
	case len(content) > maxFile:
		l.problems.Add(Pos{File: name}, fmt.Sprintf("the file is over the limit of %d MiB", maxFile>>20), "split it, and name the parts in include")
		return
	case script:
		f.parseScript(Text(content), &l.problems)
		l.files = append(l.files, f)
		return
	}
	f.parse(Text(content), &l.problems)
	l.files = append(l.files, f)
	if f.Path == "" {
		return
	}
	l.first(f.Path)
	if f.Parent == nil && !f.Has("include") {
		f.Include = []string{"tools.d/*"}
	}
	for _, pattern := range f.Include {
		l.include(f, pattern)
	}
}

func (l *layer) hashWhole(path string) {
	sum := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(sum, file)
	}
	fmt.Fprintf(&l.content, "%x %v\n", sum.Sum(nil), err)
}

// first reports whether the file is new to the layer, so that includes cannot loop.
func (l *layer) first(path string) bool {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	defer func() { l.seen[path] = true }()
	return !l.seen[path]
}

func (l *layer) include(parent *File, pattern string) {
	// The folder is split off first, since its own name may hold glob characters.
	dir, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
	dir = parent.Resolve(dir)
	l.globs = append(l.globs, escapeGlob(dir)+"/"+glob)
	matches, err := doublestar.Glob(os.DirFS(dir), glob)
	if err != nil {
		l.problems.Add(parent.At("include"), fmt.Sprintf("include %q: %v", pattern, err), "use *, ** and ?, as in tools.d/*")
	} else if len(matches) == 0 && !strings.ContainsAny(pattern, "*?[{") {
		l.problems.Add(parent.At("include"), fmt.Sprintf("include %q: no such file", pattern), "paths are relative to this file")
	}
	slices.Sort(matches)
	for _, match := range matches {
		path := filepath.Join(dir, match)
		if match != glob && leftover(match) || !regular(path) || !l.first(path) {
			continue
		}
		content, err := read(path)
		if err != nil {
			l.unreadable(path, err)
			continue
		}
		base := filepath.Base(path)
		l.add(&File{Path: path, Module: strings.TrimSuffix(base, filepath.Ext(base)), Parent: parent}, content)
	}
}

func (l *layer) unreadable(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	l.problems.Add(Pos{File: displayPath(l.workspace, path)}, "cannot be read: "+err.Error(), "check its path and permissions")
}

func regular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// leftover reports files that editors and interpreters drop beside the real ones.
func leftover(match string) bool {
	return slices.ContainsFunc(strings.Split(match, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || strings.HasPrefix(part, "#") || strings.HasSuffix(part, "~") || part == "__pycache__"
	}) || slices.Contains([]string{".bak", ".orig", ".rej", ".swp", ".tmp"}, filepath.Ext(match))
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(filepath.ToSlash(path))
}
