package tools

import (
	"context"
	"encoding/json"
	"io"
	"os"
)

// A Call is one use of a tool, with arguments that passed validation.
type Call struct {
	*Scope
	ID     string
	Tool   *Entry
	Args   Args      // with defaults and fixed parameters filled in
	Output io.Writer // shown live in the trace, never to the model; safe for concurrent use
}

// Root is the folder that the call's path parameters lie in, and are relative to.
func (c *Call) Root() string {
	if c.Tool.Root != "" {
		return c.Tool.Root
	}
	return c.Workspace
}

// Masked stands in the place of a secret.
const Masked = "[masked]"

// MaskJSON applies mask to a JSON value. If that breaks it, the value becomes a string.
func MaskJSON(value json.RawMessage, mask func(string) string) json.RawMessage {
	text := mask(string(value))
	if text == string(value) {
		return value
	} else if !json.Valid([]byte(text)) {
		return JSON(text)
	}
	return json.RawMessage(text)
}

// Scope is the setting that calls run in. The gate fills in what is left empty.
type Scope struct {
	Workspace string // absolute
	User      string
	Role      string
	Mode      string // "chat", "pipe", "call" or "mcp"
	Session   string
	Model     string
	Agent     string // who calls; empty for the top-level model

	// Environ is the environment for child processes, with provider keys taken out.
	Environ []string
	// Messages returns the conversation so far. They must not be changed.
	Messages func() []*Message
	// Usage returns the tokens that the conversation has used.
	Usage func() Usage
	// Mask hides secrets in text.
	Mask func(text string) string
	// Terminal frees the terminal while use runs. It is nil when nobody is there.
	Terminal func(ctx context.Context, use func()) error
}

func (s *Scope) fill() {
	if s.Workspace == "" {
		s.Workspace, _ = os.Getwd() // if it is gone, each path check says so
	}
	if s.Environ == nil {
		s.Environ = os.Environ()
	}
	if s.Messages == nil {
		s.Messages = func() []*Message { return nil }
	}
	if s.Usage == nil {
		s.Usage = func() Usage { return Usage{} }
	}
	if s.Mask == nil {
		s.Mask = func(text string) string { return text }
	}
}

type callKey struct{}

func withCall(ctx context.Context, call *Call) context.Context {
	return context.WithValue(ctx, callKey{}, call)
}

// CallFrom returns the call that ctx was made for, or nil outside a tool.
// It is how a [Func] reads the conversation or the workspace.
func CallFrom(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}
