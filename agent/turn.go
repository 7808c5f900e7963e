package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// A turn is one agent's work on one prompt. What changes is guarded by the conversation's lock.
type turn struct {
	*Conversation
	agent  *Agent
	model  provider.Model
	hooks  tools.Hooks
	outbox *outbox
	caller *turn      // nil at the top
	head   event.Head // of its events

	steps      int
	usage      tools.Usage
	unapproved bool
	withdrawn  []string       // ids of sub-agent tools that gave no answer
	failures   map[string]int // by call, since the last write that worked
	outputs    sync.Map       // call id → *stream
}

// run is the loop: ask the model, run its calls, and again until it answers.
func (t *turn) run(ctx context.Context, prompt *tools.Message) event.Outcome {
	if outcome, refused := t.admit(ctx, prompt); refused {
		return outcome
	}
	calls := t.closePending(prompt != nil)
	if prompt != nil {
		t.emit(&event.Message{Message: prompt})
	}
	for retried := false; ; {
		if outcome, halted := t.runCalls(ctx, calls); halted {
			return outcome
		}
		reply, err := t.step(ctx)
		if err != nil {
			return failure(err)
		}
		switch calls = reply.Message.Calls; {
		case reply.Cut && len(calls) == 0:
			return event.Outcome{Status: event.Capped, Reason: "the answer was cut at the model's length limit; ask for less, or raise the limit in the provider's body"}
		case reply.Cut:
			t.refuse(calls, "not run: your reply was cut at the length limit; send less at a time")
			if outcome, stuck := t.countFailures(calls, nil); stuck {
				return outcome
			}
			calls = nil
		case len(calls) == 0:
			answer, err := t.checkAnswer(reply.Message.Content)
			if err == nil {
				if strings.TrimSpace(answer) == "" {
					t.emit(&event.Notice{Text: cmp.Or(t.agent.Name, "the model") + " said nothing after its calls"})
				}
				return event.Outcome{Status: event.Finished, Answer: answer}
			} else if retried {
				return failure(err)
			}
			retried = true
			t.note(err.Error() + "\nAnswer again with only the corrected JSON.")
		}
	}
}

// admit applies the usage gate and the before_turn hooks. A prompt that they
// refuse never joins the conversation.
func (t *turn) admit(ctx context.Context, prompt *tools.Message) (outcome event.Outcome, refused bool) {
	if t.model == nil {
		return failure(provider.ErrNoModel), true
	}
	if err := t.checkBudgets(); err != nil {
		return event.Outcome{Status: event.Denied, Reason: err.Error()}, true
	}
	gate := t.gate()
	if prompt != nil {
		gate.Scope.Messages = func() []*tools.Message {
			masked := &event.Message{Message: prompt}
			t.Secrets.maskEvent(masked)
			return append(t.state().Messages, masked.Message)
		}
	}
	decision := gate.BeforeTurn(ctx)
	if decision.Action == tools.Defer && prompt != nil {
		t.closePending(true)
		t.emit(&event.Message{Message: prompt}) // so that resuming has it
	}
	return halt(decision)
}

// runCalls takes calls through the gate, and reports whether the turn must end.
func (t *turn) runCalls(ctx context.Context, calls []tools.Request) (outcome event.Outcome, halted bool) {
	if len(calls) == 0 {
		return outcome, false
	}
	gate := t.gate()
	endings, decision := gate.CallAll(t.lend(ctx), calls)
	if ctx.Err() != nil {
		return failure(ctx.Err()), true
	}
	if outcome, halted = halt(decision); halted {
		return outcome, true
	}
	return t.countFailures(calls, func(i int) (ok, wrote bool) {
		ok = endings[i].Result.Success
		return ok, ok && gate.Tools.Find(calls[i].Name).Effect == tools.Write
	})
}

