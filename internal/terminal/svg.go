package terminal

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

const cellWidth, cellHeight, margin = 9, 19, 12

// SVG draws the screen as it stands. Text with no colour of its own has foreground.
func (t *Terminal) SVG(foreground color.Color) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var svg strings.Builder
	width, height, background := t.screen.Width(), t.screen.Height(), t.screen.BackgroundColor()
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15" xml:space="preserve">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", width*cellWidth+2*margin, height*cellHeight+2*margin, hex(background))
	for y := range height {
		for x := 0; x < width; {
			first, start, text := t.screen.CellAt(x, y), x, ""
			for cell := first; x < width && cell.Style.Equal(&first.Style); cell = t.screen.CellAt(x, y) {
				// Fonts differ on the width of all but ASCII, so each such character is placed by itself.
				if len(cell.Content) > 1 && text != "" && cell.Content != first.Content || len(cell.Content) == 1 && len(first.Content) > 1 {
					break
				}
				text, x = text+cell.Content, x+max(cell.Width, 1)
			}
			svg.WriteString(run(text, first.Style, margin+start*cellWidth, margin+y*cellHeight, (x-start)*cellWidth, foreground, background))
		}
	}
	return svg.String() + "</svg>\n"
}

// run draws text of one style.
func run(text string, style uv.Style, x, y, width int, ink, paper color.Color) (svg string) {
	if style.Fg != nil {
		ink = style.Fg
	}
	if style.Bg != nil {
		paper = style.Bg
	}
	reversed := style.Attrs&uv.AttrReverse != 0
	if reversed {
		ink, paper = paper, ink
	}
	if reversed || style.Bg != nil {
		svg = fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, cellHeight, hex(paper))
	}
	font := ""
	if style.Attrs&uv.AttrBold != 0 {
		font = ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrItalic != 0 {
		font += ` font-style="italic"`
	}
	if text = strings.TrimRight(text, " "); text == "" {
		return svg
	}
	return svg + fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n", x, y+cellHeight-5, hex(ink), font, html.EscapeString(text))
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
