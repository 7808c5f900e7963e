package agent

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"toolchat/agent/event"
	"toolchat/tools"
)

// emit masks an event, keeps it, and only then sends it on. So a call is on disk before it runs.
func (t *turn) emit(e event.Event) {
	*e.Header() = t.head
	t.Secrets.maskEvent(e)
	kept := event.Stamp(e)
	t.mu.Lock()
	defer t.mu.Unlock()
	if worked := t.logErr == nil; !kept || t.keep(e) == nil || !worked {
		t.outbox.send(e)
		return
	}
	first, second := e, event.Event(&event.Notice{Text: "the session is not being saved: " + t.logErr.Error()})
	event.Stamp(second)
	if _, last := e.(*event.Done); last {
		first, second = second, first
	}
	t.outbox.send(first)
	t.outbox.send(second)
}

func (t *turn) stream(lossy bool, wrap func(string) event.Event) *stream {
	return &stream{outbox: t.outbox, secrets: &t.Secrets, lossy: lossy, wrap: wrap}
}

// gate returns a gate for the tools in use now, whose calls become this turn's events.
func (t *turn) gate() *tools.Gate {
	scope := t.Scope
	scope.Session, scope.Agent, scope.Mask = t.Session(), t.agent.Name, t.Secrets.Mask
	scope.Messages = func() []*tools.Message { return t.state().Messages }
	scope.Usage = func() tools.Usage { return t.state().Usage }
	if t.model != nil {
		scope.Model = t.model.Name()
	}
	if t.Attended {
		scope.Terminal = t.terminal
	}
	return &tools.Gate{Tools: t.inUse(), Scope: scope, Hooks: t.hooks, Approver: t.approver, Watcher: t}
}

// Started, Running, Ended and Warn make a turn its gate's watcher.
func (t *turn) Started(request tools.Request, tool *tools.Entry, args tools.Args, preview tools.Preview) {
	start := &event.ToolStart{ID: request.ID, Tool: request.Name, Args: args, Preview: preview}
	if args == nil {
		start.Broken = tools.Shorten(request.Arguments, tools.DefaultMaxOutput)
	}
	if tool != nil {
		start.Effect, start.Source, start.Args = tool.Effect, tool.Source, tool.Unfixed(args)
	}
	t.emit(start)
}

func (t *turn) Running(call *tools.Call, allowed string, stop func()) io.Writer {
	t.emit(&event.ToolRun{ID: call.ID, Allowed: allowed, Stop: stop})
	if !t.Live {
		return io.Discard
	}
	output := t.stream(true, func(s string) event.Event { return &event.ToolOutput{Head: t.head, ID: call.ID, Text: s} })
	t.outputs.Store(call.ID, output)
	return output
}

func (t *turn) Ended(request tools.Request, end tools.Ending) {
	if output, ok := t.outputs.LoadAndDelete(request.ID); ok {
		output.(*stream).flush()
	}
	e := &event.ToolEnd{
		ID: request.ID, Tool: request.Name, OK: end.Result.Success, Output: end.Text,
		DurationMS: float64(end.Took.Microseconds()) / 1000, Refused: end.Err != nil,
	}
	if unapproved, ok := errors.AsType[*tools.UnapprovedError](end.Err); ok {
		e.Needs = unapproved.Flag
		t.mu.Lock()
		for u := t; u != nil; u = u.caller {
			u.unapproved = true
		}
		t.mu.Unlock()
	}
	t.emit(e)
}

func (t *turn) Warn(err error) { t.emit(&event.Notice{Text: err.Error()}) }

// ask puts a question to the reader of the events.
func (t *turn) ask(ctx context.Context, question tools.Question) (tools.Answer, error) {
	if asker := lender(ctx); asker != nil {
		t = asker
	}
	answers := make(chan tools.Answer, 1)
	t.emit(&event.Approval{Question: question, Reply: func(answer tools.Answer) { answers <- answer }})
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return tools.Answer{}, ctx.Err()
	}
}

// terminal has the reader of the events step aside while use runs.
func (t *turn) terminal(ctx context.Context, use func()) error {
	var taken atomic.Bool // by the reader, or by giving up on it
	done := make(chan struct{})
	t.emit(&event.Terminal{Use: func() {
		if !taken.Swap(true) {
			defer close(done)
			use()
		}
	}})
	select {
	case <-done:
	case <-ctx.Done():
		if !taken.Swap(true) {
			return ctx.Err()
		}
		<-done
	}
	return nil
}
