package sqlite

import (
	"slices"
	"strings"

	"toolchat/tools"
)

// SQLite reads text as a number only when it is compared with a numeric column. Against
// anything computed, text is greater than every number. So a parameter that has no
// type gets one from what it is compared with.

// A comparison sets a parameter against other SQL.
type comparison struct {
	variable word
	ordered  bool       // it asks for more than equality
	other    tools.Type // empty if the SQL does not show it, as for a column
}

var (
	equalities      = strings.Fields("= == != <> IS")
	orderings       = strings.Fields("< <= > >= BETWEEN")
	separators      = strings.Fields(", ; AND OR NOT AS SELECT DISTINCT SET WHERE HAVING ON WHEN THEN ELSE FROM JOIN GROUP ORDER BY LIMIT UNION RETURNING")
	numberFunctions = strings.Fields("COUNT SUM AVG TOTAL LENGTH ABS ROUND CEIL FLOOR INSTR JULIANDAY UNIXEPOCH JSON_ARRAY_LENGTH")
	textFunctions   = strings.Fields("STRFTIME DATE TIME DATETIME SUBSTR SUBSTRING LOWER UPPER TRIM LTRIM RTRIM REPLACE PRINTF FORMAT HEX CONCAT GROUP_CONCAT")
	// passFunctions give back one of their arguments.
	passFunctions = strings.Fields("COALESCE IFNULL NULLIF MIN MAX")
)

// infer is the type of p: its own, or the one that its use shows. It may be empty.
func (s *script) infer(p tools.Param) tools.Type {
	switch {
	case p.Type != "" || p.Enum != nil || p.Default != nil || p.Min != nil || p.Max != nil || p.Pattern+p.Format != "":
		return p.Type // these describe text, unless the type says otherwise
	case slices.ContainsFunc(s.comparisons(p.Name), func(c comparison) bool { return c.other == tools.TypeNumber }):
		return tools.TypeNumber
	case slices.ContainsFunc(list().FindAllStringSubmatch(s.text, -1), func(match []string) bool { return match[1][1:] == p.Name }):
		return tools.TypeArray
	}
	return ""
}

// noteUntyped keeps, in the order of the text, the comparisons of parameters with no type against what is not known to be text.
func (s *script) noteUntyped(params []tools.Param) {
	var found []comparison
	for _, p := range params {
		if p.Type == "" {
			found = append(found, s.comparisons(p.Name)...)
		}
	}
	slices.SortFunc(found, func(a, b comparison) int { return a.variable.at - b.variable.at })
	s.untyped = slices.DeleteFunc(found, func(c comparison) bool { return c.other == tools.TypeString })
}

// comparisons lists those of the parameter with this name.
func (s *script) comparisons(name string) (found []comparison) {
	for i, w := range s.words {
		if !w.variable() || w.text[1:] != name {
			continue
		}
		at := i - 1
		if s.upper(at) == "AND" {
			if at -= len(s.operand(at, -1)) + 1; s.upper(at) != "BETWEEN" {
				at = i
			}
		}
		step := -1
		if !compares(s.upper(at)) {
			at, step = i+1, 1
		}
		if operator := s.upper(at); compares(operator) {
			if s.upper(at+step) == "NOT" {
				at += step
			}
			found = append(found, comparison{w, slices.Contains(orderings, operator), s.typeOf(s.operand(at, step), true)})
		}
	}
	return found
}

func compares(word string) bool {
	return slices.Contains(equalities, word) || slices.Contains(orderings, word)
}

func (s *script) upper(at int) string {
	if at < 0 || at >= len(s.words) {
		return ";"
	}
	return strings.ToUpper(s.words[at].text)
}

// operand returns the expression that comes before a word, or after it if step is 1.
func (s *script) operand(at, step int) (words []string) {
	for depth := 0; ; {
		at += step
		w := s.upper(at)
		if depth += nesting(w) * step; depth < 0 || w == ";" || depth == 0 && (compares(w) || slices.Contains(separators, w)) {
			break
		}
		words = append(words, w)
	}
	if step < 0 {
		slices.Reverse(words)
	}
	return words
}

func nesting(word string) int { return strings.Count(word[:1], "(") - strings.Count(word[:1], ")") }

// typeOf is the type that an expression shows, if any. With aliases, it looks through a name given by AS.
func (s *script) typeOf(words []string, aliases bool) tools.Type {
	depth := 0
	for _, w := range words {
		if depth += nesting(w); depth == 0 && w == "||" {
			return tools.TypeString
		} else if depth == 0 && len(w) == 1 && strings.ContainsAny(w, "+-*/%") {
			return tools.TypeNumber
		}
	}
	for i, w := range words {
		called := i+1 < len(words) && words[i+1] == "("
		switch {
		case called && slices.Contains(numberFunctions, w), w[0] >= '0' && w[0] <= '9':
			return tools.TypeNumber
		case called && slices.Contains(textFunctions, w), w[0] == '\'':
			return tools.TypeString
		case called && w != "(" && !slices.Contains(passFunctions, w), w == "FROM", strings.HasPrefix(w, "->"):
			return ""
		}
		for at := 0; aliases && len(words) == 1 && at < len(s.words); at++ {
			if s.upper(at) == "AS" && s.upper(at+1) == w {
				return s.typeOf(s.operand(at, -1), false)
			}
		}
	}
	return ""
}

// plainNumber is text that means nothing else, unlike 007 or a card's number.
var plainNumber = lazy(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)

// adapted returns the script for one call's arguments. Where an untyped one is a number, and
// the SQL does not show what it meets, it is spelled so that text and numbers both compare as meant.
func (s *script) adapted(args tools.Args) *script {
	text := s.text
	for _, c := range slices.Backward(s.untyped) {
		if v := c.variable; plainNumber().MatchString(args.String(v.text[1:])) {
			spelled := "CAST(" + v.text + " AS TEXT)" // which makes a computed number text too
			if c.ordered {
				spelled = "(" + v.text + " + 0)" // which a text column makes text again
			}
			text = text[:v.at] + spelled + text[v.at+len(v.text):]
		}
	}
	if text == s.text {
		return s
	}
	return split(text).withoutTransaction()
}
