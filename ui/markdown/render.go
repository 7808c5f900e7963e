package markdown

import (
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
)

// minText is the width that indents and markers must leave for text.
const minText = 8

// Renderer draws blocks in one Style. It is not safe for concurrent use.
type Renderer struct {
	style   Style
	colors  *palette
	context func() glamour.RenderContext
	recent  map[snippet]string // highlighted code of the open tail
}

// NewRenderer returns a Renderer. It does no work until a block is drawn.
func NewRenderer(style Style) *Renderer {
	style.Width = max(style.Width, 1)
	r := &Renderer{style: style, colors: &light, recent: map[snippet]string{}}
	if style.Dark {
		r.colors = &dark
	}
	r.context = sync.OnceValue(func() glamour.RenderContext {
		registerFormatters()
		return glamour.NewRenderContext(glamour.Options{
			ChromaFormatter: r.colors.name,
			// Glamour highlights only with a theme, though our formatter ignores it.
			Styles: glamour.StyleConfig{CodeBlock: glamour.StyleCodeBlock{Theme: "bw"}},
		})
	})
	return r
}

// draw lays out b, going on from the seam of the piece before. An open block
// will be drawn again soon with more text.
func (r *Renderer) draw(b block, from seam, open bool) (lines []string, to seam) {
	m := r.margins(b)
	width := r.style.Width - cellWidth(m.rest)
	var rows []string
	switch b.kind {
	case none:
	case rule:
		rows = []string{r.muted(strings.Repeat("─", width))}
	case table:
		rows, to.columns = r.table(b, width, from.columns)
	case fenced, indented:
		rows = wrap(from.row+r.code(b, open), width, false)
	case paragraph, heading:
		rows = wrap(from.row+m.spill+r.prose(b), width, true)
	}
	if b.midLine {
		rows, to.row = rows[:len(rows)-1], rows[len(rows)-1]
		if (b.kind == paragraph || b.kind == heading) && to.row != "" && strings.HasSuffix(b.lines[len(b.lines)-1], " ") {
			to.row += " "
		}
	}
	if b.gap {
		lines = append(lines, strings.TrimRight(m.gap, " "))
	}
	for _, row := range rows {
		if row != "" && indentOf(row) == len(row) && b.kind != table {
			continue // spaces that wrapped, not a blank line
		}
		lines = append(lines, trimEnd(m.first+row))
		m.first = m.rest
	}
	return lines, to
}

// trimEnd drops trailing spaces, also those inside a style.
func trimEnd(line string) string {
	line = strings.TrimRight(line, " ")
	if styled, ok := strings.CutSuffix(line, " "+reset); ok {
		return strings.TrimRight(styled, " ") + reset
	}
	return line
}

// margins go before a block's first row, its other rows, and the gap above it.
// Markers that the margin has no room for spill into the text.
type margins struct{ first, rest, gap, spill string }

func (r *Renderer) margins(b block) (m margins) {
	room, bullets := r.style.Width-minText, 0
	for _, c := range b.nest {
		marker := c.marker
		switch marker {
		case "":
			marker = "│"
		case "-":
			marker = [...]string{"•", "◦"}[bullets%2]
			bullets++
		}
		width := cellWidth(marker) + 1
		if room -= width; room < 0 {
			if c.fresh && c.marker != "" {
				m.spill += marker + " "
			}
			continue
		}
		first, rest := r.muted(marker)+" ", spaces(width)
		if c.marker == "" {
			rest = first
		}
		if !c.fresh {
			first = rest
			m.gap += rest
		}
		m.first += first
		m.rest += rest
	}
	if (b.kind == fenced || b.kind == indented) && room >= 2 {
		m.first += "  "
		m.rest += "  "
	}
	return m
}

// prose styles the text of a paragraph or heading.
func (r *Renderer) prose(b block) string {
	text, lead := strings.Join(b.lines, "\n"), ""
	var look glamour.StylePrimitive
	if b.kind == heading {
		look = r.colors.heading(b.level)
		if r.style.Plain && b.piece == 0 {
			lead = strings.Repeat("#", b.level) + " "
		}
	} else if n := len(b.nest); n > 0 && b.nest[n-1].fresh && b.nest[n-1].marker != "" && !r.style.Plain {
		lead, text = r.checkbox(text)
	}
	return lead + r.inline(text, look, false)
}

// checkbox takes the box off the front of a task.
func (r *Renderer) checkbox(text string) (box, rest string) {
	if strings.HasPrefix(text, "[x] ") || strings.HasPrefix(text, "[X] ") {
		return "[" + r.paint("✓", glamour.StylePrimitive{Color: &r.colors.text}) + "] ", text[4:]
	}
	return "", text
}

// paint has Glamour style text. Of its elements, only the code span takes text
// as it stands, and reads no escapes or entities in it.
func (r *Renderer) paint(text string, look glamour.StylePrimitive) string {
	if r.style.Plain || text == "" || look == (glamour.StylePrimitive{}) {
		return text
	}
	var b strings.Builder
	span := glamour.CodeSpanElement{Text: text, Style: look}
	if span.Render(&b, r.context()) != nil {
		return text
	}
	return b.String()
}

func (r *Renderer) muted(text string) string {
	return r.paint(text, glamour.StylePrimitive{Color: &r.colors.muted})
}
