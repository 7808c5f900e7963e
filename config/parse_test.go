package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func parsed(name, text string) (*File, Problems) {
	l, f := &layer{}, &File{Path: "/" + name, Parent: &File{}, Module: "mine"}
	l.add(f, []byte(text))
	return f, l.problems
}

// Each line that holds "oops" has a mistake, and no other.
func TestMistakesAreReportedAtTheirLines(t *testing.T) {
	const text = `# a = comment [with] "signs
system = """
not = "a key"
[nor.a.table]"""
oops = 1

[tools."a=b"]
command = 'echo \'
params.x = { type = "string", oops = 1 }
params.y.oops = 1
tests = [
  { args = { oops_free = [1, [2]] } }, # fine
  { contains = "]" },
  { contains = "x", oops = 2 },
]

[[hooks]]
on = "after_tool"
command = "a"

[tools.later]
command = "b"
[[tools.later.tests]]
fails = true
[[tools.later.tests]]
fails = "oops"

[[hooks]] # oops: no command
on = "after_tool"

[[hooks]]
command = "a"
on = "oops"
`
	var want, got []int
	for i, line := range strings.Split(text, "\n") {
		if strings.Contains(line, "oops") && !strings.HasSuffix(line, "fine") {
			want = append(want, i+1)
		}
	}
	_, problems := parsed("t.toml", text)
	for line := range strings.Lines(problems.Err().Error()) {
		var number int
		if _, err := fmt.Sscanf(line, "/t.toml:%d:", &number); err == nil {
			got = append(got, number)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got lines %v, want %v:\n%v", got, want, problems.Err())
	}
}

func TestSlipsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"command = “ls”":                       "curly quotes",
		"command =\u00a0'ls'":                  "non-breaking space",
		`command = "grep \d"`:                  "backslash",
		`command = "echo "hi""`:                `to have " inside`,
		"command = \"ls\nx = 1":                "close the quote",
		"command = ls":                         "text in quotes",
		"command = 'caf\xe9'":                  "UTF-8",
		"command = 'a'\rx = 1":                 "carriage return",
		"```toml":                              "Markdown fence",
		"[tools.a]":                            "may stand once",
		"Command = 'ls'":                       `did you mean "command"`,
		"commadn = 'ls'":                       `did you mean "command"`,
		"model = 'x'":                          "top-level setting",
		"max_output = '5'":                     "without quotes",
		"x" + strings.Repeat(".x", 99) + " =1": "too deeply",
	} {
		_, problems := parsed("t.toml", "[tools.a]\n"+text+"\n")
		if got := fmt.Sprint(problems.Err()); !strings.HasPrefix(got, "/t.toml:2: ") || !strings.Contains(got, want) {
			t.Errorf("%q gave %s; want line 2 and %q", text, got, want)
		}
	}
}

func TestValuesKeepTheirOrderAndMeaning(t *testing.T) {
	const text = "[tools.z]\ncommand = '''a\nb'''\ntimeout = 30\nparams = { z = 'Z', a = 'A', m = 'M' }\n" +
		"with = { day = 2025-12-31, id = 9007199254740993 }\n[tools.a]\ncommand = 'é'\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.TrimSpace(text)} {
		f, problems := parsed("t.toml", saved)
		if problems != nil {
			t.Fatal(problems)
		}
		z, a := f.Tools[0], f.Tools[1]
		got := fmt.Sprintf("%q %s%s%s %s %s %s:%d", z.Command, z.Params[0].Name, z.Params[1].Name, z.Params[2].Name, z.With["day"], z.With["id"], a.Command, a.At().Line)
		if want := `"a\nb" zam "2025-12-31" 9007199254740993 é:7`; got != want || z.Timeout != 30*time.Second {
			t.Errorf("got %s and %s, want %s", got, z.Timeout, want)
		}
	}
}

const script = `#!/usr/bin/env node
// Adds two
// numbers
// /// tool
// params.a = { type = "integer" }
//
// ///
code()
	-- /// tool
	-- name = "second"
	-- ///
`

func TestScriptHeaders(t *testing.T) {
	f, problems := parsed("mine.js", script)
	if problems != nil || len(f.Tools) != 2 {
		t.Fatal(problems, f.Tools)
	}
	if got := fmt.Sprint(f.Tools[0].Name, " ", f.Tools[0].Description, " ", f.Tools[1].Name, f.Tools[1].At().Line); got != "mine Adds two numbers second9" {
		t.Error(got)
	}
	for text, want := range map[string]string{
		"\n# /// tool\n# effect = 'read'\ncode()": "mine.js:2: this tool block is never closed",
		"\n# /// tool\n#\n# effect = \n# ///":     "mine.js:4: ",
		"# /// tool\r# ///\r":                     "carriage return",
		"# /// script\n# x = 1\n# ///":            "<nil>",
	} {
		if _, problems := parsed("mine.js", text); !strings.Contains(fmt.Sprint(problems.Err()), want) {
			t.Errorf("%q gave %v, want %s", text, problems.Err(), want)
		}
	}
}

// Whatever the text, each mistake has a line in it.
func FuzzFile(f *testing.F) {
	f.Add(script)
	f.Add("[[hooks]]\non = 'x'\n[tools.a]\ntests = [{args={a=1}},{}]\nparams.b.items = 'path'\nask = 1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"t.toml", "t.sh"} {
			_, problems := parsed(name, "include = []\n"+text)
			for _, p := range problems {
				if p.Line < 1 || p.Line > strings.Count(text, "\n")+2 {
					t.Errorf("%s: %v", name, p)
				}
			}
		}
	})
}
