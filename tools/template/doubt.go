package template

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"toolchat/tools"
)

var (
	// goAction is the inside of braces that only a Go template would have: a field, a variable or a quoted text.
	goAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(^|[\\s(|-])[.$]|[\"`]") })
	goBlock  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*(range|if|with|block|define)\b`) })
)

// Doubts describes the double braces in text that pass as they are, yet look like a slip in a placeholder.
func Doubts(text string) (doubts []string) {
	for _, after := range strings.Split(strings.ReplaceAll(text, `\{{`, ""), "{{")[1:] {
		after = strings.TrimLeft(after, "{")
		inside, _, closed := strings.Cut(after, "}}")
		_, _, isPlaceholder := placeholder(after)
		switch word := strings.Trim(inside, " -"); {
		case isPlaceholder, closed && goAction().MatchString(inside):
		case closed && isGoWord(word):
			if !goBlock().MatchString(text) && (word == "end" || word == "else") {
				doubts = append(doubts, fmt.Sprintf("{{%s}} is left as it is, for Go templates; for a parameter, write {{%[1]s:string}}", word))
			}
		default:
			if closed {
				inside += "}}"
			}
			doubts = append(doubts, fmt.Sprintf(`{{%s is left as it is; a placeholder is {{name}}, in ASCII letters, digits, _ and -, and \{{ is literal`, tools.Shorten(inside, 30)))
		}
	}
	return doubts
}
