package markdown

import (
	"slices"
	"strings"
)

// splitter turns lines into blocks. It never looks ahead, so the blocks don't
// depend on how the text was chunked.
type splitter struct {
	done    []block
	open    block
	nest    []container
	fence   string // the run of backticks or tildes that opened the code
	margin  int    // how far that fence was indented
	held    int    // blank lines of code, shown only if more code follows
	midLine bool   // the last line given was not whole
	started bool   // something has been shown
	blank   bool   // a blank line came after it
	apart   bool   // it wants a blank line after it anyway
}

// fork returns a splitter that goes on from here without affecting s.
func (s *splitter) fork() splitter {
	f := *s
	f.done, f.nest, f.open.lines = nil, slices.Clone(s.nest), slices.Clone(s.open.lines)
	return f
}

// finish takes the last line, which has no newline, and settles everything.
func (s *splitter) finish(rest string) {
	s.line(rest, false)
	s.settle()
}

// line takes a raw line or, if partial, the next part of an overlong one.
func (s *splitter) line(raw string, partial bool) {
	text := expandTabs(Sanitize(raw), codeTab)
	if s.midLine {
		s.add(text)
	} else {
		s.classify(text, partial)
	}
	if s.midLine = partial && len(s.open.lines) > 0; s.midLine {
		s.cut(true)
	}
}

func (s *splitter) classify(line string, partial bool) {
	line, depth := s.match(line)
	if s.open.kind == fenced && depth == len(s.nest) {
		s.code(line)
		return
	}
	line, depth = s.enter(line, depth)
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	inside := depth == len(s.nest)
	level, title := parseHeading(text)
	fence, language := parseFence(text)
	begin := func(k kind) {
		s.nest = s.nest[:depth]
		s.begin(k)
	}
	switch {
	case text == "":
		begin(paragraph)
		if depth > 0 && s.nest[depth-1].fresh && s.nest[depth-1].marker != "" {
			s.add("") // an empty item still shows its marker
		} else {
			s.blank = true
		}
		s.settle()
	case fence != "" && !partial:
		begin(fenced)
		s.fence, s.margin, s.held, s.open.language = fence, indent, 0, language
	case indent >= 4 && s.open.kind != paragraph && s.open.kind != table:
		if s.open.kind != indented || !inside {
			begin(indented)
		}
		s.add(line[4:])
	case level > 0:
		begin(heading)
		s.open.level = level
		s.add(title)
	case inside && !partial && s.promote(text):
	case isRule(text) && !partial:
		begin(rule)
		s.add(text)
	case s.open.kind == table && inside && !partial && strings.Contains(text, "|"),
		s.open.kind == paragraph:
		s.add(text)
	default:
		begin(paragraph)
		s.add(text)
	}
}

// code takes a line between fences.
func (s *splitter) code(line string) {
	text := strings.TrimSpace(line)
	indent := indentOf(line)
	switch {
	case indent < s.margin+4 && len(text) >= len(s.fence) && strings.Trim(text, s.fence[:1]) == "":
		s.settle()
	case text == "":
		if len(s.open.lines) > 0 {
			s.held = min(s.held+1, maxBlockLines)
		}
	default:
		for ; s.held > 0; s.held-- {
			s.add("")
		}
		s.add(line[min(indent, s.margin):])
	}
}

// promote makes a heading of the open paragraph, or a table of its last line,
// if text is the underline that says so.
func (s *splitter) promote(text string) bool {
	b := &s.open
	if b.kind != paragraph || len(b.lines) == 0 || b.follows && len(b.lines) == 1 {
		return false
	}
	if level := underlineLevel(text); level > 0 && b.piece == 0 {
		b.kind, b.level = heading, level
		s.settle()
		return true
	}
	last := len(b.lines) - 1
	titles := b.lines[last]
	if !isTableRule(text) || !strings.Contains(titles, "|") {
		return false
	}
	if b.lines = b.lines[:last]; last > 0 {
		s.begin(table)
		s.place()
	}
	s.open = block{kind: table, nest: s.open.nest, gap: s.open.gap, header: []string{titles, text}}
	return true
}
