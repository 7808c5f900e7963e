package markdown

import "slices"

// The size at which a long paragraph, table or piece of code is cut.
const (
	maxBlockLines = 32
	maxBlockBytes = 2048
	// maxChain bounds how many blocks must be drawn to show the last of them.
	maxChain = 64
)

type kind int

const (
	none kind = iota
	paragraph
	heading
	rule
	fenced
	indented
	table
)

// block is a paragraph, heading, rule, table or code, or a piece of a long one.
// Lists and quotes are not blocks: they are what a block is nested in.
type block struct {
	kind     kind
	nest     []container
	lines    []string // safe text, without the markers of nest
	size     int      // bytes in lines
	level    int      // of a heading
	language string   // of fenced code
	header   []string // of a table: the row of titles and the row of dashes
	piece    int      // how many pieces came before
	gap      bool     // a blank line goes above
	follows  bool     // it needs the seam of the piece before
	leads    bool     // the next piece needs its seam
	midLine  bool     // its last line goes on in the next piece
}

// seam is what drawing one piece leaves for the next.
type seam struct {
	row     string // the unfinished last row of a line
	columns []int  // the widths that a table's cells have needed
}

// full reports whether the next line should start a new piece. Code is given
// more room to get out of a comment or string, which would lose its colour.
func (b *block) full() bool {
	over := max(len(b.lines)/maxBlockLines, b.size/maxBlockBytes)
	return over >= 4 || over >= 1 && (b.kind != fenced || !insideSpan(b.lines))
}

// begin settles the open block and opens one of kind k.
func (s *splitter) begin(k kind) {
	s.settle()
	s.open = block{kind: k}
}

// add gives the open block a line.
func (s *splitter) add(line string) {
	if s.open.full() {
		s.cut(false)
	}
	b := &s.open
	if len(b.lines) == 0 && b.piece == 0 && b.kind != table {
		s.place()
	}
	b.lines = append(b.lines, line)
	b.size += len(line)
}

// place fixes the open block's nesting and the space above it.
func (s *splitter) place() {
	b := &s.open
	b.nest = slices.Clone(s.nest)
	b.gap = s.started && (s.blank || s.apart || len(s.nest) == 0)
	s.started, s.blank = true, false
	for i := range s.nest {
		s.nest[i].fresh = false
	}
}

// cut settles the open block as a piece, and opens the next piece.
func (s *splitter) cut(midLine bool) {
	b := &s.open
	b.leads = (midLine || b.kind == table) && (b.piece+1)%maxChain != 0
	b.midLine = midLine && b.leads
	next := block{
		kind: b.kind, nest: slices.Clone(s.nest), level: b.level, language: b.language,
		header: b.header, piece: b.piece + 1, follows: b.leads,
	}
	s.settle()
	s.open = next
}

func (s *splitter) settle() {
	if b := s.open; len(b.lines) > 0 || b.header != nil {
		s.done = append(s.done, b)
		s.apart = len(b.nest) == 0 && b.kind != paragraph
	}
	s.open = block{}
}
