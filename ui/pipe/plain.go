package pipe

import (
	"io"
	"strings"

	"toolchat/ui/markdown"
)

// plain writes text as it comes.
type plain struct {
	out  io.Writer
	held string // from an escape to the end of its line, so that the sequence is dropped whole
	open bool   // the last line has no end yet
}

func (p *plain) add(text string) {
	const longestEscape = 4096
	text, p.held = p.held+text, ""
	last := strings.LastIndexByte(text, '\n') + 1
	if at := strings.IndexByte(text[last:], '\x1b'); at >= 0 && len(text)-last-at < longestEscape {
		text, p.held = text[:last+at], text[last+at:]
	}
	p.write(text)
}

func (p *plain) write(text string) {
	if text = markdown.Sanitize(text); text != "" {
		_, _ = io.WriteString(p.out, text) // out keeps the error
		p.open = !strings.HasSuffix(text, "\n")
	}
}

func (p *plain) end() {
	p.write(p.held)
	if p.held = ""; p.open {
		p.write("\n")
	}
}
