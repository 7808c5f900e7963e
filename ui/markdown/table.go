package markdown

import (
	"slices"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
)

const (
	divider   = 3 // cells between columns
	minColumn = 6 // the narrowest that a column is squeezed
	spare     = 2 // room left in a long table's columns for the rows to come
)

// table draws a piece of a table. Its columns are at least as wide as those of
// the piece before; it returns what they need now.
func (r *Renderer) table(b block, width int, before []int) (lines []string, needs []int) {
	titles := r.cells(splitRow(b.header[0], -1), glamour.StylePrimitive{Bold: new(true)})
	rows := [][]string{titles}
	for _, line := range b.lines {
		rows = append(rows, r.cells(splitRow(line, len(titles)), glamour.StylePrimitive{}))
	}
	needs = slices.Repeat([]int{1}, len(titles))
	copy(needs, before)
	for _, row := range rows {
		for i, cell := range row {
			for line := range strings.SplitSeq(cell, "\n") {
				needs[i] = max(needs[i], cellWidth(line))
			}
		}
	}
	if b.leads && !b.follows {
		for i := range needs {
			needs[i] += spare
		}
	}
	columns := squeeze(needs, width-divider*(len(needs)-1))
	if columns == nil {
		return records(rows, width, b.piece == 0), needs
	}
	aligns := splitRow(b.header[1], -1)
	if b.piece == 0 {
		dashes := make([]string, len(columns))
		for i, w := range columns {
			dashes[i] = strings.Repeat("─", w)
		}
		lines = append(r.row(titles, columns, aligns), r.muted(strings.Join(dashes, "─┼─")))
	}
	for _, row := range rows[1:] {
		lines = append(lines, r.row(row, columns, aligns)...)
	}
	return lines, needs
}

func (r *Renderer) cells(cells []string, look glamour.StylePrimitive) []string {
	for i, cell := range cells {
		cells[i] = r.inline(cell, look, true)
	}
	return cells
}

// squeeze narrows the widest columns until all fit in room. It returns nil if
// they would be too narrow to read.
func squeeze(needs []int, room int) []int {
	columns := make([]int, len(needs))
	for limit := min(slices.Max(needs), room); ; limit-- {
		total := 0
		for i, need := range needs {
			columns[i] = min(need, max(limit, minColumn))
			total += columns[i]
		}
		if total <= room {
			return columns
		}
		if limit <= minColumn {
			return nil
		}
	}
}

// row draws cells side by side, each wrapped to its column.
func (r *Renderer) row(cells []string, columns []int, aligns []string) []string {
	wrapped, height := make([][]string, len(columns)), 0
	for i, cell := range cells {
		wrapped[i] = wrap(cell, columns[i], true)
		height = max(height, len(wrapped[i]))
	}
	bar := " " + r.muted("│") + " "
	lines, parts := make([]string, height), make([]string, len(columns))
	for y := range lines {
		for i, width := range columns {
			text := ""
			if y < len(wrapped[i]) {
				text = wrapped[i][y]
			}
			free, left := width-cellWidth(text), 0
			if i < len(aligns) && strings.HasSuffix(aligns[i], ":") {
				if left = free; aligns[i][0] == ':' {
					left /= 2
				}
			}
			parts[i] = spaces(left) + text + spaces(free-left)
		}
		lines[y] = strings.Join(parts, bar)
	}
	return lines
}

// records draws a table that is too wide for columns as "title: cell" lines.
func records(rows [][]string, width int, first bool) (lines []string) {
	titles := rows[0]
	if len(rows) == 1 {
		return wrap(strings.Join(titles, " | "), width, true)
	}
	for n, row := range rows[1:] {
		if n > 0 || !first {
			lines = append(lines, "")
		}
		row = append(row, make([]string, len(titles)-len(row))...)
		for i, cell := range row {
			lines = append(lines, wrap(titles[i]+": "+cell, width, true)...)
		}
	}
	return lines
}
