package config

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"toolchat/internal/spell"
)

// explain words a mistake in TOML's syntax for the line that it is on.
func explain(message, line string) (cause, hint string) {
	has := func(part string) bool { return strings.Contains(message, part) }
	stray := has("expected") || has("invalid")
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		return "this line is not UTF-8 text", "save the file as UTF-8"
	case strings.Contains(line, "\r"):
		return "this line holds a lone carriage return", "save the file with LF or CRLF line ends"
	case strings.HasPrefix(line, "```"):
		return "this line is a Markdown fence", "remove it, and the one that closes it"
	case has("escape"):
		return message, `inside "…" a backslash starts an escape; write it twice, or put the text in '…'`
	case has("already"):
		return message, "each name and key may stand once; rename or remove one"
	case stray && strings.ContainsAny(line, "“”„‘’"):
		return "this line has curly quotes", `type straight ones (" or ')`
	case stray && strings.ContainsAny(line, "\u00a0\u202f\u200b\u3000\ufeff"):
		return "this line has an invisible or non-breaking space", "type it again"
	case has("unexpected EOF") && strings.Count(line, `"`)%2+strings.Count(line, "'")%2 == 0:
		return message, "close the bracket or the quote that is open, here or above"
	case has("string") && has("newline"), has("unexpected EOF"):
		return message, "close the quote, or put text of several lines in '''…'''"
	case strings.Count(line, `"`) > 2 && !strings.ContainsAny(line, "[{"), has("to end with a newline") && strings.Count(line, `"`) > 2:
		return message, `to have " inside a value, put the value in '…' or '''…'''`
	}
	return message, `a line is a [table] or key = value, with text in quotes: command = "ls"`
}

// Suggest is a hint for a name that is not one of the known ones.
func Suggest(name string, known []string) string {
	if len(known) == 0 {
		return "none is declared"
	}
	nearest, slip := spell.Nearest(name, known)
	if slip {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(known) > 50 {
		return fmt.Sprintf("the nearest is %q", nearest)
	}
	return fmt.Sprintf("the nearest is %q, of: %s", nearest, strings.Join(known, ", "))
}
