package provider

import (
	"encoding/json"
	"slices"

	"toolchat/tools"
)

// A layout is the state of a reply that came as a list of items. Reasoning must
// go back untouched and in its place among the others, which the message holds itself.
type layout []slot

// A slot is one item: reasoning, a call, or so many bytes of the text.
type slot struct {
	Reasoning json.RawMessage `json:"reasoning,omitempty"`
	Call      bool            `json:"call,omitempty"`
	Text      int             `json:"text,omitempty"`
	Phase     string          `json:"phase,omitempty"` // of text, in the Responses API
}

// state returns nil if the message says it all.
func (l layout) state() json.RawMessage {
	if !slices.ContainsFunc(l, func(s slot) bool { return s.Reasoning != nil || s.Phase != "" }) {
		return nil
	}
	return tools.JSON(l)
}

// weave returns the items of a step in their first order.
func (s step) weave(text func(text, phase string) json.RawMessage, call func(exchange) json.RawMessage) (items []json.RawMessage) {
	var l layout
	if s.state != nil && json.Unmarshal(s.state, &l) != nil {
		l = nil
	}
	total := 0
	for _, slot := range l {
		total += max(0, slot.Text)
	}
	if total == 0 {
		at := slices.IndexFunc(append(l, slot{}), func(s slot) bool { return s.Reasoning == nil })
		l = slices.Insert(l, at, slot{Text: 1})
	}
	rest, calls := s.text, s.calls
	for _, slot := range l {
		switch {
		case slot.Reasoning != nil:
			items = append(items, slot.Reasoning)
		case slot.Call && len(calls) > 0:
			items, calls = append(items, call(calls[0])), calls[1:]
		case slot.Text > 0:
			size := len(rest) // if the text has changed since, it goes in one piece
			if total == len(s.text) {
				size = min(size, slot.Text)
			}
			if !blank(rest[:size]) {
				items = append(items, text(rest[:size], slot.Phase))
			}
			rest = rest[size:]
		}
	}
	for _, c := range calls {
		items = append(items, call(c))
	}
	return items
}
