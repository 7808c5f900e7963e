package config

import (
	"slices"
	"strings"
)

// The TOML library lists keys in the order they are written, but without their
// lines. Its list is matched here with the lines on which keys stand.

// maxDepth bounds the library's recursion, and its time on a long dotted key.
const maxDepth = 64

// keyLines lists the line of each table header and each "=", or gives the line that is nested too deeply.
func keyLines(text string, line int) (lines []int, tooDeep int) {
	depth, dots, inValue := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			line, dots, inValue = line+1, 0, inValue && depth > 0
		case '#':
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			end := stringEnd(text, i)
			line += strings.Count(text[i:end], "\n")
			i = end - 1
		case '=':
			lines, inValue = append(lines, line), true
		case '[', '{':
			if depth++; depth == 1 && !inValue {
				lines = append(lines, line)
			}
		case ']', '}':
			depth = max(depth-1, 0)
		case ',':
			dots = 0
		case '.':
			dots++
		}
		if depth+dots > maxDepth {
			return nil, line
		}
	}
	return lines, 0
}

// stringEnd returns the index just past the string that starts at start.
func stringEnd(text string, start int) int {
	quote := text[start : start+1]
	if rest := text[start:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		quote = rest[:3]
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote[0] == '"':
			i++
		case text[i] == '\n' && len(quote) == 1: // never closed, which the library will report
			return i
		case text[i] == quote[0] && strings.HasPrefix(text[i:], quote):
			i += len(quote)
			for len(quote) == 3 && i < len(text) && text[i] == quote[0] {
				i++ // the content may itself end in quotes
			}
			return i
		}
	}
	return len(text)
}

// place gives a position to the first node at key that has not been written yet, and to those around it.
func (n *node) place(key []string, order, line int) (found bool) {
	switch {
	case n.shape == isTables, n.shape == isArray && len(key) > 0:
		for n.next < len(n.children) && !n.children[n.next].place(key, order, line) {
			n.next++
		}
		found = n.next < len(n.children)
	case len(key) == 0:
		found, n.written = !n.written, true
	default:
		child := n.child(key[0])
		found = child != nil && child.place(key[1:], order, line)
	}
	if found && n.order == 0 {
		n.order, n.line = order, line
	}
	return found
}

// settle puts keys in the order they were written. What has no key takes the line of its list.
func (n *node) settle() {
	if n.table() {
		slices.SortFunc(n.children, func(a, b *node) int { return a.order - b.order })
	}
	for _, child := range n.children {
		if child.order == 0 {
			child.line = n.line
		}
		child.settle()
	}
}
