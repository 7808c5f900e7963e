package provider

import (
	"encoding/json"
	"net/http"

	"toolchat/tools"
)

// anthropicWire is Anthropic's Messages API.
var anthropicWire = wire{
	path:    "messages",
	history: "messages",
	limit:   "max_tokens",
	authorize: func(header http.Header, key string) {
		header.Set("Anthropic-Version", "2023-06-01")
		if key != "" {
			header.Set("X-Api-Key", key)
		}
	},
	declare: func(d tools.Declaration) json.RawMessage {
		return tools.JSON(anthropicTool{d.Name, d.Description, d.Schema})
	},
	fields:    anthropicFields,
	user:      anthropicUser,
	assistant: anthropicAssistant,
	decoder:   func(d *draft) decoder { return &anthropicDecoder{draft: d, open: map[string]*contentBlock{}} },
}

type anthropicTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
}

type anthropicMessage struct {
	Role    tools.Role        `json:"role"`
	Content []json.RawMessage `json:"content"`
}

// anthropicBlock has the fields of every kind of block that is sent.
type anthropicBlock struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       *imageSource    `json:"source,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	CallID       string          `json:"tool_use_id,omitempty"`
	Content      string          `json:"content,omitempty"`
	Failed       bool            `json:"is_error,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func anthropicFields(r *Request, d dialect) object {
	fields := object{"max_tokens": json.RawMessage("32000")} // the API has no default
	if d.has(shortReplies) {
		fields["max_tokens"] = json.RawMessage("4096")
	}
	// At the top this marks the end of the history, so no message ever has to change.
	// The mark on the system prompt lets other conversations share it and the tools.
	if !d.has(noCacheControl) {
		fields["cache_control"] = json.RawMessage(`{"type":"ephemeral"}`)
	}
	if !blank(r.System) {
		fields["system"] = tools.JSON([]anthropicBlock{{Type: "text", Text: r.System, CacheControl: fields["cache_control"]}})
	}
	if len(r.Schema) > 0 && !d.has(noSchema) {
		fields["output_config"] = json.RawMessage(`{"format":{"type":"json_schema","schema":` + string(r.Schema) + `}}`)
	}
	return fields
}

func anthropicText(text, _ string) json.RawMessage {
	return tools.JSON(anthropicBlock{Type: "text", Text: text})
}

func anthropicUser(text string, images []tools.Image) json.RawMessage {
	m := anthropicMessage{Role: tools.RoleUser}
	for _, image := range images {
		m.Content = append(m.Content, tools.JSON(anthropicBlock{Type: "image", Source: &imageSource{"base64", image.MediaType, image.Data}}))
	}
	if text != "" {
		m.Content = append(m.Content, anthropicText(text, ""))
	}
	return tools.JSON(m)
}

func anthropicAssistant(s step, _ dialect) []json.RawMessage {
	items := []json.RawMessage{tools.JSON(anthropicMessage{tools.RoleAssistant, s.weave(anthropicText, func(call exchange) json.RawMessage {
		return tools.JSON(anthropicBlock{Type: "tool_use", ID: call.ID, Name: call.Name, Input: json.RawMessage(call.Arguments)})
	})})}
	if len(s.calls) == 0 {
		return items
	}
	results := anthropicMessage{Role: tools.RoleUser}
	for _, call := range s.calls {
		results.Content = append(results.Content, tools.JSON(anthropicBlock{Type: "tool_result", CallID: call.ID, Content: call.result, Failed: call.failed}))
	}
	return append(items, tools.JSON(results))
}
