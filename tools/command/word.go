package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is a shell word with its quotes taken off.
type word struct {
	node    *syntax.Word
	pieces  []piece
	expands bool // only a shell can work it out
}

// A piece is literal text, a slot, or an expansion such as $x or $(…).
type piece struct {
	text      string
	slot      *slot
	expansion syntax.WordPart
	quoted    bool
}

func (l *line) word(node *syntax.Word) word {
	w := word{node: node}
	if node != nil {
		l.addParts(&w, node.Parts, false)
	}
	return w
}

func (l *line) addParts(w *word, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			// bash gives $'…' and $"…" a meaning that dash does not.
			if !quoted && (isPattern(part.Value) || i+1 < len(parts) && strings.HasSuffix(part.Value, "$")) {
				w.expands = true
			}
			l.addText(w, unescape(part.Value, quoted), quoted)
		case *syntax.SglQuoted:
			l.addText(w, part.Value, true)
		case *syntax.DblQuoted:
			l.addParts(w, part.Parts, true)
		default:
			w.pieces, w.expands = append(w.pieces, piece{expansion: part, quoted: quoted}), true
		}
	}
}

// isPattern reports whether unquoted text has a glob character or a ~ that is not escaped.
func isPattern(text string) bool {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '*', '?', '[', '~':
			return true
		}
	}
	return false
}

func (l *line) addText(w *word, text string, quoted bool) {
	for text != "" {
		before, s, after := l.cutSlot(text)
		if last := len(w.pieces) - 1; last >= 0 && w.pieces[last].text != "" {
			w.pieces[last].text += before
		} else if before != "" {
			w.pieces = append(w.pieces, piece{text: before})
		}
		if s != nil {
			w.pieces = append(w.pieces, piece{slot: s, quoted: quoted})
		}
		text = after
	}
}

// cutSlot cuts text at its first marker. The slot is nil if there is none.
func (l *line) cutSlot(text string) (before string, _ *slot, after string) {
	for i, r := range text {
		if r >= firstMarker {
			return text[:i], l.slots[r-firstMarker], text[i+markerSize:]
		}
	}
	return text, nil, ""
}

func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\\n", text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		out = append(out, text[i])
	}
	return string(out)
}

// prefix is the literal text that the word begins with.
func (w word) prefix() string {
	if len(w.pieces) == 0 {
		return ""
	}
	return w.pieces[0].text
}

func (w word) isLiteral() bool { return len(w.pieces) == 0 || len(w.pieces) == 1 && w.prefix() != "" }

func (w word) is(texts ...string) bool { return w.isLiteral() && slices.Contains(texts, w.prefix()) }

func (w word) hasSlot() bool {
	return slices.ContainsFunc(w.pieces, func(p piece) bool { return p.slot != nil })
}

// only returns the slot that is all of the word, or nil.
func (w word) only() *slot {
	if len(w.pieces) != 1 {
		return nil
	}
	return w.pieces[0].slot
}

// holds reports whether the word's literal text contains part.
func (w word) holds(part string) bool {
	return slices.ContainsFunc(w.pieces, func(p piece) bool { return strings.Contains(p.text, part) })
}

// option reads the word as an option, given the letters and --names, with
// spaces between, of those that take a value. It returns which of them it is,
// if any, and whether the value is the next word.
func (w word) option(valued string) (name string, isOption, takesNext bool) {
	text, complete := w.prefix(), w.isLiteral()
	if s := w.only(); s != nil && s.flagged() {
		text = s.param.Flag
	}
	if !strings.HasPrefix(text, "-") || w.is("-") {
		return "", false, false
	}
	if long, _, attached := strings.Cut(text, "="); len(long) > 2 && listed(valued, long) {
		return long, true, complete && !attached
	}
	for i := 1; i < len(text) && text[i] >= 'A'; i++ {
		if listed(valued, text[i:i+1]) {
			return text[i : i+1], true, complete && i == len(text)-1
		}
	}
	return "", true, false
}

func listed(list, name string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == name {
			return name != ""
		}
	}
	return false
}
