package chat

import (
	"fmt"
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/show"
)

// sideBySide is the least width at which the trace stands beside the conversation.
const sideBySide = 80

// screen is what was drawn last, and where, for the mouse.
type screen struct {
	lines             []string
	transcript, trace image.Rectangle
	suggestions       int // their row, or -1
}

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, ReportFocus: true, MouseMode: tea.MouseModeCellMotion}
	if m.width < 1 || m.height < 1 {
		return view
	}
	if s := m.selection; s.lines != nil {
		if m.question != nil {
			m.question.shown = false
		}
		view.Content = strings.Join(s.view(m.theme), "\n")
		return view
	}
	m.screen = screen{suggestions: -1}
	var body pane
	if d := m.top(); d != nil {
		if body = d.view(m, m.width, m.height-1); m.question != nil {
			m.question.shown = false
		}
	} else {
		body = m.chat(m.height - 1)
	}
	lines := append(exactly(body.lines, m.height-1), m.status(body.hints))
	for i, line := range lines {
		if len(line) > m.width && ansi.StringWidth(line) > m.width {
			lines[i] = ansi.Truncate(line, m.width, "…")
		}
	}
	if c := body.cursor; c != nil && c.X < m.width && c.Y >= 0 && c.Y < m.height {
		view.Cursor = &tea.Cursor{Position: c.Position, Shape: tea.CursorBar} // steady: blinking costs the terminal frames
	}
	m.screen.lines, view.Content = lines, strings.Join(lines, "\n")
	return view
}

// exactly pads or cuts lines to a height.
func exactly(lines []string, height int) []string {
	sized := make([]string, max(height, 0))
	copy(sized, lines)
	return sized
}

// chat lays out the panes from the bottom up: the input takes what it needs first.
func (m *model) chat(height int) pane {
	t := m.theme
	typing := m.input.view(t, m.width, min(max(height/3, 1), 12))
	label := ""
	switch {
	case m.flash != "":
		label = show.Line(m.flash, m.width)
	case m.transcript.pinned && !m.transcript.atEnd:
		label = t.paint(muted, "↓ more below: PgDn, or End")
	case m.turn != nil:
		label = m.activity()
	}
	var below []string
	for _, queued := range m.queue[:min(len(m.queue), 3)] {
		if queued.text != "" {
			below = append(below, t.paint(muted, " queued: "+show.Line(queued.text, m.width)))
		}
	}
	if len(m.queue) > 3 {
		below = append(below, t.paint(muted, fmt.Sprintf(" and %d more", len(m.queue)-3)))
	}
	below = append(below, m.completion.view(t, m.width, min(8, height/2))...)
	var cursor *tea.Cursor
	if m.question != nil {
		room := height - len(below) - len(typing.lines) - 1
		asking := m.question.view(m, m.width, max(room-room/5, min(room, 6)))
		if cursor = asking.cursor; cursor != nil {
			cursor.Y += len(below)
		}
		below = append(below, asking.lines...)
	} else if line, _ := m.suggestions(); line != "" && len(m.completion.offers) == 0 {
		below, m.screen.suggestions = append(below, line), height-len(typing.lines)-2
	}
	below = append(below, t.rule(faint, label, m.width))
	if cursor == nil && m.focus == onInput {
		cursor = tea.NewCursor(typing.cursor.X, typing.cursor.Y+len(below))
	}
	below = append(below, typing.lines...)
	above := m.panes(max(height-len(below), 0))
	if cursor != nil {
		cursor.Y += len(above)
	}
	return pane{lines: append(above, below...), cursor: cursor, hints: m.hints()}
}

// panes is the conversation and the trace, in exactly height lines.
func (m *model) panes(height int) []string {
	t, width := m.theme, m.width
	var side, under []string
	switch focused := m.focus == onTrace; {
	case m.trace.hidden:
	case m.width >= sideBySide:
		traceWidth := min(max(m.width*9/25, 32), 64)
		width -= traceWidth + 1
		side = exactly(m.trace.view(t, traceWidth-2, height, focused), height)
		m.screen.trace = image.Rect(width+2, 0, m.width, height)
	case len(m.trace.roots) > 0 && (height >= 6 || focused):
		share := 3
		if focused {
			share = 2
		}
		for _, line := range m.trace.view(t, m.width-2, max(height/share, 2), focused) {
			under = append(under, " "+line)
		}
		under = append([]string{t.rule(faint, "", m.width)}, under...)
		under = under[max(len(under)-height, 0):]
		height -= len(under)
		m.screen.trace = image.Rect(1, height+1, m.width, height+len(under))
	}
	m.screen.transcript = image.Rect(0, 0, width, height)
	lines := m.transcript.draw(t, width-2, height)
	if len(m.transcript.items) == 0 && m.turn == nil {
		lines = m.welcome(width - 2)
	}
	lines = exactly(lines, height)
	border := t.paint(faint, "│") + " "
	for i, line := range lines {
		if lines[i] = " " + line; side != nil {
			lines[i] = fit(lines[i], width) + border + side[i]
		}
	}
	return append(lines, under...)
}

func (m *model) hints() []string {
	switch m.focus {
	case onTrace:
		hints := append([]string{"Enter", "open", "Esc", "back"}, m.trace.cursor.actions()...)
		if len(m.trace.cursor.children) > 0 {
			hints = append([]string{"Space", "fold"}, hints...)
		}
		return hints
	case onSuggestions:
		return []string{"Enter", "run", "←→", "choose", "Esc", "back"}
	}
	return nil
}

// status is the last line: the keys that apply, or how the session stands.
func (m *model) status(hints []string) string {
	t := m.theme
	switch {
	case m.top() != nil && m.flash != "":
		return " " + show.Line(m.flash, m.width-1)
	case m.top() != nil && m.question != nil:
		return t.paint(warn, " A call waits for your approval: Esc goes back to it.")
	case hints != nil:
		return " " + t.keys(m.width-1, hints...)
	}
	name := "no model"
	if m.view.Model != nil {
		name = m.view.Model.Name()
	} else if !m.ready || m.turn != nil {
		name = "…"
	}
	if m.view.Agent != "" {
		name = m.view.Agent + " on " + name
	}
	facts := []string{show.Line(name, m.width), show.Count(len(m.view.InUse), "tool")}
	if m.host.Yes {
		facts = append(facts, "--yes")
	}
	if m.tokens > 0 {
		facts = append(facts, show.Short(m.tokens)+" tokens")
	}
	if model, ok := m.view.Model.(interface{ ContextWindow() int }); ok && m.context > 0 && model.ContextWindow() > 0 {
		facts = append(facts, fmt.Sprintf("%d%% of context", 100*m.context/model.ContextWindow()))
	}
	return t.paint(muted, spread(" "+strings.Join(facts, " · "), "? help", m.width-1))
}
