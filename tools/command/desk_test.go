//go:build unix

package command

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"toolchat/tools"
)

// A desk is a workspace, with two programs on its PATH: show prints each
// argument in <>, and ssh hands what follows the host to a shell, as sshd would.
type desk struct {
	tools.Scope
	bin     string
	preview tools.Preview // of the last call
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func newDesk(t testing.TB) *desk {
	d := &desk{bin: t.TempDir()}
	d.Workspace, d.Role = t.TempDir(), "user"
	d.Environ = []string{"PATH=" + d.bin + ":" + os.Getenv("PATH"), "HOME=/home/someone", "ARG_STALE=old"}
	write(t, filepath.Join(d.bin, "show"), "#!/bin/sh\nfor a do printf '<%s>' \"$a\"; done\n", 0o755)
	write(t, filepath.Join(d.bin, "ssh"), "#!/bin/sh\nwhile getopts p:o:T o; do :; done\nshift $OPTIND\nexec sh -c \"$*\"\n", 0o755)
	return d
}

func write(t testing.TB, name, content string, mode os.FileMode) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
}

func (d *desk) load(t failer, config Config, options ...tools.Option) *tools.Gate {
	t.Helper()
	spec := tools.Spec{Name: "t"}
	for _, option := range options {
		option(&spec)
	}
	var registry tools.Registry
	tool, err := New(spec, config)
	if err == nil {
		err = registry.Register(tool)
	}
	if err != nil {
		t.Fatalf("%s: %v", config.Line, err)
	}
	return &tools.Gate{Tools: registry.List(), Scope: d.Scope, Typed: true, Watcher: d}
}

func (d *desk) Started(_ tools.Request, _ *tools.Entry, _ tools.Args, preview tools.Preview) {
	d.preview = preview
}
func (*desk) Running(*tools.Call, string, func()) io.Writer { return io.Discard }
func (*desk) Ended(tools.Request, tools.Ending)             {}
func (*desk) Warn(error)                                    {}

func x(value string) tools.Args { return tools.Args{"x": tools.JSON(value)} }

func parse(t testing.TB, text string) tools.Args {
	t.Helper()
	args, err := tools.ParseArgs(text)
	if err != nil {
		t.Fatal(err)
	}
	return args
}
