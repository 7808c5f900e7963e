package chat

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/markdown"
)

// An ink is the part that a piece of text plays.
type ink int

const (
	plain ink = iota
	muted
	faint
	strong
	accent
	good
	bad
	warn
	chosen
	inks
)

// A theme has no backgrounds but the reversed one, so it sits on any terminal's own.
type theme struct {
	markdown markdown.Style
	styles   [inks]lipgloss.Style

	prose, aside *markdown.Renderer // for the width below
	width        int
}

func newTheme(style markdown.Style) *theme {
	t := &theme{markdown: style}
	colour := func(light, dark string) lipgloss.Style {
		if style.Plain {
			return lipgloss.NewStyle()
		}
		return lipgloss.NewStyle().Foreground(lipgloss.LightDark(style.Dark)(lipgloss.Color(light), lipgloss.Color(dark)))
	}
	t.styles = [inks]lipgloss.Style{
		muted: colour("242", "245"), faint: colour("250", "239"), strong: lipgloss.NewStyle().Bold(true),
		accent: colour("25", "111").Bold(true), good: colour("28", "114"), bad: colour("160", "210"), warn: colour("130", "221"),
		chosen: colour("25", "111").Reverse(true),
	}
	return t
}

func (t *theme) paint(with ink, text string) string {
	if with == plain || text == "" {
		return text
	}
	return t.styles[with].Render(text)
}

// renderer returns the same one until the width changes, so that documents keep their caches.
func (t *theme) renderer(width int, dim bool) *markdown.Renderer {
	if t.prose == nil || t.width != width {
		style := t.markdown
		style.Width = max(width, 1)
		t.prose, t.width = markdown.NewRenderer(style), width
		style.Plain, style.Width = true, max(width-2, 1)
		t.aside = markdown.NewRenderer(style)
	}
	if dim {
		return t.aside
	}
	return t.prose
}

// keys writes pairs of a key and what it does, as many as fit.
func (t *theme) keys(width int, pairs ...string) (line string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		next := t.paint(strong, pairs[i]) + " " + t.paint(muted, pairs[i+1])
		if line != "" {
			next = line + t.paint(faint, " · ") + next
		}
		if ansi.StringWidth(next) > width && line != "" {
			break
		}
		line = next
	}
	return line
}

// rule is a line across, with a styled label near its start.
func (t *theme) rule(with ink, label string, width int) string {
	if label == "" {
		return t.paint(with, strings.Repeat("─", max(width, 0)))
	}
	label = ansi.Truncate(label, max(width-4, 0), "…")
	return t.paint(with, "─ ") + label + t.paint(with, " "+strings.Repeat("─", max(width-3-ansi.StringWidth(label), 0)))
}

// fit pads or cuts a line to exactly width cells.
func fit(line string, width int) string {
	has := ansi.StringWidth(line)
	if has > width {
		line = ansi.Truncate(line, max(width, 0), "…")
		has = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(width-has, 0))
}

// spread puts right at the end of a line, and cuts left to make room.
func spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right) - 1
	if right == "" || room < 4 {
		return fit(left, width)
	}
	return fit(left, room) + " " + right
}
