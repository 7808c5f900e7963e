package command

import (
	"slices"
	"strconv"
	"strings"

	"toolchat/tools/template"
)

// argv fills in the line for running. No value becomes part of the script:
// each is an argument of the shell, which the script reads through a variable.
func (l *line) argv(args values) []string {
	if l.direct != nil {
		return l.words(args)
	}
	script, held := l.script(args, false)
	if len(held) == 0 {
		return []string{shell, "-c", script}
	}
	var prelude strings.Builder
	for i := range held {
		prelude.WriteString(variable(i) + "=${" + strconv.Itoa(i+1) + "} ")
	}
	return append([]string{shell, "-c", prelude.String() + "; set --; " + script, shell}, held...)
}

// text fills in the line for a person to read or paste.
func (l *line) text(args values) string {
	if l.direct != nil {
		return Quote(l.words(args)...)
	}
	script, held := l.script(args, true)
	var prelude strings.Builder
	for i, value := range held {
		prelude.WriteString(variable(i) + "=" + template.Quote(value) + "\n")
	}
	return prelude.String() + strings.TrimSuffix(script, "\n")
}

func variable(index int) string { return "_arg" + strconv.Itoa(index+1) }

func (l *line) words(args values) []string {
	words := make([]string, 0, len(l.direct))
	for _, w := range l.direct {
		if s := w.only(); s != nil {
			words = append(words, s.words(args)...)
			continue
		}
		text := ""
		for _, p := range w.pieces {
			if text += p.text; p.slot != nil {
				text += p.slot.words(args)[0]
			}
		}
		words = append(words, text)
	}
	return words
}

// script replaces each slot by variables, whose values it returns. If inline
// is set, it writes the quoted values themselves wherever that is safe.
func (l *line) script(args values, inline bool) (script string, held []string) {
	edits := slices.DeleteFunc(slices.Clone(l.edits), func(e edit) bool { return e.when != nil && !e.when(args.Args) })
	for _, s := range l.slots {
		e := edit{start: s.start, end: s.end, text: s.String()}
		if s.quoting != inComment {
			words := s.words(args)
			for i, word := range words {
				if inline && !s.nested && s.quoting != inText {
					words[i] = s.quoted(word, l.source[:s.start])
				} else {
					words[i], held = s.reference(variable(len(held))), append(held, word)
				}
			}
			e.text = strings.Join(words, " ")
		}
		if s.dollar {
			e.start, e.text = e.start-1, `\$`+e.text
		}
		edits = append(edits, e)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(l.source[done:max(done, e.start)])
		out.WriteString(e.text)
		done = e.end
	}
	return out.String() + l.source[done:], held
}

func (s *slot) reference(name string) string {
	switch s.quoting {
	case unquoted:
		return `"${` + name + `}"`
	case inSingle:
		return `'"${` + name + `}"'`
	}
	return "${" + name + "}"
}

func (s *slot) quoted(value, before string) string {
	switch s.quoting {
	case inSingle:
		return strings.ReplaceAll(value, "'", `'\''`)
	case inDouble:
		// After $name the value would lengthen the name, and ! is history to an interactive shell.
		before = strings.TrimRightFunc(before, func(r rune) bool { return r >= firstMarker || plain(string(r)) })
		if strings.ContainsAny(value, "$`\"\\!") || strings.HasSuffix(before, "$") {
			return `"` + template.Quote(value) + `"`
		}
		return value
	}
	return literal(value, s.alone)
}
