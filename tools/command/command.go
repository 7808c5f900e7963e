// Package command makes tools of shell lines and scripts, and runs processes.
//
// A line is parsed once. An argument never becomes part of its text: it is a
// word of the program's argv, or a variable that the shell reads in quotes.
package command

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/template"
)

// Config declares a command tool.
type Config struct {
	Line   string // a POSIX shell line with {{placeholders}}
	Script string // in place of Line: the absolute path of a script, which gets the arguments as JSON on stdin

	Params    []tools.Param
	HasParams bool // a params table or a whole schema was given

	Stdin  string            // may hold placeholders
	Base   string            // the folder that ./program is relative to
	Dir    string            // absolute; the workspace if empty
	Env    map[string]string // values may hold placeholders and ${NAME}
	OKExit []int             // codes besides 0 that mean success

	RunsCode   bool // a free string may stand where it is run
	Context    bool // $TOOLCHAT_CONTEXT names a file with the conversation
	Terminal   bool // it may use /dev/tty
	ResultJSON bool // stdout is a tools.Result
}

type tool struct {
	Config
	line  *line // nil for a script
	stdin []template.Part
	env   []setting
}

// New checks a declaration and makes its tool. It runs nothing.
func New(spec tools.Spec, config Config) (tools.Tool, error) {
	t := &tool{Config: config}
	texts := []string{t.Line, t.Stdin}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return nil, fmt.Errorf("env: %q can't name a variable; use letters, digits and _", name)
		}
		value, _ := template.Parse(t.Env[name]) // Params reports its mistakes
		t.env, texts = append(t.env, setting{name, value}), append(texts, t.Env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(spec.With)) {
		// A script has no placeholders that could show a slip in the name.
		if t.Script != "" && spec.Schema == nil && !t.declares(name) {
			t.Params = append(slices.Clip(t.Params), tools.ParamFor(name, spec.With[name]))
		}
	}
	var err error
	if t.Params, err = template.Declare(&spec, t.Params, t.HasParams, texts...); err != nil {
		return nil, err
	}
	t.stdin, _ = template.Parse(t.Stdin)
	if err := t.check(spec.With); err != nil {
		return nil, err
	}

	if spec.Kind = "command"; t.Script != "" {
		spec.Kind = "script"
	}
	spec.Description = cmp.Or(spec.Description, strings.TrimSpace(t.Line))
	if t.RunsCode && spec.Ask == tools.AskByEffect && spec.AskIf == nil {
		spec.Ask = tools.AskUsually
	}
	return tools.Planned(spec, t.prepare), nil
}

func (t *tool) check(with tools.Args) (err error) {
	c := &checker{params: t.Params, with: with, base: t.Base, hasDir: t.Dir != "", runsCode: t.RunsCode}
	slotsOf := func(parts []template.Part) (slots []*slot) {
		for _, part := range parts {
			if part.Name != "" {
				slots = append(slots, c.slotFor(part.Name))
			}
		}
		return slots
	}
	c.stdin = slotsOf(t.stdin)
	for _, s := range t.env {
		if c.env == nil {
			c.env = map[string][]*slot{}
		}
		c.env[s.name] = slotsOf(s.value)
		c.codeVariable(s.name, c.env[s.name])
	}
	if t.Script != "" {
		return c.err
	}
	parts, _ := template.Parse(t.Line)
	t.line, err = compile(parts, c)
	return err
}

func (t *tool) declares(name string) bool {
	return slices.ContainsFunc(t.Params, func(p tools.Param) bool { return p.Name == name })
}
