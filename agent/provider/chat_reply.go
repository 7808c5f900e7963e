package provider

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

type chatDecoder struct {
	*draft
	echoReasoning   bool // it came as reasoning_content, the one name that servers take back
	hasDeltas       bool
	details, blocks blockList
	extra           string
}

func (c *chatDecoder) event(data gjson.Result) error {
	var choice gjson.Result
	failed := false
	for key, value := range data.ForEach {
		switch key.Str {
		case "choices":
			for _, first := range value.ForEach {
				choice = first
				break
			}
		case "usage":
			c.count(value)
		case "x_groq":
			c.count(value.Get("usage"))
			if problem := value.Get("error"); present(problem) {
				return serverFault(0, problem.Raw)
			}
		case "system_fingerprint":
			c.ollama = value.Str == "fp_ollama"
		case "error", "detail":
			failed = failed || isProblem(value)
		case "object", "type":
			failed = failed || value.Str == "error"
		}
	}
	if failed {
		return serverFault(0, data.Raw)
	}
	return c.choice(choice, data)
}

// isError reports whether a body is an error, whatever its status was.
func isError(body gjson.Result) bool {
	return isProblem(body.Get("error")) || isProblem(body.Get("detail"))
}

// isProblem reports whether an error field says anything. Some servers always send one, with its members empty.
func isProblem(value gjson.Result) bool {
	if !value.IsObject() {
		return present(value)
	}
	for _, member := range value.ForEach {
		if present(member) || member.Num != 0 {
			return true
		}
	}
	return false
}

// present reports whether a field holds more than a placeholder.
func present(value gjson.Result) bool {
	return value.Str != "" || value.Type == gjson.True || value.Type == gjson.JSON && len(value.Raw) > len("{}")
}

func (c *chatDecoder) choice(choice, event gjson.Result) error {
	var delta, message gjson.Result
	var reason string
	for key, value := range choice.ForEach {
		switch key.Str {
		case "delta":
			delta = value
		case "message":
			message = value
		case "finish_reason":
			reason = value.Str
		case "usage":
			c.count(value)
		case "error":
			if isProblem(value) {
				return serverFault(0, choice.Raw)
			}
		}
	}
	c.frame = frame{}
	if text := c.delta(delta); !message.Exists() {
		c.frame = frameAround(text, event)
	}
	if c.hasDeltas = c.hasDeltas || delta.Exists(); message.IsObject() {
		if c.whole(message); !c.streamed && !delta.Exists() {
			reason = cmp.Or(reason, "stop")
		}
	}
	return c.finish(reason, "")
}

// whole takes a message: all of the reply, a piece of it in place of a delta, or
// a summary, from which it takes what the stream left out.
func (c *chatDecoder) whole(message gjson.Result) {
	if rest, restated := strings.CutPrefix(message.Get("content").Str, c.text.String()); restated && c.text.Len() > 0 {
		c.tags.write(rest)
	} else if c.size == 0 && c.tags.held == "" || !c.hasDeltas {
		c.prose(message)
	}
	calls, streamed := message.Get("tool_calls").Array(), len(c.calls.parts)
	for i, call := range calls {
		switch f := chatFragment(call); {
		case streamed == 0:
			f.index = string(tools.JSON(i))
			c.calls.add(f)
		case !c.hasDeltas:
			c.calls.add(f)
		case streamed == len(calls) && c.calls.parts[i].objects(false) == nil:
			c.calls.replace(c.calls.parts[i], f.arguments)
		}
	}
	if streamed == 0 {
		c.calls.add(chatFragment(message.Get("function_call")))
	}
}

// delta returns the content, if there is nothing else in it.
func (c *chatDecoder) delta(delta gjson.Result) (only gjson.Result) {
	content, calls, more := c.prose(delta)
	for _, call := range calls.Array() {
		c.calls.add(chatFragment(call))
	}
	if more {
		return gjson.Result{}
	}
	return content
}

// prose takes all of a delta but its calls, which it returns. more says that content was not all.
func (c *chatDecoder) prose(delta gjson.Result) (content, calls gjson.Result, more bool) {
	var reasoning, detailed string // servers send the same thought under several names
	for key, value := range delta.ForEach {
		more = more || key.Str != "content" && key.Str != "role" && present(value)
		switch key.Str {
		case "content":
			content = value
		case "reasoning_content":
			reasoning = cmp.Or(value.Str, reasoning)
			c.echoReasoning = c.echoReasoning || value.Str != ""
		case "reasoning", "reasoning_text", "thinking":
			reasoning = cmp.Or(reasoning, value.Str)
		case "reasoning_details":
			detailed = c.details.add(value)
			c.size += len(value.Raw) / 4 // mostly framing, which is not kept
		case "thinking_blocks":
			c.blocks.add(value)
			c.size += len(value.Raw) / 4
		case "extra_content":
			if present(value) {
				c.extra = value.Raw
			}
		case "refusal":
			c.refuse(value.Str)
		case "tool_calls", "function_call":
			if present(value) {
				calls = value
			}
		}
	}
	c.think(cmp.Or(reasoning, detailed))
	if content.Type == gjson.JSON {
		c.parts(content)
	} else if content.Type != gjson.Null {
		c.tags.write(content.String())
	}
	return content, calls, more
}

func (c *chatDecoder) parts(content gjson.Result) {
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "thinking", "reasoning":
			c.think(part.Get("text").Str)
			for _, thought := range part.Get("thinking").Array() {
				c.think(cmp.Or(thought.Str, thought.Get("text").Str))
			}
		case "refusal":
			c.refuse(part.Get("refusal").Str)
		default:
			c.tags.write(cmp.Or(part.Str, part.Get("text").Str))
		}
	}
}

func chatFragment(call gjson.Result) (f fragment) {
	for key, value := range call.ForEach {
		switch key.Str {
		case "index":
			f.index = value.String()
		case "id":
			f.id = value.String()
		case "name":
			f.name = cmp.Or(f.name, value.Str)
		case "arguments":
			f.arguments = argumentText(value)
		case "function":
			f.name = cmp.Or(value.Get("name").Str, f.name)
			f.arguments = argumentText(value.Get("arguments"))
		case "extra_content":
			if present(value) {
				f.state = value.Raw
			}
		}
	}
	return f
}

func (c *chatDecoder) state() json.RawMessage {
	if !c.echoReasoning && len(c.details)+len(c.blocks)+len(c.extra) == 0 {
		return nil
	}
	state := chatState{Details: c.details.objects(), Blocks: c.blocks.objects()}
	if json.Valid([]byte(c.extra)) {
		state.Extra = json.RawMessage(c.extra)
	}
	if c.echoReasoning {
		state.Reasoning = c.reasoning.String()
	}
	return tools.JSON(state)
}
