// Package pipe writes a turn's events to stdout and stderr, as text or as JSON.
package pipe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"toolchat/agent/event"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// A Printer writes one turn. With only Out and Err set, Out gets the final answer alone.
type Printer struct {
	Out, Err io.Writer
	JSON     bool    // an event per line
	Stream   bool    // text as it comes
	Verbose  bool    // a line per call on Err
	Screen   *Screen // Out is a terminal, which gets rendered Markdown
	Asker    *Asker  // answers approvals; it must be set if the conversation is attended
	// Direct says that the turn is a tool's call. Its result is written as it is, even a failure.
	Direct bool

	sink   sink
	calls  map[string]*event.ToolStart
	needed map[string]bool
}

// A sink takes the top-level model's text.
type sink interface {
	add(text string)
	// end closes the message so far, and leaves the cursor at the start of a line.
	end()
}

// Print reads events to their end. If Out fails, it cancels the turn and returns that error.
func (p *Printer) Print(ctx context.Context, events <-chan event.Event, cancel func()) (event.Outcome, error) {
	out := &watched{Writer: p.Out, failed: cancel}
	p.calls, p.needed = map[string]*event.ToolStart{}, map[string]bool{}
	switch {
	case p.JSON || p.Direct:
	case p.Screen != nil:
		p.sink = p.Screen.start(out)
	case p.Stream:
		p.sink = &plain{out: out}
	}
	encoder := json.NewEncoder(escaping{out})
	encoder.SetEscapeHTML(false)
	var outcome event.Outcome
	for e := range events {
		if done, ok := e.(*event.Done); ok {
			outcome = done.Outcome
		}
		if p.handle(ctx, e) && p.JSON {
			_ = encoder.Encode(e) // out keeps the error
		}
	}
	switch {
	case p.JSON || p.sink != nil:
	case p.Direct && outcome.Status == event.Failed:
		p.result(out, outcome.Reason)
		return outcome, out.err
	case outcome.Status == event.Finished:
		p.result(out, outcome.Answer)
	}
	if outcome.Status != event.Finished && out.err == nil {
		p.say("toolchat: %s", outcome.Reason)
	}
	return outcome, out.err
}

func (p *Printer) result(out io.Writer, text string) {
	if !p.Direct || p.Screen != nil {
		text = markdown.Sanitize(text)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, _ = io.WriteString(out, text) // out keeps the error
}

// handle acts on an event, and reports whether it belongs in JSON output.
func (p *Printer) handle(ctx context.Context, e event.Event) bool {
	switch e := e.(type) {
	case *event.Text:
		if p.sink != nil && e.Agent == "" {
			p.sink.add(e.Text)
		}
	case *event.Message, *event.Done:
		if p.sink != nil && e.Header().Agent == "" {
			p.sink.end()
		}
	case *event.Retry:
		p.say("toolchat: %s; trying again in %s", e.Reason, (time.Duration(e.WaitMS) * time.Millisecond).Round(100*time.Millisecond))
	case *event.Notice:
		p.say("toolchat: %s", e.Text)
	case *event.Compact:
		if p.Verbose && e.Drop > 0 {
			p.say("toolchat: summarised %s to make room", show.Count(e.Drop, "older message"))
		}
	case *event.ToolStart:
		p.calls[e.ID] = e
	case *event.ToolEnd:
		p.ended(e)
	case *event.Approval:
		e.Reply(p.Asker.ask(ctx, p.Err, e.Question))
		return false
	case *event.Terminal:
		e.Use()
		return false
	}
	return true
}

func (p *Printer) ended(end *event.ToolEnd) {
	start := p.calls[end.ID]
	delete(p.calls, end.ID)
	if p.Verbose && (!p.Direct || end.Agent != "") {
		mark, args, last := "✓", "", show.Millis(end.DurationMS)
		if start != nil {
			args = show.Args(start.Args, 60)
		}
		if !end.OK {
			mark, last = "✗", show.Line(strings.TrimPrefix(end.Output, "Error: "), 100)
		}
		if end.Agent != "" {
			mark = "  " + end.Agent + ": " + mark
		}
		p.say("%s %s  (%s)", mark, strings.TrimSpace(show.Line(end.Tool, 64)+"  "+args), last)
	}
	if end.Needs != "" && !p.needed[end.Needs] {
		p.needed[end.Needs] = true
		p.say("toolchat: %s needs approval, and nobody could be asked; allow it with %s", end.Tool, end.Needs)
	}
}

func (p *Printer) say(format string, a ...any) {
	if p.sink != nil {
		p.sink.end()
	}
	fmt.Fprintln(p.Err, markdown.Sanitize(fmt.Sprintf(format, a...)))
}

// watched keeps the first error of a writer, and writes no more after it.
type watched struct {
	io.Writer
	failed func()
	err    error
}

func (w *watched) Write(p []byte) (int, error) {
	if w.err == nil {
		if _, w.err = w.Writer.Write(p); w.err != nil {
			w.failed()
		}
	}
	return len(p), nil
}

type escaping struct{ io.Writer }

func (w escaping) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(show.SafeJSON(p))
	return len(p), err
}
