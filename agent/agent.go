// Package agent runs the loop between a model and its tools.
//
// [Agent.Ask] is all that a small program needs. A [Conversation] gives the
// events of each turn, approvals and a log.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// Defaults for the zero values in an [Agent].
const (
	DefaultMaxSteps   = 100
	DefaultMaxNesting = 3
)

// An Agent is a model with instructions and tools. Do not change it during a turn.
type Agent struct {
	Name   string
	Model  provider.Model // a sub-agent with none uses its caller's
	System string
	Tools  tools.Set
	// Hooks apply to the agent, and to the sub-agents that it calls.
	Hooks tools.Hooks

	// MaxSteps is the most model requests in a turn, those of sub-agents included.
	MaxSteps int
	// TokenBudget, if set, stops new requests once the agent and its sub-agents
	// have used that many tokens.
	TokenBudget int
	// MaxNesting is how deep sub-agents may go below this agent, when it is at the top.
	MaxNesting int
	// Schema, if set, makes the answer JSON that meets it.
	Schema *tools.Schema

	// Approve answers for the user during Ask. With none, the program's own
	// tools run unless they are declared to ask, and others that ask are refused.
	Approve func(tools.Question) tools.Answer

	mu           sync.Mutex
	conversation *Conversation
}

// New makes an agent. It panics if two tools have the same name and module.
func New(model provider.Model, list ...tools.Tool) *Agent {
	var registry tools.Registry
	if err := registry.Register(list...); err != nil {
		panic(err)
	}
	return &Agent{Model: model, Tools: registry.List()}
}

// Ask runs one turn and returns its answer. The agent keeps the conversation
// from one call to the next. A turn that does not finish gives an [*Unfinished].
func (a *Agent) Ask(ctx context.Context, prompt string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.conversation == nil {
		a.conversation = &Conversation{Yes: func(tool *tools.Entry) bool {
			return a.Approve == nil && tool.Kind == tools.KindGo && tool.Ask == tools.AskByEffect
		}}
	}
	a.conversation.Attended = a.Approve != nil
	var outcome event.Outcome
	for e := range a.conversation.Send(ctx, a, Prompt(prompt)) {
		switch e := e.(type) {
		case *event.Approval:
			e.Reply(a.Approve(e.Question))
		case *event.Terminal:
			e.Use()
		case *event.Done:
			outcome = e.Outcome
		}
	}
	if outcome.Status != event.Finished {
		return "", &Unfinished{outcome}
	}
	return outcome.Answer, nil
}

// Prompt is a message from the user.
func Prompt(text string) *tools.Message { return &tools.Message{Role: tools.RoleUser, Content: text} }

// Unfinished is the error for a turn that gave no answer.
type Unfinished struct{ event.Outcome }

func (e *Unfinished) Error() string {
	return fmt.Sprintf("%s: %s", e.Status, cmp.Or(e.Reason, "no answer"))
}
