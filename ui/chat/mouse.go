package chat

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A selection is text being dragged over. It keeps to the pane in which it
// began, and holds that pane's lines still, so that a stream does not move them.
type selection struct {
	area     image.Rectangle
	from, to image.Point
	lines    []string // the screen when it began; nil if there is no selection
}

// span is the columns that are selected on a row.
func (s selection) span(y int) (from, to int) {
	first, last := s.from, s.to
	if last.Y < first.Y || last.Y == first.Y && last.X < first.X {
		first, last = last, first
	}
	if y < first.Y || y > last.Y || first == last {
		return 0, 0
	}
	from, to = s.area.Min.X, s.area.Max.X
	if y == first.Y {
		from = first.X
	}
	if y == last.Y {
		to = last.X + 1
	}
	return from, to
}

func (s selection) text() string {
	var rows []string
	for y, line := range s.lines {
		if from, to := s.span(y); from < to {
			rows = append(rows, strings.TrimRight(ansi.Strip(ansi.Cut(line, from, to)), " "))
		}
	}
	return strings.Join(rows, "\n")
}

func (s selection) view(t *theme) []string {
	lines := slices.Clone(s.lines)
	for y := range lines {
		if from, to := s.span(y); from < to {
			lines[y] = highlight(t, lines[y], from, to)
		}
	}
	return lines
}

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	at, s := image.Pt(msg.Mouse().X, msg.Mouse().Y), &m.selection
	switch msg.(type) {
	case tea.MouseWheelMsg:
		m.wheel(at, map[tea.MouseButton]int{tea.MouseWheelUp: -3, tea.MouseWheelDown: 3}[msg.Mouse().Button])
	case tea.MouseClickMsg:
		if msg.Mouse().Button == tea.MouseLeft {
			*s = selection{area: image.Rect(0, 0, m.width, m.height), lines: m.screen.lines}
			if at.In(m.screen.trace) {
				s.area = m.screen.trace
			} else if at.In(m.screen.transcript) {
				s.area = m.screen.transcript
				s.area.Min.X++ // its margin
			}
			s.from, s.to = s.within(at), s.within(at)
		}
	case tea.MouseMotionMsg:
		s.to = s.within(at)
	case tea.MouseReleaseMsg:
		s.to = s.within(at)
		was := *s
		if *s = (selection{}); was.lines != nil && was.from == was.to {
			return m.click(at)
		} else if words := was.text(); strings.TrimSpace(words) != "" {
			return m.copy(words, "the selection")
		}
	}
	return nil
}

func (s selection) within(at image.Point) image.Point {
	return image.Pt(max(min(at.X, s.area.Max.X-1), s.area.Min.X), max(min(at.Y, s.area.Max.Y-1), s.area.Min.Y))
}

func (m *model) wheel(at image.Point, lines int) {
	switch d, scrolls := m.top().(scrollable); {
	case scrolls:
		d.scroll(lines)
	case m.top() != nil:
	case at.In(m.screen.trace):
		m.trace.scroll(lines)
	case at.In(m.screen.transcript) || m.question == nil:
		m.transcript.scroll(lines)
	default:
		m.question.scroll(lines)
	}
}

// click chooses a call, opens the chosen one, or runs a suggestion.
func (m *model) click(at image.Point) tea.Cmd {
	switch row := at.Y - m.screen.trace.Min.Y - 1; {
	case m.top() != nil:
	case at.In(m.screen.trace) && row >= 0 && row < len(m.trace.owners):
		index := m.trace.owners[row]
		if m.trace.index(m.trace.cursor) == index {
			return m.open(newDetail(m.trace.cursor))
		}
		m.focus = onTrace
		m.trace.choose(index)
	case at.Y == m.screen.suggestions:
		_, ends := m.suggestions()
		if index := slices.IndexFunc(ends, func(end int) bool { return at.X < end }); index >= 0 {
			return m.suggest(index)
		}
	default:
		m.setFocus(onInput)
	}
	return nil
}
