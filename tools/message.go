package tools

import "encoding/json"

// Role says who a message is from.
type Role string

// The roles in a conversation. The system prompt is not a message.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// A Message is one step of a conversation. It never changes once it is in one.
type Message struct {
	Role    Role    `json:"role"`
	Content string  `json:"content"`
	Images  []Image `json:"images,omitempty"`
	// Note marks a user message that toolchat wrote, such as a summary.
	Note bool `json:"note,omitempty"`

	Calls     []Request `json:"tool_calls,omitempty"`
	Reasoning string    `json:"reasoning,omitempty"`
	// Origin names the provider and model that wrote the message. State, and
	// each call's State, are opaque and go back only there.
	Origin string          `json:"origin,omitempty"`
	State  json.RawMessage `json:"state,omitempty"`

	CallID string `json:"tool_call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// An Image is attached to a user's message.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// A Request asks for a call. Nothing in it has been checked.
type Request struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments"`
	State     json.RawMessage `json:"state,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	Input  int `json:"input_tokens"` // cached ones included
	Output int `json:"output_tokens"`
	Total  int `json:"total_tokens"`
}

// Add returns the sum of both counts.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.Total + v.Total}
}

// A Declaration is what a model is told about a tool.
type Declaration struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// IsPrompt reports whether the user wrote the message.
func (m *Message) IsPrompt() bool { return m.Role == RoleUser && !m.Note }

// LastPrompt is the index of the last message that the user wrote, or -1.
func LastPrompt(messages []*Message) int {
	at := len(messages) - 1
	for at >= 0 && !messages[at].IsPrompt() {
		at--
	}
	return at
}
