package web

import (
	"encoding/json"
	"maps"
	"slices"

	"toolchat/tools"
	"toolchat/tools/template"
)

// A node is one value of a JSON body.
type node struct {
	raw    json.RawMessage
	text   []template.Part
	items  []*node
	fields map[string]*node
}

// newNode reads valid, compact JSON, and adds each string in it to texts.
func newNode(raw json.RawMessage, texts *[]string) *node {
	n := &node{raw: raw}
	switch raw[0] {
	case '"':
		*texts = append(*texts, tools.Text(raw))
		n.text, _ = template.Parse(tools.Text(raw)) // Declare reports its mistakes
	case '[':
		var items []json.RawMessage
		_ = json.Unmarshal(raw, &items)
		for _, item := range items {
			n.items = append(n.items, newNode(item, texts))
		}
	case '{':
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(raw, &fields)
		n.fields = map[string]*node{}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			n.fields[key] = newNode(fields[key], texts)
		}
	}
	return n
}

// fill returns the value, or nil if it needs an argument that is absent.
func (n *node) fill(args tools.Args) json.RawMessage {
	switch {
	case len(n.text) == 1 && n.text[0].Name != "":
		return args[n.text[0].Name]
	case lacks(args, n.text):
		return nil
	case n.text != nil:
		return tools.JSON(template.Fill(n.text, args.String).String())
	case n.items != nil:
		items := []json.RawMessage{}
		for _, item := range n.items {
			if value := item.fill(args); value != nil {
				items = append(items, value)
			}
		}
		return tools.JSON(items)
	case n.fields != nil:
		fields := tools.Args{}
		for key, field := range n.fields {
			if value := field.fill(args); value != nil {
				fields[key] = value
			}
		}
		return fields.JSON()
	}
	return n.raw
}
