package chat

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// A choice is one row of a picker.
type choice struct {
	label, note string
	mark        string // styled; stands before the label
	about       string // shown under the list while the cursor is on it
	pick        then
	run         then // on Ctrl+R, if set
}

// A picker is a dialog that lists choices. Typing narrows them.
type picker struct {
	title, intro string
	choices      []choice
	hints        []string
	toggles      bool // Space picks too
	filter       string
	cursor, top  int
	height       int
}

func (p *picker) shown() []choice {
	if p.filter == "" {
		return p.choices
	}
	words := strings.Fields(strings.ToLower(p.filter))
	return slices.DeleteFunc(slices.Clone(p.choices), func(c choice) bool {
		all := strings.ToLower(c.label + " " + c.note)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
	})
}

func (p *picker) scroll(lines int) { p.cursor = max(min(p.cursor+lines, len(p.shown())-1), 0) }

func (p *picker) paste(words string) { p.filter, p.cursor = p.filter+show.Line(words, 200), 0 }

func (p *picker) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	shown, name := p.shown(), key.String()
	moves := map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "tab": 1, "pgup": -p.height, "pgdown": p.height, "home": -len(shown), "end": len(shown)}
	switch by, moving := moves[name]; {
	case moving:
		p.scroll(by)
	case name == "esc":
		return m.close()
	case name == "enter" || name == "space" && p.toggles:
		if len(shown) > 0 {
			return shown[p.cursor].pick(m)
		}
	case name == "ctrl+r":
		if len(shown) > 0 && shown[p.cursor].run != nil {
			return shown[p.cursor].run(m)
		}
	default:
		p.filter, p.cursor = typed(p.filter, key), 0
	}
	return nil
}

func (p *picker) view(m *model, width, height int) pane {
	t, shown := m.theme, p.shown()
	view := pane{lines: []string{t.rule(faint, t.paint(strong, p.title), width)}, hints: p.hints}
	if view.hints == nil {
		view.hints = []string{"Enter", "choose", "↑↓", "move", "Esc", "back"}
	}
	if p.intro != "" && height > 12 {
		view.lines = append(append(view.lines, indented(t, plain, p.intro, width)...), "")
	}
	var about []string
	if slices.ContainsFunc(p.choices, func(c choice) bool { return c.about != "" }) && height > 12 {
		if about = make([]string, min(height/3, 7)); len(shown) > 0 {
			copy(about[1:], indented(t, muted, head(shown[p.cursor].about, 7), width))
		}
	}
	p.height = max(height-len(view.lines)-len(about)-1, 1)
	p.top = max(min(p.top, p.cursor), p.cursor-p.height+1)
	rows, widest := shown[min(p.top, len(shown)):min(p.top+p.height, len(shown))], 0
	for _, c := range rows {
		widest = max(widest, ansi.StringWidth(c.label))
	}
	for i, c := range rows {
		label, note := fit(show.Line(c.label, width), min(widest, width*3/5)), "  "+show.Line(c.note, width)
		if p.top+i == p.cursor {
			view.lines = append(view.lines, t.paint(chosen, fit(" › "+ansi.Strip(c.mark)+label+note, width)))
		} else {
			view.lines = append(view.lines, fit("   "+c.mark+label+t.paint(muted, note), width))
		}
	}
	if len(shown) == 0 {
		view.lines = append(view.lines, t.paint(muted, "   Nothing matches."))
	}
	view.lines = append(append(view.lines, make([]string, max(height-1-len(about)-len(view.lines), 0))...), about...)
	label := t.paint(muted, "type to filter")
	if p.filter != "" {
		label, view.cursor = p.filter, tea.NewCursor(2+ansi.StringWidth(p.filter), height-1)
	}
	view.lines = append(view.lines, t.rule(faint, label, width))
	return view
}

// indented wraps words inside a margin of one cell.
func indented(t *theme, with ink, words string, width int) []string {
	lines := markdown.Wrap(markdown.Sanitize(words), max(width-2, 1))
	for i, line := range lines {
		lines[i] = " " + t.paint(with, line)
	}
	return lines
}
