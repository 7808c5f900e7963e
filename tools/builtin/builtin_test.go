package builtin

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"toolchat/tools"
)

// A desk is a workspace with every built-in behind a real gate.
type desk struct {
	testing.TB
	tools.Gate
	asked     []tools.Question
	meanwhile func() // runs while a question is open
}

type args = map[string]any

func newDesk(t testing.TB, options ...tools.Option) *desk {
	d := &desk{TB: t, meanwhile: func() {}}
	var registry tools.Registry
	for _, name := range Names() {
		tool, _ := Named(name, func(path string) bool { return filepath.Base(path) == "tools.toml" })
		d.must(registry.Register(tools.Configure(tool, options...)))
	}
	d.Tools, d.Scope.Workspace = registry.List(), t.TempDir()
	d.Approver = &tools.Approver{Ask: func(_ context.Context, q tools.Question) (tools.Answer, error) {
		d.asked = append(d.asked, q)
		d.meanwhile()
		return tools.Answer{Allow: true}, nil
	}}
	return d
}

func maxOutput(n int) tools.Option { return func(s *tools.Spec) { s.MaxOutput = n } }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.Scope.Workspace, name) }

func (d *desk) put(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o644))
}

func (d *desk) holds(name, want string) {
	d.Helper()
	if got, err := os.ReadFile(d.path(name)); err != nil || string(got) != want {
		d.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

// call returns what the model would see.
func (d *desk) call(name string, a args) string {
	endings, _ := d.CallAll(d.Context(), []tools.Request{{Name: name, Arguments: string(tools.JSON(a))}})
	return endings[0].Text
}

func (d *desk) gives(name string, a args, want string) {
	d.Helper()
	if got := d.call(name, a); got != want {
		d.Errorf("%s %.80v:\n got %.600q\nwant %.600q", name, a, got, want)
	}
}

func (d *desk) says(name string, a args, parts ...string) {
	d.Helper()
	got := d.call(name, a)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			d.Errorf("%s %.80v: %.600q lacks %q", name, a, got, part)
		}
	}
}

func (d *desk) question() tools.Question { return d.asked[len(d.asked)-1] }

func TestDeclarations(t *testing.T) {
	size := 0
	for i, tool := range newDesk(t).Tools {
		if tool.Name != Names()[i] || tool.Kind != "builtin" {
			t.Errorf("%s is declared as %s, of kind %s", Names()[i], tool.Name, tool.Kind)
		}
		size += len(tools.JSON(tool.Declaration()))
	}
	if t.Log(size, "bytes"); size > 2300 {
		t.Error("too much to send with every request")
	}
	if _, ok := Named("other", nil); ok {
		t.Error("built an unknown tool")
	}
}

func TestShell(t *testing.T) {
	d := newDesk(t)
	d.Scope.Environ = []string{"PATH=" + os.Getenv("PATH"), "WORD=given"}
	t.Setenv("WITHHELD", "key")
	d.put("file", "text")
	line := `cat - file; echo " {x} $WORD$WITHHELD"`
	d.gives("shell", args{"command": line}, "text {x} given\n")
	if q := d.question(); q.Always != line || q.Preview.Text != line {
		t.Errorf("asked %+v", q)
	}
	d.says("shell", args{"command": "echo why >&2; exit 3"}, "Error: exit code 3", "why")
}

func TestCalculateAndDateTime(t *testing.T) {
	d := newDesk(t)
	d.gives("calculate", args{"expression": "7/2"}, "3.5")
	d.says("date_time", args{"timezone": "Asia/Tokyo"}, "JST (UTC+09:00)")
	d.says("date_time", args{"timezone": "Mars/Base"}, "Error: unknown timezone")
	before := time.Now().Truncate(time.Second)
	now, err := time.Parse("Monday 2006-01-02 15:04:05 MST (UTC-07:00)", d.call("date_time", args{"timezone": "UTC"}))
	if err != nil || now.Before(before) || now.After(time.Now()) || d.asked != nil {
		t.Errorf("got %v, %v; asked %v", now, err, d.asked)
	}
}
