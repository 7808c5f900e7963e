package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"toolchat/tools"
)

// A Cache keeps a conversation's encoded messages, so that a request costs only
// what is new in it. Its zero value is empty.
type Cache struct {
	mu      sync.Mutex
	dialect dialect

	messages []*tools.Message
	turns    []turnEnd
	items    []byte // each with a comma in front

	declared []tools.Declaration
	tools    json.RawMessage

	stale  atomic.Pointer[tools.Message] // for the dialect
	warned atomic.Bool                   // of a prompt that the server cut short
}

// A turnEnd says where a turn ends in a Cache's messages and items.
type turnEnd struct {
	message, item int
	role          tools.Role
}

// body encodes a request. The history comes last, so that each body begins like the one before.
func (c *Cache) body(d dialect, model string, r *Request, extra object) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dialect != d {
		c.dialect, c.messages, c.turns, c.declared, c.tools = d, nil, nil, nil, nil
	}
	if len(r.Schema) > 0 && !json.Valid(r.Schema) {
		return nil, errors.New("the schema for the answer is not valid JSON")
	}
	if err := c.updateTools(r.Tools); err != nil {
		return nil, err
	}
	c.updateHistory(r.Messages)

	fields := d.wire.fields(r, d)
	fields["model"], fields["stream"] = tools.JSON(model), json.RawMessage("true")
	if len(r.Tools) > 0 {
		fields["tools"] = c.tools
	}
	fields.merge(extra)
	if string(fields["stream"]) != "true" {
		delete(fields, "stream_options")
	}
	if fields["tools"] == nil { // these are rejected on their own
		delete(fields, "tool_choice")
		delete(fields, "parallel_tool_calls")
	}
	delete(fields, d.wire.history)

	head := append(make([]byte, 0, len(c.tools)+len(r.System)+512), '{')
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		head = append(append(head, tools.JSON(key)...), ':')
		head = append(append(head, fields[key]...), ',')
	}
	head = append(head, `"`+d.wire.history+`":[`...)
	items := c.items
	if d.wire.system != nil && !blank(r.System) {
		head = append(head, d.wire.system(r.System)...)
	} else {
		items = bytes.TrimPrefix(items, []byte(","))
	}
	return bytes.Join([][]byte{head, items, []byte("]}")}, nil), nil
}

func (c *Cache) updateTools(declared []tools.Declaration) error {
	if slices.EqualFunc(c.declared, declared, func(a, b tools.Declaration) bool {
		return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Schema, b.Schema)
	}) {
		return nil
	}
	encoded := make([]json.RawMessage, len(declared))
	for i, d := range declared {
		var err error
		if encoded[i], err = c.dialect.wire.tool(d); err != nil {
			return err
		}
	}
	c.declared, c.tools = slices.Clone(declared), tools.JSON(encoded)
	return nil
}

func (c *Cache) updateHistory(messages []*tools.Message) {
	stale := slices.Index(messages, c.dialect.stale)
	if stale != slices.Index(c.messages, c.dialect.stale) {
		c.messages = nil
	}
	same := 0
	for same < min(len(messages), len(c.messages)) && messages[same] == c.messages[same] {
		same++
	}
	c.messages = append(c.messages[:same], messages[same:]...)
	// A turn stands only if the message that ended it does: another might have joined it.
	for len(c.turns) > 0 && c.turns[len(c.turns)-1].message >= same {
		c.turns = c.turns[:len(c.turns)-1]
	}
	var end turnEnd
	if len(c.turns) > 0 {
		end = c.turns[len(c.turns)-1]
	}
	c.items = c.items[:end.item]
	for end.message < len(messages) {
		d := c.dialect
		if end.message <= stale {
			d.quirks |= noState
		}
		items, taken, role := d.encodeTurn(messages[end.message:], end.role)
		for _, item := range items {
			c.items = append(append(c.items, ','), item...)
		}
		end = turnEnd{end.message + taken, len(c.items), role}
		c.turns = append(c.turns, end)
	}
}
