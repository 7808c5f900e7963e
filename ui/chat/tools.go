package chat

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/host"
	"toolchat/tools"
	"toolchat/ui/show"
)

func (m *model) switchTools(on bool, rest string) tea.Cmd {
	patterns := strings.Fields(strings.ReplaceAll(rest, ",", " "))
	if len(patterns) == 0 {
		return m.listTools("")
	}
	if err := m.host.Switch(on, patterns...); err != nil {
		return m.fail(err)
	}
	if m.takeStock(); len(m.view.InUse) == 0 {
		m.transcript.notice(muted, "No tools are in use.")
	} else {
		m.transcript.notice(muted, "In use: "+tools.Shorten(strings.Join(m.view.InUse.Aliases(), ", "), 400))
	}
	return nil
}

func (m *model) listTools(string) tea.Cmd {
	if len(m.view.Box.Granted) == 0 {
		return m.fail(errors.New("there are no tools; add one with: toolchat add NAME 'COMMAND'"))
	}
	p := &picker{title: "Tools", toggles: true, hints: []string{"Enter", "on/off", "Ctrl+R", "run", "↑↓", "move", "Esc", "close"}}
	mark := func(tool *tools.Entry) string {
		effect := m.theme.paint(muted, fmt.Sprintf("%-6s", tool.Effect))
		if m.view.InUse.Find(tool.Alias) != nil {
			return effect + m.theme.paint(good, "● ")
		}
		return effect + m.theme.paint(muted, "○ ")
	}
	idle := func(do then) then {
		return func(m *model) tea.Cmd {
			if m.turn != nil {
				return m.say("Wait for the turn to end.")
			}
			return do(m)
		}
	}
	for i, tool := range ownFirst(m.view.Box.Granted) {
		p.choices = append(p.choices, choice{
			label: tool.Alias, mark: mark(tool), note: tool.Description,
			about: fmt.Sprintf("%s\n%s\n%s, module %s, at %s", show.Line(tool.Description, 200), host.Usage(tool), tool.Kind, tool.Module, show.Path(tool.Source.String())),
			pick: idle(func(m *model) tea.Cmd {
				if err := m.host.Switch(m.view.InUse.Find(tool.Alias) == nil, tool.ID()); err != nil {
					return m.fail(err)
				}
				m.takeStock()
				p.choices[i].mark = mark(tool)
				return nil
			}),
			run: idle(func(m *model) tea.Cmd {
				m.close()
				return m.runTool(tool.ID())
			}),
		})
	}
	return m.open(p)
}

// ownFirst puts the starter's tools last, since the user's own matter most.
func ownFirst(set tools.Set) tools.Set {
	return append(set.Filter(func(e *tools.Entry) bool { return e.Module != "starter" }),
		set.Filter(func(e *tools.Entry) bool { return e.Module == "starter" })...)
}

// runTool is /run. With no arguments given, or some missing, it asks for them.
func (m *model) runTool(rest string) tea.Cmd {
	name, rest, _ := strings.Cut(rest, " ")
	if name == "" {
		return m.listTools("")
	}
	tool, err := m.view.Find(name)
	if err != nil {
		return m.fail(err)
	}
	var args tools.Args
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "{") {
		args, err = tools.ParseArgs(rest)
	} else {
		args, err = host.Args(tool, words(rest))
	}
	if err != nil {
		return m.fail(err)
	}
	if m.checkOn(tool) && lacks(tool, args) {
		for name := range args {
			if !slices.Contains(tools.Names(tool.Params()), name) {
				return m.fail(fmt.Errorf("there is no parameter %s; %s", name, host.Usage(tool)))
			}
		}
		return m.open(m.argumentForm(tool, args, m.host.Run))
	}
	return m.direct(m.host.Run, tool.Alias, args, true)
}

// words splits at spaces outside quotes. A quote counts only at the start of a word or of its value.
func words(line string) (list []string) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		word, rest, _ := strings.Cut(line, " ")
		for _, at := range []int{0, strings.IndexByte(word, '=') + 1} {
			if at < len(word) && (word[at] == '"' || word[at] == '\'') {
				if value, after, closed := strings.Cut(line[at+1:], word[at:at+1]); closed {
					word, rest = word[:at]+value, after
					break
				}
			}
		}
		if last := len(list) - 1; last >= 0 && !strings.Contains(word, "=") {
			list[last] += " " + word // a value with spaces, typed without quotes
		} else {
			list = append(list, word)
		}
		line = rest
	}
	return list
}

// argumentForm asks for a tool's arguments, and runs it. Filling it in is the approval.
func (m *model) argumentForm(tool *tools.Entry, given tools.Args, run runner) *form {
	f, params := &form{title: "Run " + tool.Alias, intro: tool.Description, verb: "run"}, tool.Params()
	for _, p := range params {
		if p.Type == tools.TypeString && slices.Contains(tool.Paths, p.Name) {
			p.Type = tools.TypePath
		}
		field := newField(p.Name, about(p), given.String(p.Name))
		for _, value := range p.Enum {
			field.options = append(field.options, tools.Text(value))
		}
		if p.Type == tools.TypeBoolean {
			field.options = []string{"true", "false"}
		}
		f.fields = append(f.fields, field)
	}
	f.at = max(slices.IndexFunc(params, func(p tools.Param) bool { return p.Required() && !given.Has(p.Name) }), 0)
	f.submit = func(m *model) tea.Cmd {
		var typed []string
		for i, field := range f.fields {
			if value := field.value(); value != "" || params[i].Required() && params[i].Type == tools.TypeString {
				typed = append(typed, params[i].Name+"="+value)
			}
		}
		args, err := host.Args(tool, typed)
		if err == nil {
			err = tool.Check(maps.Clone(args))
		}
		if err != nil {
			f.problem = err.Error()
			return nil
		}
		m.close()
		return m.direct(run, tool.Alias, args, true)
	}
	return f
}

func about(p tools.Param) string {
	notes := []string{string(p.Type)}
	switch {
	case len(p.Enum) > 0:
		notes[0] = strings.Trim(string(tools.JSON(p.Enum)), "[]")
	case p.Type == tools.TypeArray:
		notes[0] = `one value, or ["a", "b"]`
	case p.Format != "":
		notes[0] = p.Format
	}
	if p.Default != nil {
		notes = append(notes, "default "+tools.Text(p.Default))
	} else if !p.Required() {
		notes = append(notes, "optional")
	}
	return strings.TrimSpace(p.Description + " (" + strings.Join(notes, "; ") + ")")
}