// runDirect is the turn for a call that the user makes.
func (t *turn) runDirect(ctx context.Context, tool string, args tools.Args, typed bool) event.Outcome {
	gate := t.gate()
	if entry := gate.Tools.Find(tool); entry != nil {
		args = maps.Clone(args)
		_ = entry.Check(args) // so that the model is told "2" as 2; the gate reports mistakes
	}
	calls := t.identify([]tools.Request{{Name: tool, Arguments: string(args.JSON())}})
	gate.Typed = typed
	endings, decision := gate.CallAll(t.lend(ctx), calls)
	if len(endings) == 0 { // no message holds the call, so it cannot stay pending
		t.refuse(calls, decision.String())
	}
	if outcome, halted := halt(decision); halted {
		return outcome
	}
	end := endings[0]
	if end.Err == nil {
		t.closePending(true)
		t.note(fmt.Sprintf("I ran the tool %s with %s. Its result:\n\n%s", tool, calls[0].Arguments, end.Text))
	}
	if !end.Result.Success {
		return event.Outcome{Status: event.Failed, Reason: end.Text}
	}
	return event.Outcome{Status: event.Finished, Answer: end.Text}
}

// closePending gives a result to each call that a crash interrupted. It returns
// the calls that never ran, or closes those too if all is set.
func (t *turn) closePending(all bool) (waiting []tools.Request) {
	var interrupted []tools.Request
	t.mu.Lock()
	thread := t.history.thread(t.head.Thread)
	for _, call := range thread.calls {
		if thread.results[call.ID] == nil && thread.running[call.ID] {
			interrupted = append(interrupted, call)
		} else if thread.results[call.ID] == nil {
			waiting = append(waiting, call)
		}
	}
	t.mu.Unlock()
	for _, call := range interrupted {
		t.emit(&event.ToolEnd{ID: call.ID, Tool: call.Name, Output: tools.Failf(
			"interrupted: toolchat ended while this call was running, so it may or may not have taken effect").Text()})
	}
	if all {
		t.refuse(waiting, "not run: the conversation went on without it")
		return nil
	}
	return waiting
}

// refuse ends calls that do not go through the gate.
func (t *turn) refuse(calls []tools.Request, why string) {
	for _, call := range calls {
		args, _ := tools.ParseArgs(call.Arguments) // only to show them
		t.Started(call, nil, args, tools.Preview{})
		t.Ended(call, tools.Ending{Text: tools.Failf("%s", why).Text(), Err: errors.New(why)})
	}
}

func (t *turn) note(text string) {
	t.emit(&event.Message{Message: &tools.Message{Role: tools.RoleUser, Content: text, Note: true}})
}

func (t *turn) state() State { return t.stateOf(t.head.Thread) }

// inUse is the agent's tools, less those withdrawn in this turn.
func (t *turn) inUse() tools.Set {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.withdrawn == nil {
		return t.agent.Tools
	}
	return t.agent.Tools.Filter(func(e *tools.Entry) bool { return !slices.Contains(t.withdrawn, e.ID()) })
}

// finish completes an outcome with what the turn counted.
func (t *turn) finish(ctx context.Context, outcome event.Outcome) event.Outcome {
	if ctx.Err() != nil && outcome.Status != event.Finished {
		t.closePending(true)
		outcome = event.Outcome{Status: event.Cancelled, Reason: "cancelled"}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	outcome.Usage, outcome.Unapproved = t.usage, t.unapproved
	return outcome
}

func failure(err error) event.Outcome {
	if _, spent := errors.AsType[budgetError](err); spent {
		return event.Outcome{Status: event.Capped, Reason: err.Error()}
	}
	return event.Outcome{Status: event.Failed, Reason: err.Error()}
}

// halt is the outcome of a turn that a hook ended, if one did.
func halt(decision tools.Decision) (outcome event.Outcome, halted bool) {
	status, halted := map[tools.Action]event.Status{
		tools.Deny: event.Denied, tools.Defer: event.Deferred, tools.Stop: event.Stopped,
	}[decision.Action]
	return event.Outcome{Status: status, Reason: decision.String()}, halted
}
