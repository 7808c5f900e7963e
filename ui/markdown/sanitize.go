package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSequence bounds the search for the end of a string sequence such as OSC.
const maxSequence = 4096

// Sanitize makes any text safe to draw. Escape sequences are dropped whole, as
// are bidirectional marks and all controls but \n and \t. Invalid UTF-8 becomes
// U+FFFD. A sequence that does not end on its line loses only its introducer.
func Sanitize(s string) string {
	n := cleanPrefix(s)
	if n == len(s) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for {
		b.WriteString(s[:n])
		if s = s[n:]; s == "" {
			return b.String()
		}
		r, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		switch r {
		case utf8.RuneError:
			b.WriteRune(r)
		case '\u2028', '\u2029':
			b.WriteByte(' ')
		case '\x1b':
			s = skipEscape(s)
		case '\u009b':
			s = skipToFinal(s, '?')
		case '\u0090', '\u0098', '\u009d', '\u009e', '\u009f':
			s = skipString(s)
		}
		n = cleanPrefix(s)
	}
}

// cleanPrefix counts the leading bytes of s that are safe to draw.
func cleanPrefix(s string) int {
	for i, r := range s {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t':
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd"),
			r < '\u00a0', r == '\u2028', r == '\u2029', unicode.Is(unicode.Bidi_Control, r):
			return i
		}
	}
	return len(s)
}

// skipEscape skips the rest of a sequence that began with ESC.
func skipEscape(s string) string {
	if s == "" {
		return s
	}
	switch s[0] {
	case '[':
		return skipToFinal(s[1:], '?')
	case ']', 'P', 'X', '^', '_':
		return skipString(s[1:])
	}
	return skipToFinal(s, '/')
}

// skipToFinal skips parameter bytes, which go up to last, and one final byte.
func skipToFinal(s string, last byte) string {
	i := 0
	for i < len(s) && s[i] >= ' ' && s[i] <= last {
		i++
	}
	if i < len(s) && s[i] > last && s[i] <= '~' {
		return s[i+1:]
	}
	return s
}

// skipString skips a string sequence's payload, if it has a terminator. Giving
// up at the next control keeps a run of introducers linear.
func skipString(s string) string {
	if i := strings.IndexFunc(s[:min(len(s), maxSequence)], unicode.IsControl); i >= 0 {
		for _, end := range [...]string{"\a", "\x1b\\", "\u009c"} {
			if rest, ok := strings.CutPrefix(s[i:], end); ok {
				return rest
			}
		}
	}
	return s
}

// Reveal makes text safe to draw while dropping nothing, for approvals. Controls
// other than \n and \t, bidirectional marks, invisible characters and invalid
// bytes are spelled out as escapes such as \x1b and \u202e.
func Reveal(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t', size > 1 && visible(r):
			b.WriteString(s[:size])
		case size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
		s = s[size:]
	}
	return b.String()
}

// visible reports whether r leaves a mark that can't be taken for a space.
func visible(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.IsPrint(r) && r != brailleBlank &&
		!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
