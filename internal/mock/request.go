package mock

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// A Request is what a client sent.
type Request struct {
	Number   int // from 1
	Model    string
	System   string
	Messages []Message // without the system prompt; never empty
	Tools    []string  // their names
	Header   http.Header
	Body     []byte
}

// A Message is one step of a request's history.
type Message struct {
	Role    string // "user", "assistant" or "tool"
	Content string // the text, also of a message in parts
	Images  int
	Calls   []Call
	CallID  string
}

// Prompt is the text of the user's newest message.
func (r *Request) Prompt() string { return r.Messages[r.promptIndex()].Content }

// Results are what tools have given since that message.
func (r *Request) Results() (results []string) {
	for _, m := range r.Messages[r.promptIndex():] {
		if m.Role == "tool" {
			results = append(results, m.Content)
		}
	}
	return results
}

func (r *Request) promptIndex() int {
	at := len(r.Messages) - 1
	for r.Messages[at].Role != "user" {
		at--
	}
	return at
}

func parseRequest(body []byte) (*Request, error) {
	if !gjson.ValidBytes(body) {
		return nil, errors.New("the body is not JSON")
	}
	root := gjson.ParseBytes(body)
	r := &Request{Model: root.Get("model").Str, Body: body}
	for i, raw := range root.Get("messages").Array() {
		if m := parseMessage(raw); i == 0 && m.Role == "system" {
			r.System = m.Content
		} else {
			r.Messages = append(r.Messages, m)
		}
	}
	declared := root.Get("tools")
	if declared.Exists() && len(declared.Array()) == 0 {
		return nil, errors.New("tools is empty")
	}
	for _, tool := range declared.Array() {
		name := tool.Get("function.name").Str
		if !tools.ValidName(name) || slices.Contains(r.Tools, name) || !tool.Get("function.parameters.properties").IsObject() {
			return nil, fmt.Errorf("the tool %q has a bad or repeated name, or a schema with no properties", name)
		}
		r.Tools = append(r.Tools, name)
	}
	return r, Check(r.Messages)
}

func parseMessage(raw gjson.Result) Message {
	content := raw.Get("content")
	m := Message{Role: raw.Get("role").Str, Content: content.Str, CallID: raw.Get("tool_call_id").Str}
	if content.IsArray() {
		for _, part := range content.Array() {
			if m.Content += part.Get("text").Str; part.Get("image_url").Exists() {
				m.Images++
			}
		}
	}
	for _, call := range raw.Get("tool_calls").Array() {
		m.Calls = append(m.Calls, Call{call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments").Str})
	}
	return m
}

// Check returns why a strict server would reject a history, or nil.
func Check(messages []Message) error {
	if len(messages) == 0 || messages[0].Role != "user" {
		return errors.New("the history does not start with the user")
	}
	var waiting []Call
	seen := map[string]bool{}
	for i, m := range messages {
		switch {
		case m.Role != "user" && m.Role != "assistant" && m.Role != "tool":
			return fmt.Errorf("message %d has the role %q", i, m.Role)
		case m.Content == "" && m.Images+len(m.Calls) == 0:
			return fmt.Errorf("message %d is empty", i)
		case m.Role == "tool" && (len(waiting) == 0 || waiting[0].ID != m.CallID):
			return fmt.Errorf("message %d is the result of %q, which is not the next call", i, m.CallID)
		case m.Role == "tool":
			waiting = waiting[1:]
			continue
		case len(waiting) > 0:
			return fmt.Errorf("the call %q has no result", waiting[0].ID)
		}
		for _, call := range m.Calls {
			if call.ID == "" || seen[call.ID] || !gjson.Valid(call.Args) {
				return fmt.Errorf("the call %q has an empty or repeated id, or arguments that are not JSON", call.ID)
			}
			seen[call.ID] = true
		}
		waiting = m.Calls
	}
	if len(waiting) > 0 {
		return fmt.Errorf("the call %q has no result", waiting[0].ID)
	} else if messages[len(messages)-1].Role == "assistant" {
		return errors.New("the history ends with the assistant")
	}
	return nil
}
