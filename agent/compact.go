package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

const summarySystem = "You write the summary that replaces the older part of a conversation between a user and an " +
	"assistant with tools. Keep the user's goals and instructions, decisions, what was done and found, exact names, " +
	"paths and numbers, and what is still open. Be brief. Write only the summary."

// bytesPerToken errs low, so that what is sized with it fits.
const bytesPerToken = 3

var errNothingOld = errors.New("there is nothing to summarise yet")

// window is the model's context size in tokens, or 0 if that is not known.
func (t *turn) window() int {
	if model, ok := t.model.(interface{ ContextWindow() int }); ok {
		return model.ContextWindow()
	}
	return 0
}

// nearLimit reports whether the next request would fill most of the context.
func (t *turn) nearLimit() bool {
	window := t.window()
	if window == 0 {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	thread := t.history.thread(t.head.Thread)
	return thread.context+tokens(thread.messages[thread.counted:]...) > window*8/10
}

func tokens(messages ...*tools.Message) int {
	return provider.EstimateTokens(&provider.Request{Messages: messages})
}

// compact summarises the older messages. In the middle of a turn, the prompt
// and the latest messages stay as they are.
func (t *turn) compact(ctx context.Context, midTurn bool) error {
	messages := t.state().Messages
	room := tokens(messages...) // if the server refused this much, the window is smaller
	if window := t.window(); window > 0 && (window < room || !midTurn) {
		room = window
	}
	drop, prompt, clip := len(messages), -1, 0
	if midTurn {
		drop, prompt = recent(messages, room/4), tools.LastPrompt(messages)
	}
	if share := room / 2; midTurn && drop == len(messages) {
		if t.window() == 0 { // it may be far smaller than what was refused
			share /= 2
		}
		drop, clip = lastRound(messages, share)
	}
	var parts []string
	worth := false
	for i, message := range messages[:drop] {
		parts = append(parts, transcribe(message))
		worth = worth || i != prompt && (i > 0 || !message.Note) // not only the prompt or an earlier summary
	}
	if clip > 0 {
		t.emit(&event.Notice{Text: "a tool's result is too long for the model's context, so the model gets only its head and tail"})
	}
	if !worth && clip > 0 {
		t.emit(&event.Compact{Clip: clip})
		return nil
	} else if !worth {
		return errNothingOld
	}
	size := max(room/2*bytesPerToken, 2000)
	if t.window() == 0 && !midTurn { // the model has taken all this before
		size = max(size*4, 2000)
	}
	summary, err := t.summarise(ctx, parts, size)
	if err != nil {
		return err
	}
	t.emit(&event.Compact{Summary: summary, Drop: drop, KeepPrompt: midTurn, Clip: clip})
	return nil
}

// recent returns where the last messages begin that fit in room. It never parts a call from its result.
func recent(messages []*tools.Message, room int) int {
	start := len(messages)
	for i := len(messages) - 1; i >= 0; i-- {
		if room -= tokens(messages[i]); room < 0 {
			break
		}
		if messages[i].Role != tools.RoleTool {
			start = i
		}
	}
	return start
}

// lastRound returns where the calls begin whose results the model has yet to read; if those were summarised,
// it would make them again. If they pass room, clip is the bytes that each result may keep.
func lastRound(messages []*tools.Message, room int) (start, clip int) {
	const least = 200
	start = len(messages) - 1
	for start > 0 && messages[start].Role == tools.RoleTool {
		start--
	}
	results := len(messages) - 1 - start
	if results == 0 {
		return len(messages), 0
	} else if tokens(messages[start:]...) <= room {
		return start, 0
	}
	if clip = (room - tokens(messages[start])) * bytesPerToken / results; clip < least {
		return len(messages), 0 // the calls themselves are too long
	}
	return start, clip
}

func transcribe(message *tools.Message) string {
	var text strings.Builder
	fmt.Fprintf(&text, "[%s]\n%s\n", message.Role, message.Content)
	for _, call := range message.Calls {
		fmt.Fprintf(&text, "(calls %s with %s)\n", call.Name, call.Arguments)
	}
	return text.String()
}

// summarise folds parts into one summary, in requests of about size bytes. If
// the server finds one too long, the size is halved.
func (t *turn) summarise(ctx context.Context, parts []string, size int) (summary string, err error) {
	const smallest = 500
	for len(parts) > 0 {
		var text strings.Builder
		if summary != "" {
			text.WriteString("[summary of what came before]\n" + tools.Clip(summary, size/2) + "\n")
		}
		room, taken := size-text.Len(), 0
		for taken < len(parts) && (taken == 0 || len(parts[taken]) <= room) {
			text.WriteString(tools.Clip(parts[taken], room))
			room -= len(parts[taken])
			taken++
		}
		text.WriteString("\n[end]\nSummarise the conversation above.")
		reply, err := t.request(ctx, &provider.Request{System: summarySystem, Messages: []*tools.Message{Prompt(text.String())}}, func(provider.Delta) {})
		if errors.Is(err, provider.ErrOverflow) && size > smallest {
			size = min(size, text.Len()) / 2
			continue
		} else if err != nil {
			return "", err
		}
		t.emit(&event.Spend{Model: t.model.Name(), Usage: reply.Usage})
		if reply.Cut {
			return "", errors.New("the summary was cut at the model's length limit; raise the limit in the provider's body")
		}
		if summary, parts = strings.TrimSpace(reply.Message.Content), parts[taken:]; summary == "" {
			return "", errors.New("the model gave an empty summary")
		}
	}
	return summary, nil
}
