package provider

import (
	"encoding/json"

	"github.com/sashabaranov/go-openai"

	"toolchat/tools"
)

// chatWire is OpenAI's Chat Completions API, which most servers imitate.
var chatWire = wire{
	path:      "chat/completions",
	history:   "messages",
	authorize: bearer,
	declare: func(d tools.Declaration) json.RawMessage {
		function := &openai.FunctionDefinition{Name: d.Name, Description: d.Description, Parameters: d.Schema}
		return tools.JSON(openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	},
	fields: chatFields,
	system: func(prompt string) json.RawMessage {
		return tools.JSON(chatMessage{Role: openai.ChatMessageRoleSystem, Content: &prompt})
	},
	user:      chatUser,
	assistant: chatAssistant,
	decoder:   func(d *draft) decoder { return &chatDecoder{draft: d} },
}

// chatMessage has the fields that go-openai's type would drop.
type chatMessage struct {
	Role    string     `json:"role"`
	Content *string    `json:"content"`
	Calls   []chatCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
	chatState
}

// chatState is what servers add to a message and want back.
type chatState struct {
	Reasoning string          `json:"reasoning_content,omitempty"` // DeepSeek, Kimi, llama.cpp
	Details   []object        `json:"reasoning_details,omitempty"` // OpenRouter
	Blocks    []object        `json:"thinking_blocks,omitempty"`   // LiteLLM
	Extra     json.RawMessage `json:"extra_content,omitempty"`     // Gemini
}

type chatCall struct {
	ID       string              `json:"id"`
	Type     openai.ToolType     `json:"type"`
	Function openai.FunctionCall `json:"function"`
	Extra    json.RawMessage     `json:"extra_content,omitempty"`
}

// unsigned is what Gemini takes in place of a signature, for a call that it did not make.
const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

func chatFields(r *Request, d dialect) object {
	fields := object{}
	if !d.has(noStreamOptions) {
		fields["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
	// Most of these servers hold every token to the schema, which leaves no way to call a tool.
	if len(r.Schema) > 0 && len(r.Tools) == 0 && !d.has(noSchema) {
		fields["response_format"] = tools.JSON(openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: r.Schema},
		})
	}
	return fields
}

func chatUser(text string, images []tools.Image) json.RawMessage {
	if len(images) == 0 {
		return tools.JSON(chatMessage{Role: openai.ChatMessageRoleUser, Content: &text})
	}
	var parts []openai.ChatMessagePart
	if text != "" {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: text})
	}
	for _, image := range images {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: dataURL(image)}})
	}
	return tools.JSON(openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, MultiContent: parts})
}

func chatAssistant(s step, d dialect) []json.RawMessage {
	m := chatMessage{Role: openai.ChatMessageRoleAssistant}
	if s.text != "" {
		m.Content = &s.text
	}
	if s.state != nil {
		_ = json.Unmarshal(s.state, &m.chatState) // state that can't be read is left out
	}
	if d.has(needsReasoning) && m.Reasoning == "" {
		m.Reasoning = " "
	} else if !d.has(needsReasoning) && len(s.calls) == 0 {
		m.Reasoning = ""
	}
	items := make([]json.RawMessage, 1, 1+len(s.calls))
	for i, call := range s.calls {
		if i == 0 && call.State == nil && d.has(needsSignatures) {
			call.State = json.RawMessage(unsigned)
		}
		m.Calls = append(m.Calls, chatCall{call.ID, openai.ToolTypeFunction, openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}, call.State})
		items = append(items, tools.JSON(chatMessage{Role: openai.ChatMessageRoleTool, Content: &call.result, CallID: call.ID}))
	}
	items[0] = tools.JSON(m)
	return items
}
