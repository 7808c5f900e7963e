package tools

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Question asks the user whether a call may run.
type Question struct {
	ID      string // the call's
	Agent   string // who wants it; empty for the top-level model
	Tool    string
	Args    Args
	Preview Preview // its Text is never empty
	Reason  string  // why this call asks, if it is not only the tool's effect
	// Always says what answering "always" would cover. If it is empty, that answer is not on offer.
	Always string
}

// An Answer is the user's reply. Its zero value refuses.
type Answer struct {
	Allow  bool
	Always bool
	Reason string // for the model, with a refusal
}

// An Approver decides which calls may run, and remembers "always". Its zero
// value refuses every call that asks.
type Approver struct {
	Yes   func(*Entry) bool // lifts AskUsually, as --yes does
	Allow func(*Entry) bool // lifts every level, as --allow does
	// Ask puts a question to the user, never two at once. It is nil when nobody is there.
	Ask func(ctx context.Context, question Question) (Answer, error)

	once   sync.Once
	turn   chan struct{} // held while asking; a channel, so that waiting can be cancelled
	always map[grant]bool
}

type grant struct{ tool, version, covers string }

// An UnapprovedError reports a call that needed approval when nobody could be asked.
type UnapprovedError struct {
	Tool string
	Flag string // the flag that would have allowed it
}

func (e *UnapprovedError) Error() string {
	return fmt.Sprintf("%s was not run: it needs the user's approval, and nobody could be asked", e.Tool)
}

// level is how much consent the call needs, and why if that is not obvious.
func level(call *Call, plan Plan) (Ask, string) {
	ask, reason := call.Tool.Ask, ""
	switch {
	case call.Tool.AskIf != nil:
		ask = AskNever
		var holds bool
		if err := safely("it", func() (err error) { holds, err = call.Tool.AskIf(call.Args); return err }); err != nil {
			ask, reason = AskAlways, "its ask condition failed: "+err.Error()
		} else if holds {
			ask, reason = AskAlways, "its ask condition holds"
		}
	case ask == AskByEffect && call.Tool.Effect == Read:
		ask = AskNever
	case ask == AskByEffect:
		ask = AskUsually
	}
	if plan.Reason != "" {
		reason = plan.Reason
	}
	return max(ask, plan.Ask), reason
}

// approve returns why the call may run, or an error for the model.
func (a *Approver) approve(ctx context.Context, call *Call, plan Plan) (string, error) {
	tool := call.Tool
	ask, reason := level(call, plan)
	switch {
	case ask == AskNever && tool.Effect == Read:
		return "it only reads", nil
	case ask == AskNever:
		return "this tool does not ask", nil
	case a.Allow != nil && a.Allow(tool):
		return "--allow names it", nil
	case ask == AskUsually && a.Yes != nil && a.Yes(tool):
		return "--yes was given", nil
	case a.Ask == nil && ask == AskUsually:
		return "", &UnapprovedError{tool.Alias, "--allow " + tool.Alias + " or --yes"}
	case a.Ask == nil:
		return "", &UnapprovedError{tool.Alias, "--allow " + tool.Alias}
	}

	defer pauseClocks(ctx)()
	a.once.Do(func() { a.turn, a.always = make(chan struct{}, 1), map[grant]bool{} })
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	key := grant{tool.ID(), tool.Version, plan.Covers}
	question := Question{ID: call.ID, Agent: call.Agent, Tool: tool.Alias, Args: call.Args, Preview: plan.Preview, Reason: reason}
	if ask == AskUsually {
		if a.always[key] {
			return `you answered "always"`, nil
		}
		if question.Always = plan.Covers; plan.Covers == "" {
			question.Always = "every call of " + tool.Alias
		}
	}
	answer, err := a.Ask(ctx, question)
	switch {
	case err != nil:
		return "", err
	case !answer.Allow && answer.Reason != "":
		return "", errors.New("the user refused this call, saying: " + answer.Reason)
	case !answer.Allow:
		return "", errors.New("the user refused this call")
	case answer.Always && ask == AskUsually:
		a.always[key] = true
	}
	return "you approved it", nil
}
