package pipe

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// A Screen is a terminal that Markdown streams to. Finished blocks scroll away,
// and only the open one is drawn again.
type Screen struct {
	Width, Height int

	out      io.Writer
	renderer *markdown.Renderer
	document *markdown.Document
	printed  int // blocks that are there for good
	open     int // lines after those
}

func (s *Screen) start(out io.Writer) sink {
	s.out = &colorprofile.Writer{Forward: out, Profile: max(colorprofile.Env(os.Environ()), colorprofile.ASCII)}
	s.renderer, s.document = markdown.NewRenderer(show.Style(min(s.Width-1, 120))), &markdown.Document{}
	if os.Getenv("TERM") == "dumb" {
		s.Height = 0 // it cannot move its cursor
	}
	return s
}

func (s *Screen) add(text string) {
	s.document.Append(text)
	s.draw()
}

func (s *Screen) end() {
	s.document.Finish()
	s.draw()
	s.document, s.printed = &markdown.Document{}, 0
}

func (s *Screen) draw() {
	var text string
	if s.open > 0 {
		text = ansi.CursorUp(s.open) + "\r" + ansi.EraseScreenBelow
	}
	var lines, open []string
	for ; s.printed < s.document.Settled(); s.printed++ {
		lines = append(lines, s.document.Block(s.printed, s.renderer)...)
	}
	for i := s.printed; i < s.document.Len(); i++ {
		open = append(open, s.document.Block(i, s.renderer)...)
	}
	open = open[len(open)-min(len(open), max(s.Height-2, 0)):] // what scrolled off could not be erased
	if s.open, lines = len(open), append(lines, open...); len(lines) > 0 {
		text += strings.Join(lines, "\n") + "\n"
	}
	if text != "" {
		_, _ = io.WriteString(s.out, text) // out keeps the error
	}
}
