package provider

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

type anthropicDecoder struct {
	*draft
	open  map[string]*contentBlock // by index
	order []*contentBlock
}

type contentBlock struct {
	slot
	call      *part
	thinking  *block
	signature []byte
	stray     bool // no block began at its index
}

func (a *anthropicDecoder) event(data gjson.Result) error {
	var kind, index string
	var delta gjson.Result
	for key, value := range data.ForEach {
		switch key.Str {
		case "type":
			kind = value.Str
		case "index":
			index = value.Raw
		case "delta":
			delta = value
		}
	}
	switch kind {
	case "content_block_delta":
		a.delta(index, delta)
	case "content_block_start":
		a.start(index, data.Get("content_block"))
	case "message_start":
		if a.text.Len() > 0 || len(a.calls.parts) > 0 {
			return passing("the reply began again midway")
		}
		a.count(data.Get("message.usage"))
	case "message_delta":
		a.count(data.Get("usage"))
		return a.finish(delta.Get("stop_reason").Str, delta.Get("stop_details.explanation").Str)
	case "message_stop":
		a.stop()
	case "message", "error", "":
		if kind == "error" || isError(data) {
			return serverFault(0, data.Raw)
		}
		if content := data.Get("content"); content.IsArray() {
			for _, block := range content.ForEach {
				a.start("", block)
			}
			a.count(data.Get("usage"))
			return a.finish(cmp.Or(data.Get("stop_reason").Str, "end_turn"), data.Get("stop_details.explanation").Str)
		}
	}
	return nil
}

func (a *anthropicDecoder) start(index string, content gjson.Result) *contentBlock {
	if b := a.open[index]; b != nil && b.call != nil && len(b.call.arguments) == 0 && index != "" && b.call.id == content.Get("id").Str {
		return b // the same start again
	}
	b := &contentBlock{}
	a.open[index], a.order = b, append(a.order, b)
	a.size += itemCost
	switch content.Get("type").Str {
	case "text":
		a.write(b, content.Get("text").Str)
	case "tool_use":
		b.Call, b.call = true, a.calls.begin(string(tools.JSON(len(a.order))))
		b.call.name = content.Get("name").Str
		f := fragment{id: content.Get("id").Str}
		if input := content.Get("input"); present(input) {
			f.arguments = argumentText(input)
		}
		a.calls.extend(b.call, f)
	case "thinking", "redacted_thinking":
		b.thinking = &block{fields: object{}}
		a.think(b.thinking.add(content))
		a.size += len(content.Get("data").Raw) + len(content.Get("signature").Raw)
	}
	return b
}

func (a *anthropicDecoder) write(b *contentBlock, text string) {
	b.Text += len(text)
	a.tags.write(text)
}

func (a *anthropicDecoder) delta(index string, delta gjson.Result) {
	b := a.open[index]
	if b == nil {
		b = a.start(index, gjson.Result{})
		b.stray = true
	}
	for key, value := range delta.ForEach {
		switch {
		case key.Str == "text":
			a.write(b, value.Str)
		case key.Str == "partial_json" && b.call != nil:
			a.calls.extend(b.call, fragment{arguments: argumentText(value)})
		case key.Str == "partial_json" && b.stray && len(a.calls.parts) > 0:
			a.calls.extend(a.calls.parts[len(a.calls.parts)-1], fragment{arguments: argumentText(value)})
		case key.Str == "thinking":
			a.think(value.Str)
			if b.thinking != nil {
				b.thinking.textKey = "thinking"
				b.thinking.text.WriteString(value.Str)
			}
		case key.Str == "signature":
			b.signature = append(b.signature, value.Str...)
			a.size += len(value.Str)
		}
	}
}

func (a *anthropicDecoder) state() json.RawMessage {
	var l layout
	for _, b := range a.order {
		if b.thinking != nil {
			fields := b.thinking.object()
			if len(b.signature) > 0 {
				fields["signature"] = tools.JSON(string(b.signature))
			}
			b.Reasoning = tools.JSON(fields)
		}
		l = append(l, b.slot)
	}
	return l.state()
}
