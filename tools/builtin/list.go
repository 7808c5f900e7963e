package builtin

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"toolchat/tools"
	"toolchat/tools/files"
)

// noteRoom is kept free in a listing, for the line that says what was left out.
const noteRoom = 160

type listArgs struct {
	Path string `json:"path,omitempty" type:"path"`
	Glob string `json:"glob,omitempty" jsonschema:"Such as *.go"`
}

// ListFiles lists what git would not ignore. Of a tree too big to show, it shows the top levels.
func ListFiles() tools.Tool {
	return tools.Func("list_files", "List files and folders recursively.", listFiles, kind, tools.ReadOnly)
}

func listFiles(ctx context.Context, a listArgs) (string, error) {
	call := tools.CallFrom(ctx)
	list := listing{room: call.Tool.MaxOutput - noteRoom}
	err := a.walk(ctx, func(relative string, entry fs.DirEntry) error {
		depth := 0 // matches of a glob are not a tree, so no level is worth more
		if a.Glob == "" {
			depth = strings.Count(relative, "/")
		}
		if entry.IsDir() {
			relative += "/"
		}
		list.add(printable(relative)+"\n", depth)
		return nil
	})
	return list.String(), err
}

// walk visits the entries that the path and the glob select.
func (a listArgs) walk(ctx context.Context, visit func(string, fs.DirEntry) error) error {
	root := tools.CallFrom(ctx).Root()
	under, err := tools.Inside(root, a.Path)
	if err != nil {
		return err
	}
	glob, prefix := strings.TrimPrefix(a.Glob, "./"), filepath.ToSlash(under)+"/"
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("glob %q is not valid; write one such as *.go or src/**/*.{js,ts}", tools.Shorten(glob, 200))
	}
	selects := func(relative string) bool {
		if !strings.Contains(glob, "/") {
			return glob == "" || doublestar.MatchUnvalidated(glob, path.Base(relative))
		}
		// Models write it from the root as often as from the path.
		return doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob, strings.TrimPrefix(relative, prefix))
	}
	return explain(under, files.Walk(ctx, root, under, func(relative string, entry fs.DirEntry) error {
		if !selects(relative) {
			return nil
		}
		return visit(relative, entry)
	}))
}

// printable quotes a name that would not read as one line.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return name
}

// A listing keeps the lines that fit its room, giving up the deepest level first.
type listing struct {
	room, size, total int
	lines             []listed
	top               int  // the depth of the first line
	dropped           int  // the depth from which lines are left out, or 0
	full              bool // even the top level did not fit
}

type listed struct {
	text  string
	depth int
}

func (l *listing) add(text string, depth int) {
	if l.total++; l.total == 1 {
		l.top = depth
	}
	if l.full || l.dropped > 0 && depth >= l.dropped {
		return
	}
	l.lines, l.size = append(l.lines, listed{text, depth}), l.size+len(text)
	for l.size > l.room && len(l.lines) > 0 {
		l.shrink()
	}
}

func (l *listing) shrink() {
	deepest := l.top
	for _, line := range l.lines {
		deepest = max(deepest, line.depth)
	}
	if deepest == l.top {
		last := len(l.lines) - 1
		l.full, l.size, l.lines = true, l.size-len(l.lines[last].text), l.lines[:last]
		return
	}
	kept := l.lines[:0]
	for _, line := range l.lines {
		if line.depth < deepest {
			kept = append(kept, line)
		} else {
			l.size -= len(line.text)
		}
	}
	l.lines, l.dropped = kept, deepest
}

func (l *listing) String() string {
	var out strings.Builder
	for _, line := range l.lines {
		out.WriteString(line.text)
	}
	switch {
	case l.total == 0:
		return "No files found. Git-ignored ones are left out, unless path names their folder."
	case l.full:
		fmt.Fprintf(&out, "[The first %d of %d entries. Narrow with path or glob.]", len(l.lines), l.total)
	case l.dropped > 0:
		fmt.Fprintf(&out, "[%d of %d entries: all down to depth %d. Narrow with path or glob for deeper ones.]", len(l.lines), l.total, l.dropped-l.top)
	}
	return out.String()
}
