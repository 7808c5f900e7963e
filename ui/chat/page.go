package chat

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/show"
)

// A pane is drawn lines, and where the cursor stands among them.
type pane struct {
	lines  []string
	cursor *tea.Cursor
	hints  []string // pairs of a key and what it does
}

// A page is a dialog of text to scroll and search.
type page struct {
	scroller
	title     string
	hints     []string
	query     string
	searching bool
	found     int // the item of the last match
}

func newPage(title string, items []item) *page {
	return &page{title: title, scroller: scroller{items: items, pinned: true, stays: true}}
}

func (p *page) paste(words string) {
	if p.searching {
		p.query += show.Line(words, 200)
	}
}

func (p *page) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if p.searching {
		switch name {
		case "enter":
			p.searching = false
			return p.find(m, p.top.item-1, 1)
		case "esc":
			p.searching, p.query = false, ""
		default:
			p.query = typed(p.query, key)
		}
		return nil
	}
	switch name {
	case "esc", "q":
		return m.close()
	case "/":
		p.searching, p.query = true, ""
	case "n":
		return p.find(m, p.found, 1)
	case "N":
		return p.find(m, p.found, -1)
	default:
		if same, ok := map[string]string{"j": "down", "k": "up", "space": "pgdown", "b": "pgup", "g": "home", "G": "end"}[name]; ok {
			name = same
		}
		p.move(name)
	}
	return nil
}

// typed is a short line of text after a key.
func typed(line string, key tea.KeyPressMsg) string {
	switch runes := []rune(line); key.String() {
	case "backspace":
		return string(runes[:max(len(runes)-1, 0)])
	case "ctrl+u":
		return ""
	}
	return line + key.Text
}

// find goes to the next item that holds the query, round the end if need be.
func (p *page) find(m *model, from, step int) tea.Cmd {
	if p.query == "" {
		return nil
	}
	query, n := strings.ToLower(p.query), len(p.items)
	for i := 1; i <= n; i++ {
		at := ((from+i*step)%n + n) % n
		if x, ok := p.items[at].(*text); ok && strings.Contains(strings.ToLower(x.label+x.words), query) {
			p.found, p.top, p.pinned = at, spot{item: at}, true
			for line, drawn := range p.block(p.top) {
				if strings.Contains(strings.ToLower(ansi.Strip(drawn)), query) {
					p.top.line = line
					break
				}
			}
			p.top = p.back(p.top, min(2, p.height/2))
			return nil
		}
	}
	return m.say("Not found: " + p.query)
}

func (p *page) view(m *model, width, height int) pane {
	t := m.theme
	view := pane{lines: []string{t.rule(faint, t.paint(strong, p.title), width)}}
	for _, line := range p.draw(t, width-2, height-2) {
		view.lines = append(view.lines, " "+p.mark(t, line))
	}
	view.lines = append(view.lines, make([]string, max(height-1-len(view.lines), 0))...)
	label := ""
	switch {
	case p.searching:
		label, view.hints = "/"+p.query, []string{"Enter", "find", "Esc", "back"}
		view.cursor = tea.NewCursor(2+ansi.StringWidth(label), height-1)
	case p.query != "":
		label, view.hints = "/"+p.query, append([]string{"Esc", "close", "n", "next", "N", "previous"}, p.hints...)
	default:
		if view.hints = append(append([]string{"Esc", "close"}, p.hints...), "/", "search", "↑↓", "scroll"); !p.atEnd {
			label = t.paint(muted, "↓ more")
		}
	}
	view.lines = append(view.lines, t.rule(faint, label, width))
	return view
}

// mark shows where a line holds the query.
func (p *page) mark(t *theme, line string) string {
	if p.query == "" {
		return line
	}
	lower, query := strings.ToLower(ansi.Strip(line)), strings.ToLower(p.query)
	for from := 0; ; {
		at := strings.Index(lower[from:], query)
		if at < 0 {
			return line
		}
		start := ansi.StringWidth(lower[:from+at])
		line, from = highlight(t, line, start, start+ansi.StringWidth(query)), from+at+len(query)
	}
}

// highlight reverses the cells of a line from one column up to another.
func highlight(t *theme, line string, from, to int) string {
	return ansi.Truncate(line, from, "") + ansi.ResetStyle + t.paint(chosen, ansi.Strip(ansi.Cut(line, from, to))) + ansi.TruncateLeft(line, to, "")
}
