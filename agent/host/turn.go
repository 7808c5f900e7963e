package host

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// Send starts a turn, as [agent.Conversation.Send] does, once the servers and the model are ready.
// With no prompt, call [Host.CheckResume] first.
func (h *Host) Send(ctx context.Context, prompt *tools.Message) <-chan event.Event {
	h.noteFlags()
	return h.turn(ctx, true, func(a *agent.Agent) <-chan event.Event { return h.Conversation.Send(ctx, a, prompt) })
}

// Compact replaces the conversation, for the model, with a summary.
func (h *Host) Compact(ctx context.Context) <-chan event.Event {
	return h.turn(ctx, true, func(a *agent.Agent) <-chan event.Event { return h.Conversation.Compact(ctx, a) })
}

// Run calls a tool without the model, as [agent.Conversation.Run] does.
func (h *Host) Run(ctx context.Context, alias string, args tools.Args, typed bool) <-chan event.Event {
	return h.turn(ctx, false, func(a *agent.Agent) <-chan event.Event { return h.Conversation.Run(ctx, a, alias, args, typed) })
}

// RunGranted is [Host.Run] for a test or a sub-agent's call, whose tool need not be switched on.
func (h *Host) RunGranted(ctx context.Context, alias string, args tools.Args, typed bool) <-chan event.Event {
	return h.turn(ctx, false, func(a *agent.Agent) <-chan event.Event {
		a.Tools = h.box.Granted
		return h.Conversation.Run(ctx, a, alias, args, typed)
	})
}

func (h *Host) turn(ctx context.Context, needsModel bool, start func(*agent.Agent) <-chan event.Event) <-chan event.Event {
	events := make(chan event.Event, 16) // so that a reader can take a burst at once
	send := func(e event.Event) {
		event.Stamp(e)
		events <- e
	}
	go func() {
		defer close(events)
		var model provider.Model = lateModel{h}
		if needsModel {
			warnings, err := h.Connect(ctx)
			for _, warning := range warnings {
				send(&event.Notice{Text: h.Conversation.Secrets.Mask(warning.Error())})
			}
			if err == nil {
				model, err = h.OpenModel(ctx)
			}
			if err != nil {
				outcome := event.Outcome{Status: event.Failed, Reason: h.Conversation.Secrets.Mask(err.Error())}
				if ctx.Err() != nil {
					outcome = event.Outcome{Status: event.Cancelled, Reason: "cancelled"}
				}
				send(&event.Done{Outcome: outcome, Session: h.Conversation.Session()})
				return
			}
		}
		for e := range start(h.agent(model)) {
			events <- e
		}
	}()
	return events
}

// agent is who answers at the top: the model with the session's settings, or a declared agent.
func (h *Host) agent(model provider.Model) *agent.Agent {
	view := h.View()
	a := &agent.Agent{
		Model: model, Tools: view.InUse, Hooks: view.Hooks, Schema: h.Schema,
		MaxSteps: view.MaxSteps, TokenBudget: view.TokenBudget, MaxNesting: view.MaxNesting,
		System: fmt.Sprintf("You are an assistant in the user's terminal, on %s. Use the tools when they help, "+
			"and say so when one fails. Paths are relative to the workspace, %s.", runtime.GOOS, h.Workspace),
	}
	if view.System != nil {
		a.System = *view.System
	}
	if decl, err := view.Snapshot.Agent(view.Agent); err == nil {
		a.Name, a.System = decl.Name, decl.System
		a.MaxSteps, a.TokenBudget = cmp.Or(decl.MaxSteps, a.MaxSteps), cmp.Or(decl.TokenBudget, a.TokenBudget)
	}
	a.System, a.MaxSteps, a.TokenBudget = cmp.Or(h.choices.System, a.System), cmp.Or(h.MaxSteps, a.MaxSteps), cmp.Or(h.TokenBudget, a.TokenBudget)
	return a
}

// A lateModel stands in during a direct call, which needs a model only if the tool is an agent.
type lateModel struct{ host *Host }

func (m lateModel) Name() string {
	if model := m.host.View().Model; model != nil {
		return model.Name()
	}
	return ""
}

func (m lateModel) Generate(ctx context.Context, request *provider.Request, watch func(provider.Delta)) (*provider.Reply, error) {
	model, err := m.host.OpenModel(ctx)
	if err != nil {
		return nil, err
	}
	return model.Generate(ctx, request, watch)
}

// Caller returns a function that other programs' calls go through. Reads
// may be made side by side, but a write must be alone. Nobody is asked.
func (h *Host) Caller() func(ctx context.Context, alias string, args tools.Args) (text string, ok bool) {
	a := h.agent(lateModel{h})
	return func(ctx context.Context, alias string, args tools.Args) (text string, ok bool) {
		conversation := h.Conversation // it keeps sub-agents' conversations and budgets
		if tool := a.Tools.Find(alias); tool != nil && tool.Effect == tools.Read {
			conversation = h.sideConversation()
		}
		for e := range conversation.Run(ctx, a, alias, args, false) {
			switch e := e.(type) {
			case *event.ToolEnd:
				if e.Parent == "" && e.Needs != "" {
					text = "; start toolchat mcp with " + e.Needs
				}
			case *event.Done:
				text, ok = cmp.Or(e.Answer, e.Reason)+text, e.Status == event.Finished
			}
		}
		return text, ok
	}
}

func (h *Host) sideConversation() *agent.Conversation {
	c := h.newConversation()
	c.Scope = h.Conversation.Scope
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, value := range h.secrets {
		c.Secrets.Add(value)
	}
	if h.log != nil {
		c.Open(h.log, nil)
	}
	return c
}

// Writes lists the calls among events that may have changed something.
func Writes(events []event.Event) (writes []*event.ToolStart) {
	started := map[string]*event.ToolStart{}
	for _, e := range events {
		switch e := e.(type) {
		case *event.ToolStart:
			started[e.ID] = e
		case *event.ToolRun:
			if start := started[e.ID]; start != nil && start.Effect == tools.Write {
				writes = append(writes, start)
			}
		case *event.AgentDone: // its own calls are listed in its place
			writes = slices.DeleteFunc(writes, func(w *event.ToolStart) bool { return w.ID == e.Parent })
		}
	}
	return writes
}
