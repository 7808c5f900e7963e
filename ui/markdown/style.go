package markdown

import (
	glamour "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2"
)

// Style says how a Renderer draws.
type Style struct {
	Width int  // in cells
	Dark  bool // the terminal's background is dark
	Plain bool // no escape sequences: Markdown's own signs stand in for them
}

// palette holds colours from the 256 that nearly every terminal has. Body text
// has none, and nothing has a background.
type palette struct {
	name                                      string
	accent, muted, code, link                 string
	keyword, function, text, number, negative string
}

var (
	dark = palette{
		name: "toolchat-dark", accent: "111", muted: "245", code: "216", link: "74",
		keyword: "176", function: "111", text: "114", number: "216", negative: "210",
	}
	light = palette{
		name: "toolchat-light", accent: "25", muted: "242", code: "130", link: "25",
		keyword: "90", function: "25", text: "28", number: "130", negative: "160",
	}
)

// token returns the colour of a piece of code, or none.
func (p *palette) token(t chroma.TokenType) string {
	switch {
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameDecorator,
		t == chroma.KeywordConstant, t.InSubCategory(chroma.LiteralNumber):
		return p.number
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.CommentPreproc:
		return p.keyword
	case t == chroma.NameFunction, t == chroma.NameBuiltin, t == chroma.NameTag,
		t == chroma.NameAttribute, t == chroma.GenericSubheading:
		return p.function
	case t.InSubCategory(chroma.LiteralString), t == chroma.GenericInserted:
		return p.text
	case t.InCategory(chroma.Comment), t == chroma.GenericPrompt:
		return p.muted
	case t == chroma.GenericDeleted:
		return p.negative
	}
	return ""
}

// heading returns the look of a heading of the given level.
func (p *palette) heading(level int) glamour.StylePrimitive {
	look := glamour.StylePrimitive{Bold: new(true), Underline: new(level == 1), Italic: new(level > 4)}
	if level <= 3 {
		look.Color = &p.accent
	}
	if level == 3 {
		look.Bold = nil
	}
	return look
}
