package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// Code is indented by the first, and programs line up their columns for the second.
	codeTab, outputTab = 4, 8
	reset              = "\x1b[m"
	maxPen             = 256 // bytes of style carried to the next line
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
		line = expandTabs(line, outputTab)
		for more := true; more; more = line != "" {
			var row string
			if row, line = fit(line, width, prose); prose {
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

// fit takes what goes on one row off the front of line.
func fit(line string, width int, prose bool) (row, rest string) {
	cells, lastBreak, inked := 0, 0, false
	for i := 0; i < len(line); {
		n, w := nextCell(line[i:])
		space := n == 1 && line[i] == ' '
		if cells == 0 && w > width {
			for rest = line[i+n:]; strings.HasPrefix(rest, "\x1b"); {
				rest = skipEscape(rest[1:])
			}
			return line[:i] + "…" + line[i+n:len(line)-len(rest)], rest
		}
		if cells += w; cells > width {
			if lastBreak == 0 || w > 1 || space && prose {
				lastBreak = i
			}
			return line[:lastBreak], line[lastBreak:]
		}
		i += n
		if space && inked || w > 1 {
			lastBreak = i
		}
		inked = inked || w > 0 && !space
	}
	return line, ""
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

func expandTabs(line string, tabStop int) string {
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
