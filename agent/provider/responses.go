package provider

import (
	"encoding/json"

	"github.com/sashabaranov/go-openai"

	"toolchat/tools"
)

// responsesWire is OpenAI's Responses API, used without storing anything on the server.
var responsesWire = wire{
	path:      "responses",
	history:   "input",
	limit:     "max_output_tokens",
	authorize: bearer,
	declare: func(d tools.Declaration) json.RawMessage {
		return tools.JSON(responsesTool{Type: openai.ToolTypeFunction, Name: d.Name, Description: d.Description, Parameters: d.Schema})
	},
	fields:    responsesFields,
	user:      responsesUser,
	assistant: responsesAssistant,
	decoder:   func(d *draft) decoder { return &responsesDecoder{draft: d, items: map[string]*outputItem{}} },
}

// responsesTool always says "strict": false, which go-openai would leave out.
// The API's default is strict, and that makes optional parameters required.
type responsesTool struct {
	Type        openai.ToolType `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"`
}

func responsesFields(r *Request, d dialect) object {
	fields := object{"store": json.RawMessage("false")}
	if !d.has(noEncryption) {
		fields["include"] = tools.JSON([]openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent})
	}
	if !blank(r.System) {
		fields["instructions"] = tools.JSON(r.System)
	}
	if len(r.Schema) > 0 && !d.has(noSchema) {
		fields["text"] = json.RawMessage(`{"format":{"type":"json_schema","name":"answer","strict":false,"schema":` + string(r.Schema) + `}}`)
	}
	return fields
}

func responsesUser(text string, images []tools.Image) json.RawMessage {
	m := openai.ResponseInputMessage{Role: openai.ChatMessageRoleUser, Content: text}
	if len(images) > 0 {
		var parts []json.RawMessage
		if text != "" {
			parts = append(parts, tools.JSON(openai.ResponseInputText{Type: "input_text", Text: text}))
		}
		for _, image := range images {
			parts = append(parts, tools.JSON(openai.ResponseInputImage{Type: "input_image", Detail: "auto", ImageURL: dataURL(image)}))
		}
		m.Content = parts
	}
	return tools.JSON(m)
}

func responsesAssistant(s step, _ dialect) []json.RawMessage {
	items := s.weave(
		func(text, phase string) json.RawMessage {
			return tools.JSON(openai.ResponseInputMessage{Type: messageItem, Role: openai.ChatMessageRoleAssistant, Content: text, Phase: phase})
		},
		func(call exchange) json.RawMessage {
			return tools.JSON(openai.ResponseOutputItem{Type: callItem, CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
		})
	for _, call := range s.calls {
		items = append(items, tools.JSON(openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: call.ID, Output: call.result}))
	}
	return items
}
