package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Pos is a place in a file. Line is 0 for the file as a whole.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Problem is a mistake in a file.
type Problem struct {
	Pos
	Cause string
	Hint  string
}

func (p Problem) Error() string {
	if p.Hint == "" {
		return fmt.Sprintf("%s: %s", p.Pos, p.Cause)
	}
	return fmt.Sprintf("%s: %s\n    hint: %s", p.Pos, p.Cause, p.Hint)
}

// Problems is every mistake that was found.
type Problems []Problem

// Add notes a mistake.
func (ps *Problems) Add(at Pos, cause, hint string) { *ps = append(*ps, Problem{at, cause, hint}) }

// Err returns the problems in the order of their lines, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(ps)
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
