package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/files"
)

// maxChanged bounds a file that is changed, since it is held in memory and compared.
const maxChanged = 32 << 20

type writeArgs struct {
	Path    string `json:"path" type:"path"`
	Content string `json:"content"`
}

// WriteFile creates or replaces a file, and any folders above it.
func WriteFile(own Own) tools.Tool {
	return tools.PlanFunc("write_file", "Create or overwrite a file.", func(ctx context.Context, a writeArgs) (tools.Plan, error) {
		if a.Path == "" || os.IsPathSeparator(a.Path[len(a.Path)-1]) {
			return tools.Plan{}, fmt.Errorf("%q names no file; folders are made as a file in them is written", a.Path)
		}
		return planChange(tools.CallFrom(ctx), own, a.Path, func(snapshot) ([]byte, error) { return []byte(a.Content), nil })
	}, kind)
}

// A snapshot is what a path led to at one moment.
type snapshot struct {
	name   string // link-free, and relative to the root
	exists bool
	data   []byte
}

func takeSnapshot(root *os.Root, name string) (snapshot, error) {
	s := snapshot{name: name}
	file, info, err := openRegular(root, name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	defer file.Close()
	if info.Mode()&0o222 == 0 { // a rename would get round that
		return s, fmt.Errorf("%s is read-only; the user can make it writable", name)
	}
	s.exists = true
	if s.data, err = io.ReadAll(io.LimitReader(file, maxChanged+1)); len(s.data) > maxChanged {
		return s, fmt.Errorf("%s is over %d MiB, too big to show a change to; use a command", name, maxChanged>>20)
	}
	return s, explain(name, err)
}

// planChange prepares to replace the file at path with what change makes of it.
func planChange(call *tools.Call, own Own, path string, change func(snapshot) ([]byte, error)) (tools.Plan, error) {
	root, name, err := locate(call, path)
	if err != nil {
		return tools.Plan{}, err
	}
	defer root.Close()
	before, err := takeSnapshot(root, name)
	if err != nil {
		return tools.Plan{}, err
	}
	after, err := change(before)
	if err != nil {
		return tools.Plan{}, err
	}
	// The model has read the mark in a secret's place, and would write it back.
	if old := asText(before.data); strings.Count(asText(after), tools.Masked) > strings.Count(old, tools.Masked) && call.Mask(old) != old {
		return tools.Plan{}, fmt.Errorf("%s holds a secret that you see as %s, and this would lose it; change only the text around it, with edit_file", name, tools.Masked)
	}
	realRoot, err := filepath.EvalSymlinks(call.Root())
	if err != nil {
		return tools.Plan{}, err
	}
	plan := tools.Plan{
		Preview: tools.Preview{Text: diff(before, after), Diff: true},
		Run: func(context.Context) tools.Result {
			if err := commit(call, path, before, after); err != nil {
				return tools.Fail(err)
			}
			return tools.OK(fmt.Sprintf("Wrote %s (%d bytes).", name, len(after)))
		},
	}
	if target := filepath.Join(realRoot, name); own != nil && own(target) {
		plan.Ask, plan.Reason = tools.AskAlways, name+" is one of toolchat's own files"
	} else if inGit(target) || inGit(path) {
		plan.Ask, plan.Reason = tools.AskAlways, name+" is in .git, where hooks and settings can run code"
	}
	return plan, nil
}

// inGit ignores case and trailing dots, as macOS and Windows do.
func inGit(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool {
		return strings.EqualFold(strings.TrimRight(part, ". "), ".git")
	})
}

// commit writes the file, if it is still the one that the preview showed.
func commit(call *tools.Call, path string, before snapshot, after []byte) error {
	root, name, err := locate(call, path)
	if err != nil {
		return err
	}
	defer root.Close()
	now, err := takeSnapshot(root, name)
	if err != nil {
		return err
	}
	if now.name != before.name || now.exists != before.exists || !bytes.Equal(now.data, before.data) {
		return fmt.Errorf("%s changed after this call was prepared, so nothing was written; read it again", path)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return explain(filepath.Dir(name), err)
	}
	return files.WriteAtomicIn(root, name, after, 0o666)
}
