package tools

import (
	"context"
	"fmt"
	"time"
)

// Hooks watch and restrict turns and calls. A before hook that errs or panics denies.
type Hooks struct {
	BeforeTurn []func(ctx context.Context, scope *Scope) (Decision, error)
	BeforeTool []func(ctx context.Context, call *Call) (Decision, error)
	AfterTool  []func(ctx context.Context, call *Call, result Result, took time.Duration) error
}

// A Decision is a before hook's answer. Its zero value lets things go on.
type Decision struct {
	Action Action `json:"decision"`
	Reason string `json:"reason"`
}

// Action is what a hook decided.
type Action string

// The actions.
const (
	Proceed Action = ""
	Deny    Action = "deny"  // fails the call, or refuses the turn
	Defer   Action = "defer" // ends the turn, with this call and the later ones pending
	Stop    Action = "stop"  // ends the turn
)

func (d Decision) String() string {
	verb := map[Action]string{Deny: "denied", Defer: "deferred", Stop: "stopped"}[d.Action]
	if d.Reason == "" {
		return verb + " by a hook"
	}
	return verb + " by a hook: " + d.Reason
}

// decide asks hooks in order, until one objects.
func decide[T any](ctx context.Context, hooks []func(context.Context, T) (Decision, error), subject T) Decision {
	for _, hook := range hooks {
		var decision Decision
		if err := safely("the hook", func() (err error) { decision, err = hook(ctx, subject); return err }); err != nil {
			return Decision{Deny, err.Error()}
		}
		switch decision.Action {
		case Proceed:
		case Deny, Defer, Stop:
			return decision
		default:
			return Decision{Deny, fmt.Sprintf("unknown decision %q; use deny, defer or stop", decision.Action)}
		}
	}
	return Decision{}
}
