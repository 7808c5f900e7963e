package command

import (
	"strings"
	"unicode"

	"toolchat/tools/template"
)

// Quote writes words so that a POSIX shell reads them back as they are.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// As a command, a=b would be an assignment.
		if quoted[i] = word; word == "" || !plain(word) || i == 0 && word[0] != '-' && strings.Contains(word, "=") {
			quoted[i] = template.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// plain reports whether no character of text means anything to a shell.
func plain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=%@:,./", r)
	})
}
