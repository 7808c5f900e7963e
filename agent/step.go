package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// trickle is the size in bytes below which a piece of text shows that the server is the slower side.
const trickle = 200

// step gets the model's next message, making room for it if need be.
func (t *turn) step(ctx context.Context) (*provider.Reply, error) {
	if t.nearLimit() {
		// The request may fit after all, so only a spent budget ends the turn here.
		if err := t.compact(ctx, true); err != nil && !errors.Is(err, errNothingOld) && ctx.Err() == nil {
			t.emit(&event.Notice{Text: "could not summarise the older turns: " + err.Error()})
		}
	}
	reply, err := t.generate(ctx)
	if errors.Is(err, provider.ErrOverflow) {
		if failed := t.compact(ctx, true); errors.Is(failed, errNothingOld) {
			return nil, err
		} else if failed != nil {
			return nil, failed
		}
		reply, err = t.generate(ctx)
	}
	if err != nil {
		return nil, err
	}
	message := *reply.Message
	message.Role, message.Calls = tools.RoleAssistant, t.identify(message.Calls)
	t.emit(&event.Message{Message: &message, Model: t.model.Name(), Usage: reply.Usage})
	return &provider.Reply{Message: &message, Cut: reply.Cut}, nil
}

// generate sends the conversation, and streams the reply as events.
func (t *turn) generate(ctx context.Context) (*provider.Reply, error) {
	request := &provider.Request{System: t.agent.System, Messages: t.state().Messages, Tools: t.inUse().Declarations()}
	t.mu.Lock()
	request.Cache = &t.history.thread(t.head.Thread).cache
	t.mu.Unlock()
	if t.agent.Schema != nil {
		request.Schema = tools.JSON(t.agent.Schema)
		request.System += "\n\nGive your final answer as JSON alone, meeting this JSON Schema:\n" + string(request.Schema)
	}

	var text, reasoning *stream
	restart := func() {
		text = t.stream(false, func(s string) event.Event { return &event.Text{Head: t.head, Text: s} })
		reasoning = t.stream(false, func(s string) event.Event { return &event.Reasoning{Head: t.head, Text: s} })
	}
	restart()
	reply, err := t.request(ctx, request, func(delta provider.Delta) {
		switch {
		case delta.Text != "":
			reasoning.flush()
			text.add(delta.Text)
		case delta.Reasoning != "":
			reasoning.add(delta.Reasoning)
		case delta.Retry != nil:
			restart()
		}
		if size := len(delta.Text) + len(delta.Reasoning); size > 0 && size < trickle {
			time.Sleep(t.Pace / 8) // waking for each token would cost more than drawing them
		}
	})
	reasoning.flush()
	text.flush()
	return reply, err
}

// request makes one model request, if the budgets allow it, and counts it.
func (t *turn) request(ctx context.Context, request *provider.Request, watch func(provider.Delta)) (*provider.Reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := t.takeStep(); err != nil {
		return nil, err
	}
	reply, err := t.model.Generate(ctx, request, func(delta provider.Delta) {
		if delta.Retry != nil {
			t.emit(&event.Retry{Reason: delta.Retry.Reason, WaitMS: delta.Retry.Wait.Milliseconds()})
		} else if delta.Warning != "" {
			t.emit(&event.Notice{Text: delta.Warning})
		}
		watch(delta)
	})
	if err == nil {
		t.spend(reply.Usage)
	}
	return reply, err
}

// identify gives each call an id that no other call in the session has.
func (t *turn) identify(calls []tools.Request) []tools.Request {
	calls = slices.Clone(calls)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.history.thread(t.head.Thread) // makes the maps
	for i := range calls {
		for !tools.ValidName(calls[i].ID) || t.history.ids[calls[i].ID] {
			calls[i].ID = rand.Text()[:9]
		}
		t.history.ids[calls[i].ID] = true
	}
	return calls
}
