package mock

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"toolchat/tools"
)

// A Reply is streamed in the order of its fields, a word at a time.
type Reply struct {
	Reasoning string
	Text      string
	// Pause, if set, holds the stream here until it is closed or the client leaves.
	Pause <-chan struct{}
	More  string // text after the pause
	Calls []Call
	Cut   bool        // it ends at the length limit
	Usage tools.Usage // 10 tokens in and 5 out if zero

	// Status, if set, makes the reply an HTTP error whose message is Text.
	Status int
	Header http.Header
}

// A Call asks for a tool. An empty ID becomes "call_REQUEST_N", counting both from 1.
type Call struct{ ID, Name, Args string }

// Text is a reply that says text.
func Text(text string) Reply { return Reply{Text: text} }

// Calls is a reply that calls tools, given as pairs of a name and JSON arguments.
func Calls(pairs ...string) Reply {
	var reply Reply
	for i := 0; i < len(pairs); i += 2 {
		reply.Calls = append(reply.Calls, Call{Name: pairs[i], Args: pairs[i+1]})
	}
	return reply
}

// Error is a reply that fails with an HTTP status.
func Error(status int, message string) Reply { return Reply{Status: status, Text: message} }

// Overflow is the error for a conversation that is too long.
func Overflow() Reply {
	return Error(http.StatusBadRequest, "This model's maximum context length was exceeded. Please reduce the length of the messages.")
}

func (r Reply) write(ctx context.Context, w http.ResponseWriter, number int) {
	maps.Copy(w.Header(), r.Header)
	if r.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(r.Status)
		fmt.Fprintf(w, `{"error":{"message":%s}}`, tools.JSON(r.Text))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	flush := func() { _ = http.NewResponseController(w).Flush() } // it fails only if the client is gone
	send := func(delta string, args ...any) {
		fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":`+delta+"}]}\n\n", args...)
		flush()
	}
	say := func(field, text string) {
		for word := range strings.SplitAfterSeq(text, " ") {
			if word != "" {
				send(`{%q:%s}`, field, tools.JSON(word))
			}
		}
	}
	send(`{"role":"assistant"}`)
	say("reasoning_content", r.Reasoning)
	say("content", r.Text)
	if r.Pause != nil {
		select {
		case <-r.Pause:
		case <-ctx.Done():
			return
		}
	}
	say("content", r.More)
	finish := "stop"
	for i, call := range r.Calls {
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", number, i+1))
		send(`{"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, tools.JSON(id), tools.JSON(call.Name))
		send(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, tools.JSON(call.Args))
		finish = "tool_calls"
	}
	if r.Cut {
		finish = "length"
	}
	send(`{},"finish_reason":%q`, finish)
	usage := cmp.Or(r.Usage, tools.Usage{Input: 10, Output: 5})
	fmt.Fprintf(w, `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`+"\n\ndata: [DONE]\n\n",
		usage.Input, usage.Output, max(usage.Total, usage.Input+usage.Output))
}
