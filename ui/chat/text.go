package chat

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"toolchat/tools"
	"toolchat/ui/markdown"
)

// A text is an item of plain words. It is made safe when it is drawn.
type text struct {
	words  string
	ink    ink
	label  string // stands before the first line; the others are indented to match
	marker ink    // the label's
	gap    bool   // a blank line comes first
	exact  bool   // spell out what would otherwise be dropped or unseen

	drawn []string
	theme *theme
	width int
}

func (*text) blocks() int { return 1 }

func (x *text) lines(_ int, t *theme, width int) []string {
	if x.theme == t && x.width == width {
		return x.drawn
	}
	safe := markdown.Sanitize
	if x.exact {
		safe = markdown.Reveal
	}
	if x.drawn, x.theme, x.width = nil, t, width; x.gap {
		x.drawn = []string{""}
	}
	indent := ansi.StringWidth(x.label)
	if indent > width/2 {
		indent = 0
	}
	lead := t.paint(x.marker, x.label[:min(indent*4, len(x.label))])
	for _, line := range markdown.Wrap(safe(x.words), max(width-indent, 1)) {
		x.drawn, lead = append(x.drawn, lead+t.paint(x.ink, line)), strings.Repeat(" ", indent)
	}
	return x.drawn
}

// paragraphs cuts words of any size into items that are quick to draw, each like the given one.
func paragraphs(words string, like text) (items []item) {
	const longest = 4 << 10
	for line := range strings.SplitSeq(strings.TrimSuffix(words, "\n"), "\n") {
		for first := true; first || line != ""; first = false {
			piece := like
			if piece.words = line; len(line) > longest {
				piece.words = strings.TrimSuffix(tools.Shorten(line, longest), "…")
			}
			items, line = append(items, &piece), line[len(piece.words):]
		}
	}
	return items
}

// preview is the items of a command, request or diff, with nothing hidden.
func preview(p tools.Preview, indent string) []item {
	items := paragraphs(p.Text, text{exact: true, label: indent})
	for _, it := range items {
		if x := it.(*text); p.Diff && x.words != "" {
			x.ink = map[byte]ink{'+': good, '-': bad, '@': muted}[x.words[0]]
		}
	}
	return items
}

// heading starts a section of a page.
func heading(words string) item { return &text{words: words, ink: accent, gap: true} }

// head is the start of long words, and how much more there is.
func head(words string, lines int) string {
	cut := tools.Shorten(words, lines*200)
	if parts := strings.SplitAfterN(cut, "\n", lines+1); len(parts) > lines {
		cut = strings.Join(parts[:lines], "")
	}
	if len(words)-len(cut) < 80 {
		return strings.TrimRight(words, "\n")
	}
	return fmt.Sprintf("%s\n… and %s more", strings.TrimRight(cut, "\n"), size(words[len(cut):]))
}

func size(words string) string {
	if lines := strings.Count(strings.TrimSuffix(words, "\n"), "\n") + 1; lines > 1 {
		return fmt.Sprintf("%d lines", lines)
	}
	return fmt.Sprintf("%d bytes", len(words))
}
