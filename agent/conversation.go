package agent

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"toolchat/agent/event"
	"toolchat/tools"
)

// A Log keeps the events of a session.
type Log interface {
	ID() string
	Append(e event.Event) error
}

// A Conversation is the state that turns build up. Its zero value is ready. It
// has one turn at a time, and its fields may change only between turns.
type Conversation struct {
	// Scope is the setting for calls. The turn fills in what it knows.
	Scope tools.Scope
	// Yes and Allow approve calls in advance, as in [tools.Approver].
	Yes, Allow func(*tools.Entry) bool
	// Attended says that the reader answers Approval and Terminal events.
	Attended bool
	// Live asks for ToolOutput events.
	Live bool
	// Pace is the least time between the pieces of a stream. No other event waits.
	Pace time.Duration
	// Secrets are masked in every event, and so from the model.
	Secrets Secrets

	mu       sync.Mutex
	log      Log
	logErr   error // the last write's
	history  history
	approver *tools.Approver
	spent    map[string]int // tokens by agent; outlives sessions
}

// Open starts on another session: a log, which may be nil, and the events it has so far.
func (c *Conversation) Open(log Log, past []event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.log, c.logErr, c.history, c.approver = log, nil, history{}, nil
	for _, e := range past {
		c.history.apply(e)
	}
}

// Send starts a turn in its own goroutine. A nil prompt goes on from where the
// conversation stands, with any pending calls first. The last event is a Done,
// and the channel must be read until it closes.
func (c *Conversation) Send(ctx context.Context, a *Agent, prompt *tools.Message) <-chan event.Event {
	return c.start(ctx, a, func(t *turn) event.Outcome { return t.run(ctx, prompt) })
}

// Run calls a tool without the model, as a turn whose answer is what the model
// would see. The result joins the conversation. If the user typed the call,
// that is its approval.
func (c *Conversation) Run(ctx context.Context, a *Agent, tool string, args tools.Args, typed bool) <-chan event.Event {
	return c.start(ctx, a, func(t *turn) event.Outcome { return t.runDirect(ctx, tool, args, typed) })
}

// Compact replaces the conversation, for the model, with a summary.
func (c *Conversation) Compact(ctx context.Context, a *Agent) <-chan event.Event {
	return c.start(ctx, a, func(t *turn) event.Outcome {
		t.closePending(true)
		if err := t.compact(ctx, false); err != nil {
			return failure(err)
		}
		return event.Outcome{Status: event.Finished}
	})
}

func (c *Conversation) start(ctx context.Context, a *Agent, run func(*turn) event.Outcome) <-chan event.Event {
	if c.approver == nil {
		c.approver = &tools.Approver{}
	}
	t := &turn{Conversation: c, agent: a, model: a.Model, hooks: a.Hooks, outbox: newOutbox(c.Pace)}
	c.approver.Yes, c.approver.Allow, c.approver.Ask = c.Yes, c.Allow, nil
	if c.Attended {
		c.approver.Ask = t.ask
	}
	go func() {
		var outcome event.Outcome
		defer func() {
			if cause := recover(); cause != nil { // else the program would die with its terminal left raw
				outcome = event.Outcome{Status: event.Failed, Reason: fmt.Sprintf("the turn crashed: %v\n%s", cause, debug.Stack())}
			}
			t.emit(&event.Done{Outcome: t.finish(ctx, outcome), Session: c.Session()})
			t.outbox.close()
		}()
		outcome = run(t)
	}()
	return t.outbox.events
}

// Record adds an event that happens between turns: Choices or Undo. An error
// says that the log could not keep it; the conversation has it all the same.
func (c *Conversation) Record(e event.Event) error {
	event.Stamp(e)
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keep(e)
}

func (c *Conversation) keep(e event.Event) error {
	c.history.apply(e)
	if c.log != nil {
		c.logErr = c.log.Append(e)
	}
	return c.logErr
}

// Session is the id of the log, or "" if there is none.
func (c *Conversation) Session() string {
	if c.log == nil {
		return ""
	}
	return c.log.ID()
}

// Events returns what has happened, without the turns that were undone.
func (c *Conversation) Events() []event.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.history.events)
}

// LastTurn returns the last prompt and the events since. Both are nil if there is none.
func (c *Conversation) LastTurn() (*tools.Message, []event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	marks := c.history.thread("").marks
	if len(marks) == 0 {
		return nil, nil
	}
	last := marks[len(marks)-1]
	return last.prompt, slices.Clip(c.history.events[last.event:])
}

// State sums up a conversation.
type State struct {
	Messages []*tools.Message // as the model is sent them
	Pending  int              // calls that have no result yet
	Usage    tools.Usage      // of the whole session
	Context  int              // tokens in the last request and its reply
	Choices  event.Choices
}

// State may be called during a turn.
func (c *Conversation) State() State { return c.stateOf("") }

func (c *Conversation) stateOf(key string) State {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.history.thread(key)
	return State{slices.Clip(t.messages), len(t.calls) - len(t.results), c.history.usage, t.context, c.history.choices}
}
