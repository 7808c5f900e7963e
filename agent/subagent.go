package agent

import (
	"cmp"
	"context"
	"path"
	"slices"

	"toolchat/agent/event"
	"toolchat/tools"
)

type turnKey struct{}

// lend lets the tools that run in ctx find this turn, to nest their own in it.
func (t *turn) lend(ctx context.Context) context.Context { return context.WithValue(ctx, turnKey{}, t) }

func lender(ctx context.Context) *turn {
	t, _ := ctx.Value(turnKey{}).(*turn)
	return t
}

// Tool makes the agent a tool of another. Only its final text crosses, and it
// keeps its conversation from call to call. An agent with no Name takes the tool's.
func (a *Agent) Tool(name, description string, options ...tools.Option) tools.Tool {
	return a.tool(name, description, false, options)
}

// FreshTool is [Agent.Tool] with a new conversation for each call.
func (a *Agent) FreshTool(name, description string, options ...tools.Option) tools.Tool {
	return a.tool(name, description, true, options)
}

func (a *Agent) tool(name, description string, fresh bool, options []tools.Option) tools.Tool {
	if a.Name == "" {
		a.Name = name
	}
	// It asks nothing itself: each of its own calls does.
	spec := tools.Spec{Name: name, Kind: "agent", Description: description, Ask: tools.AskNever, Timeout: tools.NoTimeout}
	spec.SetParams([]tools.Param{{Name: "message", Description: "The whole request; the agent sees nothing else"}})
	return tools.Configure(tools.New(spec, func(ctx context.Context, call *tools.Call) tools.Result {
		caller := lender(ctx)
		if caller != nil {
			return caller.delegate(ctx, a, call, fresh)
		}
		// A bare gate has no turn to nest in.
		answer, err := a.Ask(ctx, call.Args.String("message"))
		if err != nil {
			return tools.Fail(err)
		}
		return tools.OK(answer)
	}), options...)
}

// delegate runs a sub-agent's turn inside this one.
func (t *turn) delegate(ctx context.Context, a *Agent, call *tools.Call, fresh bool) tools.Result {
	top, depth := t, 1
	for ; top.caller != nil; top = top.caller {
		depth++
	}
	if limit := cmp.Or(top.agent.MaxNesting, DefaultMaxNesting); depth > limit {
		t.withdraw(call)
		return tools.Failf("agents may nest only %d deep (max_nesting); answer without this tool", limit)
	}
	t.mu.Lock()
	withdrawn := slices.Contains(t.withdrawn, call.Tool.ID()) // by an earlier call of the same message
	t.mu.Unlock()
	if withdrawn {
		return tools.Failf("%s gave no answer before, and is withdrawn for this turn", call.Tool.Alias)
	}

	sub := &turn{
		Conversation: t.Conversation, agent: a, model: cmp.Or(a.Model, t.model), hooks: t.hooks, outbox: t.outbox, caller: t,
		head: event.Head{Agent: path.Join(t.head.Agent, a.Name), Thread: path.Join(t.head.Thread, a.Name), Parent: call.ID},
	}
	if !t.within(a) {
		sub.hooks = tools.Hooks{
			BeforeTurn: slices.Concat(t.hooks.BeforeTurn, a.Hooks.BeforeTurn),
			BeforeTool: slices.Concat(t.hooks.BeforeTool, a.Hooks.BeforeTool),
			AfterTool:  slices.Concat(t.hooks.AfterTool, a.Hooks.AfterTool),
		}
	}
	if fresh {
		sub.head.Thread += "#" + call.ID
	}

	// Two reads side by side take turns. A nested turn has another thread, so it never waits for this one.
	t.mu.Lock()
	busy := t.history.thread(sub.head.Thread).busy
	t.mu.Unlock()
	select {
	case busy <- struct{}{}:
		defer func() { <-busy }()
	case <-ctx.Done():
		return tools.Fail(ctx.Err())
	}

	outcome := sub.finish(ctx, sub.run(ctx, Prompt(call.Args.String("message"))))
	if outcome.Status == event.Deferred { // nobody will resume it
		sub.closePending(true)
		sub.emit(&event.Undo{})
	}
	sub.emit(&event.AgentDone{Outcome: outcome})
	switch outcome.Status {
	case event.Finished:
		return tools.OK(outcome.Answer)
	case event.Cancelled:
		return tools.Fail(ctx.Err())
	case event.Failed:
		return tools.Failf("%s failed: %s", a.Name, outcome.Reason)
	}
	t.withdraw(call)
	return tools.Failf("%s gave no answer (%s): %s. This tool is withdrawn for the rest of the turn.", a.Name, outcome.Status, outcome.Reason)
}

// within reports whether a is at work in this turn or a caller, so that its hooks apply already.
func (t *turn) within(a *Agent) bool {
	return t != nil && (t.agent == a || t.caller.within(a))
}

func (t *turn) withdraw(call *tools.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.withdrawn = append(t.withdrawn, call.Tool.ID())
}
