package agent

import (
	"slices"
	"strings"

	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// history is all that the events of a session add up to. Only apply changes it,
// so a resumed session is the same as one that never stopped.
type history struct {
	events  []event.Event
	threads map[string]*thread
	ids     map[string]bool // of calls
	usage   tools.Usage
	choices event.Choices
}

// A thread is the conversation of one agent.
type thread struct {
	messages []*tools.Message
	context  int // tokens in the last request and its reply
	counted  int // how many of the messages that was
	marks    []mark

	// The last message's calls, until all have a result.
	calls   []tools.Request
	results map[string]*tools.Message
	running map[string]bool

	cache provider.Cache
	busy  chan struct{} // held during a sub-agent's turn
}

// A mark is how a thread stood before a prompt.
type mark struct {
	prompt           *tools.Message
	event            int
	messages         []*tools.Message
	context, counted int
}

func (h *history) thread(key string) *thread {
	if h.threads == nil {
		h.threads, h.ids = map[string]*thread{}, map[string]bool{}
	}
	if h.threads[key] == nil {
		h.threads[key] = &thread{busy: make(chan struct{}, 1)}
	}
	return h.threads[key]
}

func (h *history) apply(e event.Event) {
	key := e.Header().Thread
	t := h.thread(key)
	switch e := e.(type) {
	case *event.Message:
		h.usage = h.usage.Add(e.Usage)
		for _, call := range e.Message.Calls {
			h.ids[call.ID] = true
		}
		t.add(e, len(h.events))
	case *event.Spend:
		h.usage = h.usage.Add(e.Usage)
	case *event.ToolStart:
		h.ids[e.ID] = true
	case *event.ToolRun:
		if t.calls != nil {
			t.running[e.ID] = true
		}
		h.events = append(h.events, e.Past())
		return
	case *event.ToolEnd:
		t.answer(e)
	case *event.Compact:
		t.compact(e)
	case *event.Choices:
		h.choices = *e
		return // no undo takes these back
	case *event.AgentDone:
		if key[strings.LastIndex(key, "/")+1:] != e.Agent[strings.LastIndex(e.Agent, "/")+1:] {
			h.under(key, func(key string, _ *thread) { delete(h.threads, key) }) // it was fresh
		}
	case *event.Undo:
		if h.undo(key); key == "" {
			return
		}
	}
	h.events = append(h.events, e)
}

// under visits a thread and those of its sub-agents.
func (h *history) under(top string, visit func(string, *thread)) {
	for key, t := range h.threads {
		if top == "" || key == top || strings.HasPrefix(key, top+"/") {
			visit(key, t)
		}
	}
}

func (h *history) undo(key string) {
	marks := h.threads[key].marks
	if len(marks) == 0 {
		return
	}
	since := marks[len(marks)-1].event
	h.under(key, func(_ string, t *thread) {
		if first := slices.IndexFunc(t.marks, func(m mark) bool { return m.event >= since }); first >= 0 {
			m := t.marks[first]
			t.messages, t.context, t.counted = m.messages, m.context, m.counted
			t.marks, t.calls, t.results = t.marks[:first], nil, nil
		}
	})
	if key == "" {
		h.events = slices.Clip(h.events[:since])
	}
}

// unanswered parts two prompts, which a model would read as one.
var unanswered = &tools.Message{
	Role: tools.RoleUser, Note: true, Content: "(The message above was cancelled or failed. Act on it only if what follows asks for that.)",
}

func (t *thread) add(e *event.Message, index int) {
	message := e.Message
	if message.Role == tools.RoleUser {
		t.marks = append(t.marks, mark{message, index, slices.Clip(t.messages), t.context, t.counted})
		if n := len(t.messages); n > 0 && t.messages[n-1].IsPrompt() && message.IsPrompt() {
			t.messages = append(t.messages, unanswered)
		}
	} else if message.Content == "" && len(message.Calls) == 0 {
		return // servers reject an empty message
	}
	t.messages = append(t.messages, message)
	if message.Role == tools.RoleAssistant {
		t.context, t.counted = e.Usage.Total, len(t.messages)
	}
	if len(message.Calls) > 0 {
		t.calls, t.results, t.running = message.Calls, map[string]*tools.Message{}, map[string]bool{}
	}
}

// answer holds results back until all are there, so that they stand in the order of the calls.
func (t *thread) answer(e *event.ToolEnd) {
	if !slices.ContainsFunc(t.calls, func(call tools.Request) bool { return call.ID == e.ID }) {
		return // the user ran it
	}
	t.results[e.ID] = &tools.Message{Role: tools.RoleTool, CallID: e.ID, Content: e.Output, Failed: !e.OK}
	if len(t.results) == len(t.calls) {
		for _, call := range t.calls {
			t.messages = append(t.messages, t.results[call.ID])
		}
		t.calls, t.results = nil, nil
	}
}

func (t *thread) compact(e *event.Compact) {
	drop := min(max(e.Drop, 0), len(t.messages))
	var kept []*tools.Message
	if drop > 0 {
		kept = append(kept, &tools.Message{Role: tools.RoleUser, Note: true, Content: "Summary of the conversation so far:\n\n" + e.Summary})
	}
	if at := tools.LastPrompt(t.messages); e.KeepPrompt && at >= 0 && at < drop {
		kept = append(kept, t.messages[at])
	}
	for _, message := range t.messages[drop:] {
		if e.Clip > 0 && message.Role == tools.RoleTool {
			message = new(*message)
			message.Content = tools.Clip(message.Content, e.Clip)
		}
		kept = append(kept, message)
	}
	t.messages, t.context, t.counted = kept, 0, 0
}
