package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/tools"
	"toolchat/ui/show"
)

const pulse = 120 * time.Millisecond // of the spinner, which turns only during a turn

// A turn is the one that is going on.
type turn struct {
	cancel  func()
	began   time.Time
	message *message // nil unless the user sent one
	direct  bool     // it is a call without the model
	items   int      // in the transcript before it

	heard    bool // the prompt has joined the conversation
	answered bool // the model has said or called something
	retry    *event.Retry
	drawn    time.Time
}

// start begins a turn, and has its events brought to the model.
func (m *model) start(t *turn, run func(context.Context) <-chan event.Event) tea.Cmd {
	ctx, cancel := context.WithCancel(m.ctx)
	t.cancel, t.began, t.items, m.turn = cancel, time.Now(), len(m.transcript.items), t
	m.transcript.follow()
	events, send := run(ctx), m.send
	m.turns.Go(func() {
		defer cancel()
		pump(events, func(batch []event.Event) { send(then(func(m *model) tea.Cmd { return m.applyAll(batch) })) })
	})
	return t.tick()
}

// tick redraws while the turn lasts. As long as events do that, it only looks in now and then.
func (t *turn) tick() tea.Cmd {
	wait := pulse
	if time.Since(t.drawn) < 2*show.Frame {
		wait = 4 * pulse
	}
	return after(wait, func(m *model) tea.Cmd {
		if m.turn != t {
			return nil
		}
		return t.tick()
	})
}

// pump hands over the events that are waiting, as one batch. Done goes only when the turn has let go of the host.
func pump(events <-chan event.Event, deliver func([]event.Event)) {
	var batch []event.Event
	for e := range events {
		batch = append(batch, e)
		if _, last := e.(*event.Done); !last && len(events) == 0 {
			deliver(batch)
			batch = nil
		}
	}
	deliver(batch)
}

func (m *model) applyAll(batch []event.Event) tea.Cmd {
	var cmds []tea.Cmd
	m.turn.drawn = time.Now()
	for _, e := range batch {
		m.show(e)
		cmds = append(cmds, m.react(e))
	}
	return tea.Batch(cmds...)
}

// react does what a live event asks for, beyond showing it.
func (m *model) react(e event.Event) tea.Cmd {
	t := m.turn
	switch e := e.(type) {
	case *event.Text, *event.Reasoning:
		t.retry = nil
	case *event.Retry:
		t.retry = e
	case *event.Message:
		t.retry, t.heard, t.answered = nil, true, t.answered || e.Message.Role == tools.RoleAssistant
		m.takeStock()
	case *event.Approval:
		return m.askApproval(e)
	case *event.Terminal:
		return m.stepAside(func(errand) error { e.Use(); return nil }, nil)
	case *event.ToolEnd:
		if m.question != nil && m.question.call == e.ID {
			m.question = nil
		}
	case *event.Done:
		return m.finish(e.Outcome)
	}
	return nil
}

func (m *model) finish(outcome event.Outcome) tea.Cmd {
	t := m.turn
	m.turn, m.question = nil, nil
	var back []string
	if t.message != nil && !t.answered && (outcome.Status == event.Failed || !t.heard) {
		// It came to nothing, so it goes back to the input, to be sent again or changed.
		if t.heard {
			_ = m.host.Conversation.Record(&event.Undo{}) // the turn has reported a log that cannot be written
			m.transcript.items = slices.Delete(m.transcript.items, t.items, min(t.items+1, len(m.transcript.items)))
		}
		m.failed, back = t.message, []string{t.message.text}
	}
	switch outcome.Status {
	case event.Finished:
	case event.Cancelled:
		m.transcript.notice(muted, "Cancelled.")
	case event.Deferred:
		m.transcript.notice(warn, outcome.Reason+"\n"+show.Count(m.host.Conversation.State().Pending, "call")+
			" pending. Enter on an empty line tries again; a new prompt, /run or /compact drops them.")
	case event.Failed:
		if !t.direct || !t.heard { // else the result has been shown
			m.transcript.notice(bad, outcome.Reason)
		}
	default:
		m.transcript.notice(warn, fmt.Sprintf("The turn was %s: %s", outcome.Status, outcome.Reason))
	}
	if outcome.Status != event.Finished { // what was queued counted on an answer
		for _, queued := range m.queue {
			if queued.command != nil { // it would take the prompts after it for its arguments
				m.transcript.notice(muted, "Not run: "+show.Line(queued.text, 200))
			} else if !queued.resume {
				back = append(back, queued.text)
			}
		}
		if m.queue = nil; len(back) > 0 {
			m.input.offer(strings.Join(back, "\n\n"))
		}
	}
	return m.serversChanged()
}

// takeStock notes what the status line shows.
func (m *model) takeStock() {
	state, last := m.host.Conversation.State(), m.view.Model
	m.view, m.tokens, m.context = m.host.View(), state.Usage.Total, state.Context
	m.view.Model = cmp.Or(m.view.Model, last) // after a reload, the next request opens it again
}

// A runner is [host.Host.Run] or [host.Host.RunGranted].
type runner func(ctx context.Context, alias string, args tools.Args, typed bool) <-chan event.Event

func (m *model) direct(run runner, alias string, args tools.Args, typed bool) tea.Cmd {
	return m.start(&turn{direct: true}, func(ctx context.Context) <-chan event.Event { return run(ctx, alias, args, typed) })
}

// activity says what the turn is doing.
func (m *model) activity() string {
	t, doing := m.turn, "thinking"
	switch n := len(m.trace.open); {
	case m.question != nil:
		return m.theme.paint(warn, "waiting for your answer")
	case t.retry != nil:
		wait := time.Until(t.retry.Time.Add(time.Duration(t.retry.WaitMS) * time.Millisecond))
		return m.theme.paint(warn, fmt.Sprintf("%s retrying in %s: %s", spinner(), max(wait+time.Second/2, 0).Round(time.Second), show.Line(t.retry.Reason, m.width)))
	case n > 0:
		doing = "running " + show.Line(m.trace.open[n-1].Tool, 40)
	case m.transcript.reply != nil:
		doing = "writing"
	}
	return m.theme.paint(accent, spinner()) + m.theme.paint(muted, " "+doing+" "+elapsed(t.began)+" · Esc cancels")
}
