package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// Walk visits the files and folders below under that git would not ignore, by
// name, a folder before what it holds. Their paths are relative to root and
// written with slashes. It skips .git and follows no link below under.
//
// under must lie inside root. It is walked even if it is ignored, and is itself
// visited only if it is not a folder. visit may return [fs.SkipDir] to pass over
// the folder it was given, or [fs.SkipAll]. A folder that cannot be read looks empty.
func Walk(ctx context.Context, root, under string, visit func(relative string, entry fs.DirEntry) error) error {
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	if under, err = tools.Inside(root, under); err != nil {
		return err
	}
	start := filepath.Join(root, under)
	info, err := os.Lstat(start)
	if err != nil {
		return err
	}
	if info.IsDir() {
		w := walker{len(slashed(root)), visit}
		err = w.walk(ctx, slashed(start), inherited(root, start), true)
	} else {
		err = visit(filepath.ToSlash(under), fs.FileInfoToDirEntry(info))
	}
	if errors.Is(err, fs.SkipAll) || errors.Is(err, fs.SkipDir) {
		return nil
	}
	return err
}

type walker struct {
	rootLength int
	visit      func(string, fs.DirEntry) error
}

func (w walker) walk(ctx context.Context, dir string, rs rules, first bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil && first {
		return err
	}
	rs = rs.enter(dir, func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	})
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		absolute := dir + entry.Name()
		if entry.Name() == ".git" || rs.ignore(absolute, entry.IsDir()) {
			continue
		}
		err := w.visit(absolute[w.rootLength:], entry)
		if err == nil && entry.IsDir() {
			err = w.walk(ctx, absolute+"/", rs, false)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// inherited returns the rules of the folders above start: up to the top of its
// repository or, outside any, up to root.
func inherited(root, start string) rules {
	chain := []string{start}
	for dir := start; !holds(dir)(".git"); {
		if filepath.Dir(dir) == dir {
			chain = chain[:slices.Index(chain, root)+1]
			break
		}
		dir = filepath.Dir(dir)
		chain = append(chain, dir)
	}
	var rs rules
	for i := len(chain) - 1; i > 0; i-- {
		rs = rs.enter(slashed(chain[i]), holds(chain[i]))
		if rs.ignore(filepath.ToSlash(chain[i-1]), true) {
			rs = nil // the caller named this folder, so wants what these rules hide
		}
	}
	return rs
}

func holds(dir string) func(name string) bool {
	return func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
}

func slashed(dir string) string { return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/" }
