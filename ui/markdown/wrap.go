package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	tabStop = 4
	reset   = "\x1b[m"
	maxPen  = 256 // bytes of style carried to the next line
)

// Wrap breaks safe, possibly styled text into lines of at most width cells,
// after a space where it can. Tabs become spaces and no character is lost, not
// even a space at a break; but at width 1 a wide character shows as "…". Each
// line opens and closes its own styles. There is always at least one line.
func Wrap(s string, width int) []string { return wrap(s, width, false) }

// wrap is Wrap, except that prose drops the spaces at a break.
func wrap(s string, width int, prose bool) []string {
	width = max(width, 1)
	var lines []string
	pen := "" // the SGR sequences in force
	for line := range strings.SplitSeq(s, "\n") {
		line = expandTabs(line)
		for more := true; more; more = line != "" {
			n := fit(line, width, prose)
			row := line[:n]
			if n == 0 && line != "" {
				n, _ = nextCell(line)
				row = "…"
			}
			if line = line[n:]; prose {
				row, line = strings.TrimRight(row, " "), strings.TrimLeft(line, " ")
			}
			if row != "" {
				row = pen + row
				if pen = penAfter(row); pen != "" {
					row += reset
				}
			}
			lines = append(lines, row)
		}
	}
	return lines
}

// fit returns how many bytes of line go on a row.
func fit(line string, width int, prose bool) int {
	cells, lastBreak, inked := 0, 0, false
	for i := 0; i < len(line); {
		n, w := nextCell(line[i:])
		space := n == 1 && line[i] == ' '
		if cells += w; cells > width {
			if lastBreak == 0 || w > 1 || space && prose {
				return i
			}
			return lastBreak
		}
		i += n
		if space && inked || w > 1 {
			lastBreak = i
		}
		inked = inked || w > 0 && !space
	}
	return len(line)
}

// nextCell measures the grapheme or SGR sequence that s starts with.
func nextCell(s string) (size, width int) {
	if s[0] == '\x1b' {
		return len(s) - len(skipEscape(s[1:])), 0
	}
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1
	}
	cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return len(cluster), width
}

// cellWidth measures one line of safe, possibly styled text.
func cellWidth(s string) (width int) {
	for s != "" {
		n, w := nextCell(s)
		s, width = s[n:], width+w
	}
	return width
}

// penAfter returns the sequences in row that no reset follows.
func penAfter(row string) (pen string) {
	for i := strings.IndexByte(row, '\x1b'); i >= 0; i = strings.IndexByte(row, '\x1b') {
		n, _ := nextCell(row[i:])
		switch seq := row[i : i+n]; {
		case seq == reset || seq == "\x1b[0m":
			pen = ""
		case len(pen) > maxPen:
			pen = seq
		default:
			pen += seq
		}
		row = row[i+n:]
	}
	return pen
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var b strings.Builder
	for {
		text, rest, found := strings.Cut(line, "\t")
		b.WriteString(text)
		if !found {
			return b.String()
		}
		b.WriteString(spaces(tabStop - cellWidth(text)%tabStop))
		line = rest
	}
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
