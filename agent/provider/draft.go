package provider

import (
	"cmp"
	"fmt"
	"strings"

	"toolchat/tools"
)

const (
	maxReply = 32 << 20
	maxCalls = 128
	itemCost = 256 // counted for each item, so that empty ones are bounded too
)

// A draft is a reply while it arrives.
type draft struct {
	request *Request
	watch   func(Delta)

	text, reasoning growing
	refusal         string
	tags            thinkFilter
	calls           assembler
	usage           tools.Usage
	inputs          [3]int // usage.Input in the parts that Anthropic counts
	frame           frame
	size            int // of all that is kept, apart from calls

	streamed bool // it comes as server-sent events
	finished bool // the server has said why the model stopped
	ended    bool // nothing more is to come
	cut      bool
	ollama   bool
}

// growing is text of which a part has been reported.
type growing struct {
	strings.Builder
	reported int
}

func (g *growing) news() string {
	news := g.String()[g.reported:]
	g.reported = g.Len()
	return news
}

func newDraft(request *Request, watch func(Delta)) *draft {
	d := &draft{request: request, watch: watch, calls: assembler{declared: request.Tools}}
	d.tags.draft = d
	return d
}

func (d *draft) say(text string) {
	d.size += len(text)
	d.text.WriteString(text)
}

func (d *draft) think(text string) {
	d.size += len(text)
	d.reasoning.WriteString(text)
}

func (d *draft) refuse(text string) {
	if len(d.refusal) < maxErrorBody {
		d.refusal += text
	}
}

func (d *draft) report() {
	if news := d.reasoning.news(); news != "" {
		d.watch(Delta{Reasoning: news})
	}
	if news := d.text.news(); news != "" {
		d.watch(Delta{Text: news})
	}
}

// finish takes any wire's reason for stopping, with the server's explanation if it gave one.
func (d *draft) finish(reason, explanation string) error {
	switch reason = strings.ToLower(reason); {
	case reason == "" || reason == "null":
		return nil
	case containsAny(reason, "length", "max_tokens", "max_output_tokens", "token_limit", "context_window"):
		d.cut = true
	case containsAny(reason, "filter", "refusal", "safety", "recitation", "prohibited", "blocklist", "sensitive", "guardrail"):
		return refused(cmp.Or(d.refusal, explanation, reason))
	case containsAny(reason, "error", "abort", "cancel", "fail", "malformed", "insufficient", "timeout", "incomplete"):
		return passing("the server gave up on the reply: " + reason)
	}
	d.finished = true
	return nil
}

// stop takes the mark that ends a stream. Without a finish before it, it counts
// as one only if no call is left halfway.
func (d *draft) stop() {
	d.ended, d.finished = true, d.finished || !d.calls.halfway()
}

// kept is the size of the reply so far.
func (d *draft) kept() int { return d.size + d.calls.size }

func (d *draft) checkLimits() error {
	switch {
	case d.kept() > maxReply:
		return tooLarge()
	case len(d.calls.parts) > 2*maxCalls: // each may have been sent twice
		return tooManyCalls()
	}
	return nil
}

func tooManyCalls() *fault {
	return &fault{words: fmt.Sprintf("the reply is over the limit of %d calls", maxCalls), hint: "ask for less at a time"}
}

// message returns the finished reply, or says why it is no answer.
func (d *draft) message() (*tools.Message, error) {
	d.tags.flush()
	d.report()
	m := &tools.Message{Role: tools.RoleAssistant, Content: d.text.String(), Reasoning: d.reasoning.String(), Calls: d.calls.finish(d.cut)}
	splitThought(m)
	switch {
	case d.refusal != "":
		return nil, refused(d.refusal)
	case len(m.Calls) > maxCalls:
		return nil, tooManyCalls()
	case !speaks(m) && !d.cut && !followsResult(d.request):
		return nil, &fault{words: "the model's reply is empty", hint: "ask again, or use another model", retries: 1}
	}
	return m, nil
}

// followsResult reports whether the model is to go on from a tool's result.
func followsResult(r *Request) bool {
	return len(r.Messages) > 0 && r.Messages[len(r.Messages)-1].Role == tools.RoleTool
}
