package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"toolchat/tools"
	"toolchat/ui/show"
)

// printJSON writes a value to stdout, indented.
func printJSON[T any](a *app, value T) error {
	_, err := a.out.Write(append(show.SafeJSON([]byte(show.JSON(tools.JSON(value)))), '\n'))
	return failed(err)
}

// printTable writes rows in columns. On a terminal, the widest columns are cut to fit.
func (a *app) printTable(rows [][]string) error {
	const gap, narrowest, widest = 2, 8, 1000
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = show.Line(row[i], widest)
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	if room, _, err := term.GetSize(a.out.Fd()); err == nil && room > 0 {
		for room -= gap * (len(widths) - 1); ; {
			total, longest := 0, 0
			for i, width := range widths {
				if total += width; width > widths[longest] {
					longest = i
				}
			}
			if total <= room || widths[longest] <= narrowest {
				break
			}
			widths[longest]--
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line string
		for i, cell := range row {
			cell = ansi.Truncate(cell, widths[i], "…")
			line += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+gap)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := a.out.WriteString(text.String())
	return failed(err)
}
