package markdown

import (
	"strconv"
	"strings"
)

// maxDepth is the deepest nesting; markers beyond it stay text.
const maxDepth = 12

// container is a quote or a list item.
type container struct {
	marker  string // as shown: "-" for any bullet, or "3."; none for a quote
	written string // as in the source
	offset  int    // the marker's column within the parent
	indent  int    // the content's column within the parent
	fresh   bool   // nothing in it has been shown yet
}

// match strips the markers and indents of the open containers that line goes on
// with, and counts them.
func (s *splitter) match(line string) (rest string, depth int) {
	for i, c := range s.nest {
		indent := indentOf(line)
		switch {
		case c.marker == "":
			if !strings.HasPrefix(line[indent:], ">") {
				return line, i
			}
			line = strings.TrimPrefix(line[indent+1:], " ")
		// Models often nest by two spaces, even under a wider marker.
		case indent == len(line) || indent >= c.offset+2:
			line = line[min(indent, c.indent):]
		default:
			return line, i
		}
	}
	return line, len(s.nest)
}

// enter opens the containers that line begins, below the first depth.
func (s *splitter) enter(line string, depth int) (string, int) {
	for ; depth < maxDepth; depth++ {
		c, ok := parseContainer(line)
		if !ok || c.offset >= 4 && depth == 0 {
			break
		}
		if depth < len(s.nest) {
			c.countFrom(s.nest[depth])
		} else if s.open.kind == paragraph && c.marker != "" && strings.TrimSpace(line) == c.written {
			break // a marker alone does not interrupt a paragraph
		}
		s.settle()
		s.nest = append(s.nest[:depth], c)
		line = line[min(c.indent, len(line)):]
	}
	return line, depth
}

// countFrom numbers the items of a list that gives them all one number.
func (c *container) countFrom(previous container) {
	if c.written != previous.written || len(c.marker) < 2 {
		return
	}
	end := len(previous.marker) - 1
	if n, err := strconv.Atoi(previous.marker[:end]); err == nil {
		c.marker = strconv.Itoa(n+1) + previous.marker[end:]
	}
}

func parseContainer(line string) (c container, ok bool) {
	c = container{offset: indentOf(line), fresh: true}
	text := line[c.offset:]
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if digits == len(text) || digits > 9 {
		return c, false
	}
	c.written = text[:digits+1]
	after := text[digits+1:]
	space := indentOf(after)
	switch sign := text[digits]; {
	case digits == 0 && sign == '>':
		c.indent = c.offset + 1 + min(space, 1)
		return c, true
	case digits == 0 && (sign == '-' || sign == '*' || sign == '+') && !isRule(text):
		c.marker = "-"
	case digits > 0 && (sign == '.' || sign == ')'):
		c.marker = c.written
	default:
		return c, false
	}
	ok = space > 0 || after == ""
	if space > 4 || space == len(after) {
		space = 1
	}
	c.indent = c.offset + len(c.written) + space
	return c, ok
}
