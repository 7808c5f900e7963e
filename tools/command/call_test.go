//go:build unix

package command

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolchat/tools"
)

func TestArguments(t *testing.T) {
	d := newDesk(t)
	kinds := []tools.Param{
		{Name: "s", Default: tools.JSON("-default")},
		{Name: "e", Default: tools.JSON("")},
		{Name: "opt", Optional: true},
		{Name: "list", Type: tools.TypeArray, Optional: true},
		{Name: "tags", Type: tools.TypeArray, Optional: true, Flag: "--tag="},
		{Name: "name", Optional: true, Flag: "--name"},
		{Name: "all", Type: tools.TypeBoolean, Optional: true, Flag: "-a"},
		{Name: "n", Type: tools.TypeInteger, Default: tools.JSON(1)},
		{Name: "object", Type: tools.TypeObject, Optional: true},
		{Name: "dash", AllowDash: true, Optional: true},
		{Name: "mode", Enum: []json.RawMessage{tools.JSON("-l")}, Optional: true},
	}
	for _, c := range [][3]string{
		{`show {{s}} {{opt}} {{list}} {{name}} {{all}} "{{opt}}"`, `{"all":false}`, `<-default><>`},
		{`show {{list}} "{{list}}" {{object}}`, `{"list":["a b",""],"object":{"k":1}}`, `<a b><><["a b",""]><{"k":1}>`},
		{`show {{tags}} "{{name}}" {{all}} '{{name}}'`, `{"tags":["a","-b"],"name":"-x y","all":true}`, `<--tag=a><--tag=-b><--name><-x y><-a><--name><-x y>`},
		{`show "{{name}}" a`, `{}`, `<a>`},
		{`show {{n}} {{dash}} {{mode}} {{s}}`, `{"n":-12345678901234567,"dash":"-x","mode":"-l","s":"- item"}`, `<-12345678901234567><-x><-l><- item>`},
		{`show $(({{n}} * 2)) $((1-{{n}}))`, `{"n":-4}`, `<-8><5>`},
		{`show -- {{s}} {{list}} .`, `{"s":"-a","list":["-b"]}`, `<--><-a><-b><.>`},
		{`for v in {{list}}; do show "$v"; done`, `{"list":["a b","*"]}`, `<a b><*>`},
		{`ssh host show {{list}} {{name}} {{opt}}`, `{"list":["a b","$HOME"],"name":";"}`, `<a b><$HOME><--name><;>`},
		{`show "$ARG_N" "$ARG_LIST" "$ARG_STALE" $TOOLCHAT_ROLE $TOOLCHAT_TOOL`, `{"list":["a"]}`, `<1><["a"]><><user><t>`},
		{`show '{{.ID}}' '\{{s}}'`, `{}`, `<{{.ID}}><{{s}}>`},

		{`show {{s}}`, `{"s":"--output=x"}`, `Error: s: "--output=x" would be read as an option`},
		{`show {{list}}`, `{"list":["a","-rf"]}`, `Error: list: "-rf"`},
		{`show {{e}}"{{s}}".txt`, `{"s":"-rf"}`, `Error: s: "-rf.txt"`},
		{`show {{e}}{{s}}`, `{"e":"-","s":"rf"}`, `Error: e: "-rf"`},
		{`show $UNSET{{s}}`, `{"s":"-rf"}`, `Error: s: `},
		{`show ${UNSET:-{{s}}}`, `{"s":"-rf"}`, `Error: s: `},
		{`v={{s}}; show "$v"`, `{"s":"-rf"}`, `Error: s: `},
		{`show -- ls {{s}}`, `{"s":"-rf"}`, `Error: s: `},
		{`ssh {{s}} show`, `{"s":"-V"}`, `Error: s: `},
		{`ssh host show {{s}}`, `{"s":"-rf"}`, `Error: s: `},
		{`find . -exec show {{s}} \;`, `{"s":";"}`, `Error: s: `},
		{`echo "a\n{{s}}"`, `{"s":"\\c"}`, `Error: s: holds \`},
		{`show {{s}}`, `{"s":"a\u0000"}`, `Error: s: holds a NUL`},
		{`show {{s}}`, `{"s":"` + strings.Repeat("a", 128<<10) + `"}`, `Error: s: is too large`},
	} {
		for _, line := range []string{c[0], c[0] + "; :"} { // with no shell, and with one
			got := d.load(t, Config{Line: line, Params: kinds}).Call(t.Context(), "t", parse(t, c[1])).Text()
			if refused := strings.HasPrefix(c[2], "Error: "); got != c[2] && (!refused || !strings.HasPrefix(got, c[2])) {
				t.Errorf("%s gave %q, want %q", line, tools.Shorten(got, 200), c[2])
			} else if !refused && d.paste(t) != got && !strings.Contains(line, "STALE") {
				t.Errorf("%q does not print %q", d.preview.Shell, got)
			}
		}
	}
}

func TestTheAuthorsValuesAreExempt(t *testing.T) {
	gate := newDesk(t).load(t, Config{Line: "{{program}} {{option}} > {{out}}; cat out"}, func(s *tools.Spec) {
		s.With = parse(t, `{"program":"show","option":"-l","out":"out"}`)
	})
	if got := gate.Call(t.Context(), "t", nil).Text(); got != "<-l>" {
		t.Errorf("got %q", got)
	}
}

func TestCodeRunsWhenAllowed(t *testing.T) {
	for _, line := range []string{"sh -c {{x}}", "eval {{x}}", "ssh host {{x}}"} {
		if got := newDesk(t).load(t, Config{Line: line, RunsCode: true}).Call(t.Context(), "t", x("show a; show b")).Text(); got != "<a><b>" {
			t.Errorf("%s gave %q", line, got)
		}
	}
}

func TestPathsAndFolders(t *testing.T) {
	d, base := newDesk(t), filepath.Join(t.TempDir(), "my tools")
	if err := os.Mkdir(base, 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(base, "local"), `show local "$@"`, 0o755) // with no #! line
	file := d.Workspace + "/f"
	for _, c := range []struct{ line, dir, want string }{
		{"./local {{x:path}}", "", "<local><f>"},
		{`env ./local; "./local" {{x:path}}`, base, "<local><local><" + file + ">"},
		{"cd / && show {{x:path}} in/{{x}}", "", "<" + file + "><in/f>"},
		{"echo a > {{x:path}}; cat < {{x}}", base, "a\n"},
	} {
		got := d.load(t, Config{Line: c.line, Base: base, Dir: c.dir}).Call(t.Context(), "t", x("f")).Text()
		if got != c.want || d.paste(t) != c.want {
			t.Errorf("%s gave %q, want %q; it was shown as %q", c.line, got, c.want, d.preview.Shell)
		}
	}
}

func TestStdinEnvAndPreview(t *testing.T) {
	d := newDesk(t)
	t.Setenv("TOKEN", "hush-hush")
	d.Environ = append(d.Environ, "TOKEN=hush-hush")
	gate := d.load(t, Config{Line: `cat; show "$KEY" {{x}}`, Stdin: "in {{x}}", Env: map[string]string{"KEY": "${TOKEN} {{x}}"}, Dir: d.bin})
	const want = "in ${TOKEN}<hush-hush ${TOKEN}><${TOKEN}>"
	if got := gate.Call(t.Context(), "t", x("${TOKEN}")).Text(); got != want || d.paste(t) != want {
		t.Errorf("got %q; it was shown as %q", got, d.preview.Shell)
	}
	shown := `cat; show "$KEY" '${TOKEN}'` + "\nenv: KEY=\"${TOKEN}\"' ${TOKEN}'\nfolder: " + d.bin + "\nstdin: in ${TOKEN}"
	if d.preview.Text != shown || strings.Contains(d.preview.Shell, "hush") {
		t.Errorf("the preview is %+v", d.preview)
	}
	got := d.load(t, Config{Line: "show", Env: map[string]string{"KEY": "${TOOLCHAT_NOT_SET}"}}).Call(t.Context(), "t", nil)
	if got.Success || !strings.Contains(got.Message, "TOOLCHAT_NOT_SET") {
		t.Errorf("an unset variable gave %+v", got)
	}
}

func TestWhatExecCannotCarryGoesOnStdin(t *testing.T) {
	gate := newDesk(t).load(t, Config{Line: `wc -c | tr -d ' '; show "$ARG_X"`, Stdin: "{{x}}"})
	for value, want := range map[string]string{strings.Repeat("a", 3<<20): "3145728\n<>", "a\x00b": "3\n<>"} {
		if got := gate.Call(t.Context(), "t", x(value)).Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestContextFile(t *testing.T) {
	d := newDesk(t)
	d.Model, d.Session = "m", "s"
	d.Messages = func() []*tools.Message { return []*tools.Message{{Role: tools.RoleUser, Content: "hi"}} }
	got := d.load(t, Config{Line: `find "$TOOLCHAT_CONTEXT" -perm 600; cat "$TOOLCHAT_CONTEXT"`, Context: true}).Call(t.Context(), "t", nil)
	name, content, _ := strings.Cut(got.Message, "\n")
	if content != `{"messages":[{"role":"user","content":"hi"}],"model":"m","session":"s","role":"user"}` {
		t.Errorf("got %q", got.Message)
	}
	if _, err := os.Stat(name); !os.IsNotExist(err) {
		t.Errorf("%s is still there", name)
	}
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{Line: "echo out; echo err >&2"}, "out\nstderr:\nerr\n"},
		{Config{Line: "echo err >&2; exit 3"}, "Error: exit code 3\nstderr:\nerr\n"},
		{Config{Line: "exit 1", OKExit: []int{1}}, "(no output)"},
		{Config{Line: "kill -9 $$"}, "Error: ended by signal 9 (killed)"},
		{Config{Line: "no-such-program a"}, `Error: the program "no-such-program" was not found; install it, or add its folder to PATH`},
		{Config{Line: "show", Dir: "/no/such"}, "Error: cannot run show in /no/such, which is not a folder; create it, or change dir"},
		{Config{Line: "show", Terminal: true}, "Error: this tool needs a terminal, and nobody is at one; use it in the chat"},
		{Config{Line: `echo '{"success":true,"data":[1],"message":"m"}'`, ResultJSON: true}, "m\n[1]"},
		{Config{Line: `echo '{"success":false,"message":"no"}'; exit 1`, ResultJSON: true}, "Error: no"},
		{Config{Line: `echo '{"success":true}'; exit 1`, ResultJSON: true}, "Error: exit code 1\n{\"success\":true}\n"},
		{Config{Line: "echo {}", ResultJSON: true}, `Error: with output = "result", stdout must be JSON such as {"success": true, "data": …, "message": "…"}` + "\n{}\n"},
	} {
		if got := newDesk(t).load(t, c.config).Call(t.Context(), "t", nil).Text(); got != c.want {
			t.Errorf("%s gave %q, want %q", c.config.Line, got, c.want)
		}
	}
}

func TestScripts(t *testing.T) {
	d := newDesk(t)
	const body, want = "cat\nshow \"$ARG_X\" $TOOLCHAT_TOOL \"${0##*/}\"\n", "{\"x\":\"-a b\"}\n<-a b><t><script>"
	script := filepath.Join(d.bin, "script")
	gate := d.load(t, Config{Script: script, Params: []tools.Param{{Name: "x"}}, HasParams: true})
	for _, content := range []string{"#!/bin/sh\n" + body, "\uFEFF#! /usr/bin/env sh\r\n" + strings.ReplaceAll(body, "\n", "\r\n")} {
		write(t, script, content, 0o600)
		if got := gate.Call(t.Context(), "t", x("-a b")).Text(); got != want || d.paste(t) != want {
			t.Errorf("%q gave %q; it was shown as %q", content, got, d.preview.Shell)
		}
	}
	write(t, script, body, 0o700)
	if got := gate.Call(t.Context(), "t", x("a")); got.Success || !strings.Contains(got.Message, "#!") {
		t.Errorf("with no #! line: %+v", got)
	}
}
