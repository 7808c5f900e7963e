package markdown

import "strings"

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// parseHeading reads "## Title ##". The level is 0 for anything else.
func parseHeading(text string) (level int, title string) {
	title = strings.TrimLeft(text, "#")
	level = len(text) - len(title)
	if level > 6 || !strings.HasPrefix(title, " ") || strings.Trim(title, "# ") == "" {
		return 0, ""
	}
	if bare := strings.TrimRight(strings.TrimRight(title, " "), "#"); strings.HasSuffix(bare, " ") {
		title = bare
	}
	return level, strings.TrimLeft(title, " ")
}

// underlineLevel returns the level of the heading that text underlines, or 0.
func underlineLevel(text string) int {
	text = strings.TrimRight(text, " ")
	for i, sign := range [...]string{"=", "-"} {
		if len(text) > 1 && strings.Trim(text, sign) == "" {
			return i + 1
		}
	}
	return 0
}

// parseFence reads the line that opens code. The fence is empty for any other.
func parseFence(text string) (fence, language string) {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return "", ""
	}
	language = strings.TrimSpace(info)
	if i := strings.IndexAny(language, " ,:{"); i >= 0 {
		language = language[:i]
	}
	return text[:len(text)-len(info)], strings.ToLower(language)
}

// isRule reports whether text, which is not empty, is a thematic break.
func isRule(text string) bool {
	sign := text[:1]
	return strings.ContainsAny(sign, "-*_") && strings.Trim(text, sign+" ") == "" && strings.Count(text, sign) >= 3
}

// isTableRule reports whether text is the row of dashes under a table's titles.
func isTableRule(text string) bool {
	return strings.Trim(text, "|-: ") == "" && strings.Contains(text, "-") && strings.Contains(text, "|")
}

// splitRow returns the cells of a table row. Any beyond limit stay in the last.
func splitRow(row string, limit int) (cells []string) {
	const escapedPipe = "\x00" // sanitised text has no NUL
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, escapedPipe)
	row = strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|")
	if limit > 0 && strings.Count(row, "|") >= limit { // too many, so those in code were meant as code
		parts := strings.Split(row, "`")
		for i := 1; i < len(parts)-1; i += 2 {
			parts[i] = strings.ReplaceAll(parts[i], "|", escapedPipe)
		}
		row = strings.Join(parts, "`")
	}
	cells = strings.SplitN(row, "|", limit)
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedPipe, "|")
	}
	return cells
}

// insideSpan guesses whether code ends inside a comment or string of many lines.
func insideSpan(lines []string) bool {
	code := strings.Join(lines, "\n")
	return strings.Count(code, "`")%2 == 1 || strings.Count(code, `"""`)%2 == 1 ||
		strings.LastIndex(code, "/*") > strings.LastIndex(code, "*/")
}
