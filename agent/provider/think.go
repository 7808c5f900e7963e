package provider

import (
	"strings"

	"toolchat/tools"
)

// A thinkFilter turns a <think> element at the start of an answer into reasoning.
// Tags may be split anywhere.
type thinkFilter struct {
	draft   *draft
	held    string // may yet turn out to be a tag
	closing string // the tag that ends the element, while inside it
	closed  bool   // the element is over, and the answer has not begun
	passing bool   // the answer has begun
}

const space = " \t\r\n"

func (t *thinkFilter) write(text string) {
	if t.passing {
		t.draft.say(text)
		return
	}
	text, t.held = t.held+text, ""
	switch {
	case t.closing != "":
		t.inside(text)
	case t.closed:
		text = strings.TrimLeft(text, space)
		t.passing = text != ""
		t.draft.say(text)
	default:
		t.opening(text)
	}
}

func (t *thinkFilter) opening(text string) {
	const longestWait = 256
	start := strings.TrimLeft(text, space)
	for _, tag := range []string{"<think>", "<thinking>", "<thought>"} {
		if rest, found := strings.CutPrefix(start, tag); found {
			t.closing = "</" + tag[1:]
			t.inside(rest)
			return
		}
		if strings.HasPrefix(tag, start) && len(text) < longestWait {
			t.held = text
			return
		}
	}
	t.passing = true
	t.draft.say(text)
}

func (t *thinkFilter) inside(text string) {
	thought, rest, found := strings.Cut(text, t.closing)
	if at := strings.LastIndexByte(text, '<'); !found && at >= 0 && strings.HasPrefix(t.closing, text[at:]) {
		thought, t.held = text[:at], text[at:]
	}
	if t.draft.reasoning.Len() == 0 {
		thought = strings.TrimLeft(thought, space)
	}
	t.draft.think(thought)
	if found {
		t.closing, t.closed = "", true
		t.write(rest)
	}
}

// splitThought moves reasoning out of an answer whose opening tag was in the prompt, as some
// chat templates have it. Only a closing tag on a line of its own, outside code, counts.
func splitThought(m *tools.Message) {
	thought, answer, found := strings.Cut(m.Content, "\n</think>\n")
	answer = strings.TrimLeft(answer, space)
	quoted := strings.Contains(thought, "<think>") || strings.Count(thought, "```")%2 == 1
	if found && !quoted && m.Reasoning == "" && (answer != "" || len(m.Calls) > 0) {
		m.Reasoning, m.Content = strings.TrimSpace(thought), answer
	}
}

// flush gives up waiting for the rest of a tag.
func (t *thinkFilter) flush() {
	if t.closing != "" {
		t.draft.think(t.held)
	} else {
		t.draft.say(t.held)
	}
	t.held = ""
}
