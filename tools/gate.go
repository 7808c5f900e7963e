package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// A Gate takes every call down one path: in use? → validate → before hooks →
// approval → run → after hooks. Only Tools must be set, before the first use.
type Gate struct {
	Tools    Set // those in use
	Scope    Scope
	Hooks    Hooks
	Approver *Approver
	Watcher  Watcher
	// Typed says that the user wrote these calls, which is their approval.
	Typed bool

	once sync.Once
}

// A Watcher is told how calls go. Its methods may be called concurrently.
type Watcher interface {
	// Started comes first for every call. Its tool is nil if it is not in use.
	Started(request Request, tool *Entry, args Args, preview Preview)
	// Running comes just before the tool runs. It returns where live output goes.
	Running(call *Call, allowed string, stop func()) io.Writer
	// Ended comes last, once for every call that was not deferred.
	Ended(request Request, end Ending)
	// Warn reports an after hook that failed.
	Warn(err error)
}

// An Ending is how a call came out.
type Ending struct {
	Result Result
	Text   string // what the model sees: masked and clipped
	Took   time.Duration
	Err    error // why the gate did not run the call; nil if it ran
}

// maxParallel bounds the reads that run side by side.
const maxParallel = 16

// BeforeTurn asks the before_turn hooks.
func (g *Gate) BeforeTurn(ctx context.Context) Decision {
	g.once.Do(g.fill)
	return decide(ctx, g.Hooks.BeforeTurn, &g.Scope)
}

// Call takes one call through the gate.
func (g *Gate) Call(ctx context.Context, name string, args Args) Result {
	endings, halt := g.CallAll(ctx, []Request{{Name: name, Arguments: string(args.JSON())}})
	if len(endings) == 0 {
		return Failf("%s", halt)
	}
	return endings[0].Result
}

// CallAll takes calls through the gate in order. Neighbouring reads run side by
// side; a write waits for all before it, and runs alone. If a hook stops or
// defers the turn, halt says so. Deferred calls have no ending.
func (g *Gate) CallAll(ctx context.Context, requests []Request) (endings []Ending, halt Decision) {
	g.once.Do(g.fill)
	endings = make([]Ending, len(requests))
	var reads sync.WaitGroup
	defer reads.Wait()
	slots := make(chan struct{}, maxParallel)
	for i, request := range requests {
		tool := g.Tools.Find(request.Name)
		if tool != nil && tool.Effect != Read {
			reads.Wait()
		}
		call, plan, err := g.validate(ctx, request, tool)
		g.Watcher.Started(request, tool, call.Args, plan.Preview)
		if halt.Action == Stop {
			err = fmt.Errorf("not run: the turn was %s", halt)
		}
		if err == nil && ctx.Err() == nil {
			if decision := decide(ctx, g.Hooks.BeforeTool, call); decision.Action == Defer {
				reads.Wait()
				return endings[:i], decision
			} else if decision.Action != Proceed {
				if err = errors.New(decision.String()); decision.Action == Stop {
					halt = decision
				}
			}
		}
		allowed := "you ran it"
		if err == nil && ctx.Err() == nil && !g.Typed {
			allowed, err = g.Approver.approve(ctx, call, plan)
		}
		switch {
		case err != nil || ctx.Err() != nil:
			endings[i] = g.refuse(ctx, request, err)
		case tool.Effect == Read && len(requests) > 1:
			slots <- struct{}{}
			reads.Go(func() {
				endings[i] = g.run(ctx, request, call, plan, allowed)
				<-slots
			})
		default:
			endings[i] = g.run(ctx, request, call, plan, allowed)
		}
	}
	return endings, halt
}

func (g *Gate) fill() {
	g.Scope.fill()
	if g.Approver == nil {
		g.Approver = &Approver{}
	}
	if g.Watcher == nil {
		g.Watcher = unwatched{}
	}
}

// validate checks a request and prepares it. The call is never nil.
func (g *Gate) validate(ctx context.Context, request Request, tool *Entry) (*Call, Plan, error) {
	args, err := ParseArgs(request.Arguments)
	call := &Call{Scope: &g.Scope, ID: request.ID, Tool: tool, Args: args, Output: io.Discard}
	if tool == nil {
		return call, Plan{}, fmt.Errorf("the tool %q is not available; the tools in use are: %s",
			Shorten(request.Name, 2*maxAlias), cmp.Or(Shorten(strings.Join(g.Tools.Aliases(), ", "), 2000), "none"))
	}
	if err != nil {
		return call, Plan{}, err
	}
	if err := tool.Check(args); err != nil {
		return call, Plan{}, fmt.Errorf("invalid arguments: %w", err)
	}
	secrets, err := checkPaths(call) // before complete: the author's own paths may lie anywhere
	if err != nil {
		return call, Plan{}, fmt.Errorf("invalid arguments: %w", err)
	}
	tool.complete(args)
	plan, err := prepare(withCall(ctx, call), tool.tool, call)
	if err != nil {
		return call, Plan{}, err
	}
	if plan.Preview.Text == "" {
		plan.Preview.Text = tool.Alias + " " + string(args.JSON())
	}
	plan.AskAbout(secrets)
	return call, plan, nil
}

func (g *Gate) refuse(ctx context.Context, request Request, err error) Ending {
	if ctx.Err() != nil {
		err = errors.New("not run: the turn was cancelled")
	}
	end := Ending{Result: Fail(err), Err: err}
	end.Text = Clip(g.Scope.Mask(end.Result.Text()), DefaultMaxOutput)
	g.Watcher.Ended(request, end)
	return end
}

type unwatched struct{}

func (unwatched) Started(Request, *Entry, Args, Preview)  {}
func (unwatched) Running(*Call, string, func()) io.Writer { return io.Discard }
func (unwatched) Ended(Request, Ending)                   {}
func (unwatched) Warn(error)                              {}
