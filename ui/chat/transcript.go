package chat

import (
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// The transcript is the conversation pane: what was said, and what toolchat has to say.
type transcript struct {
	scroller
	reply, reasoning *document // still streaming
	answer           string    // the last thing that the model said
}

// A document is Markdown from the model.
type document struct {
	markdown.Document
	whole string // of a resumed message, until it first comes into sight
	dim   bool
}

// The first block is the blank line before it.
func (d *document) blocks() int {
	if d.whole != "" {
		d.Append(d.whole)
		d.Finish()
		d.whole = ""
	}
	return d.Len() + 1
}

func (d *document) lines(block int, t *theme, width int) []string {
	if block == 0 {
		return []string{""}
	}
	lines := d.Block(block-1, t.renderer(width, d.dim))
	if !d.dim {
		return lines
	}
	dimmed := make([]string, len(lines))
	for i, line := range lines {
		dimmed[i] = t.paint(muted, "┊ "+line)
	}
	return dimmed
}

func (t *transcript) add(it item) { t.items = append(t.items, it) }

// stream adds a piece to the reply, or to the reasoning before it.
func (t *transcript) stream(piece string, dim bool) {
	open := &t.reply
	if dim {
		open = &t.reasoning
	}
	if *open == nil {
		if strings.TrimSpace(piece) == "" {
			return
		}
		*open = &document{dim: dim}
		t.add(*open)
	}
	(*open).Append(piece)
}

// settle ends what is streaming.
func (t *transcript) settle() {
	for _, d := range []*document{t.reply, t.reasoning} {
		if d != nil {
			d.Finish()
		}
	}
	t.reply, t.reasoning = nil, nil
}

// void takes back what is streaming.
func (t *transcript) void() {
	for _, d := range []*document{t.reply, t.reasoning} {
		if d != nil {
			t.items = slices.DeleteFunc(t.items, func(it item) bool { return it == item(d) })
		}
	}
	t.reply, t.reasoning = nil, nil
}

func (t *transcript) message(message *tools.Message) {
	switch {
	case message.Note:
		t.add(&text{words: head(message.Content, 40), label: "│ ", marker: muted, gap: true})
	case message.Role == tools.RoleUser:
		t.add(&text{words: head(spoken(message), 20), ink: strong, label: "you  ", marker: accent, gap: true})
	default:
		if t.reasoning == nil && strings.TrimSpace(message.Reasoning) != "" {
			t.void() // it may have streamed as part of the reply
			t.add(&document{whole: message.Reasoning, dim: true})
		}
		if strings.TrimSpace(message.Content) != "" {
			if t.answer = message.Content; t.reply == nil {
				t.add(&document{whole: message.Content})
			}
		}
		t.settle()
	}
}

// spoken is a user's message with its attachments by name only.
func spoken(message *tools.Message) string {
	var words strings.Builder
	rest := message.Content
	for {
		before, file, _ := strings.Cut(rest, "<file name=")
		name, file, _ := strings.Cut(file, ">\n")
		_, after, attached := strings.Cut(file, "\n</file>")
		if !attached {
			break
		}
		words.WriteString(strings.TrimRight(before, "\n") + "\n+ " + strings.Trim(name, `"`))
		rest = after
	}
	if words.WriteString(rest); len(message.Images) > 0 {
		words.WriteString("\n+ " + show.Count(len(message.Images), "image"))
	}
	return strings.TrimLeft(words.String(), "\n")
}

func (t *transcript) notice(with ink, words string) {
	label := map[ink]string{bad: "✗ ", warn: "! ", muted: "· "}[with]
	t.add(&text{words: head(words, 40), ink: with, label: label, marker: with, gap: true})
}
