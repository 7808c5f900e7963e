package sqlite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A script is SQL text, taken apart just enough to run it. What a statement may
// do is for the engine to decide, never for this.
type script struct {
	text       string
	statements []statement
	words      []word
	untyped    []comparison
}

// A word is a token that is no comment, at its offset in the text.
type word struct {
	text string
	at   int
}

func (w word) variable() bool { return strings.ContainsAny(w.text[:1], ":@$?") }

type statement struct {
	verb string // the first word, in upper case
	text string // without its semicolon
}

var (
	// token matches a comment, a quoted text or name, a word or variable, or an operator.
	token = lazy(`--[^\n]*|(?s:/\*.*?(?:\*/|$))|'[^']*'?|"[^"]*"?|` + "`[^`]*`?" + `|\[[^\]]*\]?|[:@?]?[\w$[:^ascii:]]+|\|\||->>?|[<>!=]=|<>|\S`)
	named = lazy(`^[:@$]\pL`)
	list  = lazy(`(?i)\bIN\s*\(\s*([:@$]\w+)\s*\)`)
	// placeholder is the spelling of commands and URLs.
	placeholder = lazy(`\{\{\s*(\w+)(?::\w+)?\s*\}\}`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func split(text string) *script {
	s := &script{text: text}
	var tokens []string // of the open statement
	var start, end int
	finish := func() {
		if len(tokens) > 0 {
			s.statements = append(s.statements, statement{strings.ToUpper(tokens[0]), text[start:end]})
		}
		tokens = tokens[:0]
	}
	for _, at := range token().FindAllStringIndex(text, -1) {
		w := word{text[at[0]:at[1]], at[0]}
		if strings.HasPrefix(w.text, "--") || strings.HasPrefix(w.text, "/*") {
			continue
		}
		if s.words = append(s.words, w); w.text == ";" && !insideTrigger(tokens) {
			finish()
			continue
		}
		if len(tokens) == 0 {
			start = at[0]
		}
		tokens, end = append(tokens, w.text), at[1]
	}
	finish()
	return s
}

// withoutTransaction drops BEGIN and COMMIT, since a call is one transaction already.
func (s *script) withoutTransaction() *script {
	s.statements = slices.DeleteFunc(s.statements, func(st statement) bool {
		return st.verb == "BEGIN" || st.verb == "COMMIT" || st.verb == "END"
	})
	return s
}

// insideTrigger reports whether a statement is a trigger whose "; END" is yet to come.
func insideTrigger(tokens []string) bool {
	is := func(i int, word string) bool { return i < len(tokens) && strings.EqualFold(tokens[i], word) }
	last := len(tokens) - 1
	return is(0, "CREATE") && (is(1, "TRIGGER") || is(2, "TRIGGER")) && (!is(last-1, ";") || !is(last, "END"))
}

// variables lists them as written, such as ":id" or "?".
func (s *script) variables() (found []string) {
	for _, w := range s.words {
		if w.variable() {
			found = append(found, w.text)
		}
	}
	return found
}

// names lists the parameters, each once, in the order they appear.
func (s *script) names() (names []string) {
	for _, variable := range s.variables() {
		if !slices.Contains(names, variable[1:]) {
			names = append(names, variable[1:])
		}
	}
	return names
}

func (s *script) has(verb string) bool {
	return slices.ContainsFunc(s.statements, func(st statement) bool { return st.verb == verb })
}
