package markdown

import (
	"html"
	"regexp"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// inlineParser knows no HTML, so that Vec<String> and tags stay text.
var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(emphasis{parser.NewEmphasisParser()}, 4),
			util.Prioritized(extension.NewStrikethroughParser(), 5),
			util.Prioritized(extension.NewLinkifyParser(), 6),
		))
})

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[[:punct:]]|&#?[[:alnum:]]{1,32};`)
})

// inline styles emphasis, code and links in source, on top of look. A table's
// cell has no other way to break a line than <br>.
func (r *Renderer) inline(source string, look glamour.StylePrimitive, cell bool) string {
	source = strings.Trim(source, " ")
	if !strings.ContainsAny(source, "*_`[<~&\\:") {
		return r.paint(source, look)
	}
	w := inlineWriter{r: r, source: []byte(source), cell: cell}
	w.children(inlineParser().Parse(text.NewReader(w.source)), look)
	return w.out.String()
}

type inlineWriter struct {
	r      *Renderer
	source []byte
	cell   bool
	out    strings.Builder
}

func (w *inlineWriter) write(s string, look glamour.StylePrimitive) {
	w.out.WriteString(w.r.paint(s, look))
}

func (w *inlineWriter) children(parent ast.Node, look glamour.StylePrimitive) {
	var run []byte // the parser splits text at any sign that might have been markup
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		t, ok := n.(*ast.Text)
		if !ok {
			w.node(n, look)
			continue
		}
		run = append(run, t.Value(w.source)...)
		if t.HardLineBreak() && t.Segment.IsEmpty() && (t.Segment.Start == 0 || w.source[t.Segment.Start-1] == '\n') {
			run = append(run, '\\') // alone on a line, it is text
		}
		if t.SoftLineBreak() || t.HardLineBreak() {
			run = append(run, '\n')
		}
		if _, more := n.NextSibling().(*ast.Text); !more {
			s := string(run)
			if w.cell {
				s = strings.ReplaceAll(s, "<br>", "\n")
			}
			w.write(unescape(s), look)
			run = run[:0]
		}
	}
}

func (w *inlineWriter) node(n ast.Node, look glamour.StylePrimitive) {
	switch n := n.(type) {
	case *ast.Emphasis:
		if n.Level > 1 {
			look.Bold = new(true)
		} else {
			look.Italic = new(true)
		}
		w.marked(strings.Repeat("*", n.Level), func() { w.children(n, look) })
	case *extast.Strikethrough:
		look.CrossedOut = new(true)
		w.marked("~~", func() { w.children(n, look) })
	case *ast.CodeSpan:
		look.Color = &w.r.colors.code
		if code := strings.Trim(w.literal(n), "\n"); strings.TrimSpace(code) == "" {
			w.write("`"+code+"`", look) // colour can't show a blank
		} else {
			w.marked("`", func() { w.write(code, look) })
		}
	case *ast.AutoLink:
		w.write(string(n.Label(w.source)), w.linked(look))
	case *ast.Link:
		w.link(n, n.Destination, n.Title, look)
	case *ast.Image:
		w.out.WriteString(w.r.muted("Image:") + " ")
		w.link(n, n.Destination, n.Title, look)
	default:
		w.children(n, look)
	}
}

// marked puts sign around what body writes, if there are no styles to set it off.
func (w *inlineWriter) marked(sign string, body func()) {
	if !w.r.style.Plain {
		sign = ""
	}
	w.out.WriteString(sign)
	body()
	w.out.WriteString(sign)
}

// link shows the target beside the label, so that a label can't disguise it.
func (w *inlineWriter) link(n ast.Node, destination, title []byte, look glamour.StylePrimitive) {
	target := unescape(string(destination))
	if len(title) > 0 {
		target += ` "` + unescape(string(title)) + `"`
	}
	w.children(n, w.linked(look))
	if target == "" && n.HasChildren() || n.ChildCount() == 1 && target == w.literal(n) {
		return
	}
	if n.HasChildren() {
		w.out.WriteByte(' ')
	}
	w.out.WriteString(w.r.muted("(" + target + ")"))
}

func (w *inlineWriter) linked(look glamour.StylePrimitive) glamour.StylePrimitive {
	look.Color, look.Underline = &w.r.colors.link, new(true)
	return look
}

// literal returns the text directly under n, as written.
func (w *inlineWriter) literal(n ast.Node) string {
	var b strings.Builder
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		if t, ok := c.(*ast.Text); ok {
			b.Write(t.Value(w.source))
		}
	}
	return b.String()
}

// unescape resolves backslashes and entities. An entity that stands for a
// control or an invisible character stays as written.
func unescape(s string) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	return escapes().ReplaceAllStringFunc(s, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		char := html.UnescapeString(escape)
		whole := char == ";" || !strings.HasSuffix(char, ";")
		if char == "\u00a0" || whole && Reveal(char) == char && strings.TrimSpace(char) != "" {
			return char
		}
		return escape
	})
}
