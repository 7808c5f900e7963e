package markdown

import (
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// emphasis departs from CommonMark where models mean something else: __init__ is a name,
// and in scripts without spaces a star beside punctuation still counts.
type emphasis struct{ parser.InlineParser }

var dunder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^__[a-z_]{1,40}__`) })

func (e emphasis) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	node := e.InlineParser.Parse(parent, block, context)
	mark, ok := node.(*parser.Delimiter)
	if !ok {
		return node
	}
	if after, size := utf8.DecodeRune(line[mark.Length:]); mark.Char == '*' && size > 0 {
		mark.CanOpen = mark.CanOpen || unspaced(before) && !unicode.IsSpace(after)
		mark.CanClose = mark.CanClose || unspaced(after) && !unicode.IsSpace(before)
	} else if dunder().Match(line) {
		mark.CanOpen = false
	}
	return mark
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
