package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"toolchat/tools"
	"toolchat/tools/template"
)

const shell = "sh"

// A line is a shell line that has been parsed and checked, ready to be filled in.
type line struct {
	source   string // with a marker for each slot
	slots    []*slot
	edits    []edit
	direct   []word // if no shell is needed: the program and its arguments
	operands []word // those that must not come out looking like an option
	joined   []word // those that join a path to other text
	programs []string
	scripts  []string
	moves    bool // it changes folder
}

// An edit replaces source[start:end]. One with a condition is made only if it holds.
type edit struct {
	start, end int
	text       string
	when       func(tools.Args) bool
}

// Shell returns the argv that runs an author's line, which has no placeholders.
// A simple command needs no shell. ./program is relative to base.
func Shell(text, base string) ([]string, error) {
	l, err := compile([]template.Part{{Text: text}}, &checker{base: base})
	if err != nil {
		return nil, err
	}
	return l.argv(values{}), nil
}

// Programs lists the programs that a line starts on this machine, as far as it spells them out,
// and the scripts beside the tools file that it hands to them.
func Programs(text, base string) (programs, scripts []string) {
	parts, err := template.Parse(text)
	if err != nil {
		return nil, nil
	}
	l, _ := compile(parts, &checker{base: base}) // a line that breaks a rule still names programs
	return l.programs, l.scripts
}

// compile returns a line even with an error.
func compile(parts []template.Part, c *checker) (*line, error) {
	c.line = &line{}
	var source strings.Builder
	for _, part := range parts {
		if part.Name == "" {
			if strings.ContainsFunc(part.Text, func(r rune) bool { return r == 0 || r >= firstMarker }) {
				return c.line, errors.New("the command holds a NUL or a private-use character; write it with printf's octal escapes")
			}
			source.WriteString(part.Text)
			continue
		}
		if len(c.slots) == maxSlots {
			return c.line, fmt.Errorf("the command has more than %d placeholders; move it into a script", maxSlots)
		}
		s := c.slotFor(part.Name)
		s.marker, s.start = firstMarker+rune(len(c.slots)), source.Len()
		source.WriteRune(s.marker)
		s.end = source.Len()
		c.slots = append(c.slots, s)
	}
	c.source = source.String()
	file, err := c.parse(c.source)
	if err != nil {
		return c.line, err
	}
	if len(file.Stmts) == 0 {
		return c.line, errors.New("the command is empty")
	}
	c.check(file)
	for _, s := range c.slots {
		if s.quoting == unplaced {
			c.fail(s, "stands where no value can; use it in an argument")
		}
	}
	return c.line, c.err
}

var parsers = sync.Pool{New: func() any {
	return syntax.NewParser(syntax.Variant(syntax.LangPOSIX), syntax.KeepComments(true))
}}

func (l *line) parse(source string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	if err == nil {
		return file, nil
	}
	cause := err.Error()
	for _, s := range l.slots {
		cause = strings.NewReplacer(string(s.marker), s.String(), fmt.Sprintf(`\U%08x`, s.marker), s.String()).Replace(cause)
	}
	if _, otherShell := errors.AsType[syntax.LangError](err); otherShell || strings.Contains(source, "<(") {
		cause += `; for bash, write bash -c '… "$1"' bash {{name}}`
	}
	return nil, fmt.Errorf("the command is not valid POSIX shell: %s", cause)
}

// simple reports whether a file is one program with literal arguments.
func simple(file *syntax.File, words []word) bool {
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(file.Stmts) == 1 && len(stmt.Redirs)+len(call.Assigns) == 0 && !stmt.Negated && !stmt.Background &&
		!builtin(words[0].prefix()) && !slices.ContainsFunc(words, func(w word) bool { return w.expands })
}

func builtin(name string) bool {
	switch name {
	case ".", ":", "[", "[[", "alias", "bg", "break", "builtin", "cd", "command", "continue", "declare", "echo",
		"eval", "exec", "exit", "export", "false", "fg", "getopts", "hash", "jobs", "kill", "let", "local",
		"popd", "printf", "pushd", "pwd", "read", "readonly", "return", "set", "shift", "source", "test", "time",
		"times", "trap", "true", "type", "typeset", "ulimit", "umask", "unalias", "unset", "wait":
		return true
	}
	return false
}
