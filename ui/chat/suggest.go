package chat

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/tools"
	"toolchat/ui/show"
)

// suggest runs a suggestion's tool without the model.
func (m *model) suggest(index int) tea.Cmd {
	if m.setFocus(onInput); m.turn != nil {
		return m.say("Wait for the turn to end, or cancel it with Esc.")
	}
	if index >= len(m.view.Box.Suggestions) {
		return nil
	}
	s := m.view.Box.Suggestions[index]
	if !m.reload() {
		return nil
	}
	if m.checkOn(s.Tool) && lacks(s.Tool, s.Args) {
		return m.open(m.argumentForm(s.Tool, s.Args, m.host.Run))
	}
	return m.direct(m.host.Run, s.Tool.Alias, s.Args, false)
}

// checkOn reports whether a tool is in use, and says how to switch on one that can be. The gate refuses and logs its call.
func (m *model) checkOn(tool *tools.Entry) bool {
	on := m.view.InUse.Find(tool.Alias) != nil
	if !on && m.view.Box.Granted.Find(tool.Alias) != nil {
		m.transcript.notice(warn, tool.Alias+" is switched off; /use "+tool.Alias+" switches it on.")
	}
	return on
}

func lacks(tool *tools.Entry, args tools.Args) bool {
	return slices.ContainsFunc(tool.Params(), func(p tools.Param) bool { return p.Required() && !args.Has(p.Name) })
}

func (m *model) suggestionKey(key tea.KeyPressMsg) tea.Cmd {
	switch n := max(len(m.view.Box.Suggestions), 1); key.String() {
	case "left":
		m.suggestion = (m.suggestion + n - 1) % n
	case "right":
		m.suggestion = (m.suggestion + 1) % n
	case "enter":
		return m.suggest(m.suggestion)
	case "esc":
		m.setFocus(onInput)
	default:
		m.setFocus(onInput)
		return m.inputKey(key)
	}
	return nil
}

// suggestions is their row, and the column at which each ends.
func (m *model) suggestions() (line string, ends []int) {
	skip := 0
	for i, s := range m.view.Box.Suggestions {
		with := accent
		if m.focus == onSuggestions && i == m.suggestion {
			with = chosen
		}
		line += " " + m.theme.paint(with, "["+show.Line(s.Label, 40)+"]")
		if ends = append(ends, ansi.StringWidth(line)); with == chosen {
			skip = max(ends[i]-m.width, 0)
		}
	}
	for i := range ends {
		ends[i] -= skip
	}
	return ansi.TruncateLeft(line, skip, ""), ends
}
