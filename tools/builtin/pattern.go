package builtin

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A pattern is a regular expression, with needles of which every match holds
// one. Looking for those first is many times faster than the expression.
type pattern struct {
	*regexp.Regexp
	needles [][]byte
	folded  bool // the needles are in lower case, and the text must be too
}

func compilePattern(text string) (*pattern, error) {
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf(`%w; the syntax is RE2: put \ before a special character such as ( to find it as text`, err)
	}
	p := &pattern{Regexp: compiled}
	tree, _ := syntax.Parse(text, syntax.Perl) // it has just compiled
	for _, needle := range p.required(tree) {
		if p.folded {
			p.needles = append(p.needles, appendLower(nil, []byte(needle)))
		} else {
			p.needles = append(p.needles, []byte(needle))
		}
	}
	return p, nil
}

// required returns texts of which every match of node holds one. At worst that is "".
func (p *pattern) required(node *syntax.Regexp) []string {
	best := []string{""}
	consider := func(needles ...string) {
		if shortest(needles) > shortest(best) {
			best = needles
		}
	}
	switch node.Op {
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range node.Sub {
			consider(p.required(part)...)
		}
	case syntax.OpAlternate:
		var all []string
		for _, choice := range node.Sub {
			all = append(all, p.required(choice)...)
		}
		consider(all...)
	case syntax.OpLiteral:
		folded := node.Flags&syntax.FoldCase != 0
		p.folded = p.folded || folded
		// Byte comparison cannot stand for these: a bad byte matches U+FFFD, and
		// k and s, like letters past ASCII, have other cases past ASCII.
		unsure := func(r rune) bool {
			return r == utf8.RuneError || folded && (r >= utf8.RuneSelf || strings.ContainsRune("kKsS", r))
		}
		for part := range strings.FieldsFuncSeq(string(node.Rune), unsure) {
			consider(part)
		}
	}
	return best
}

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// candidates returns a function that finds the first needle at or after an
// offset, or the end of text. Its offsets must rise.
func (p *pattern) candidates(text []byte) func(from int) int {
	// Remembered, so that a rare needle is not sought again at each hit of a common one.
	hits := slices.Repeat([]int{-1}, len(p.needles))
	return func(from int) int {
		for i, needle := range p.needles {
			if hits[i] >= from {
				continue
			}
			hits[i] = len(text)
			if at := bytes.Index(text[from:], needle); at >= 0 {
				hits[i] = from + at
			}
		}
		return slices.Min(hits)
	}
}

// appendLower lowers ASCII letters only, so that offsets stay the same.
func appendLower(to, text []byte) []byte {
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		to = append(to, c)
	}
	return to
}
