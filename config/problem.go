package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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

// Suggest is a hint for a name that is not one of the known ones.
func Suggest(name string, known []string) string {
	if len(known) == 0 {
		return "none is declared"
	}
	distance := func(candidate string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name[:min(len(name), 100)]), strings.ToLower(candidate))
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= len(nearest)/3+1 {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Sprintf("the nearest is %q, of: %s", nearest, strings.Join(known, ", "))
}
