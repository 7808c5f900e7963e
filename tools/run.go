package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// grace is how long a tool has to return once its context has ended. After
// that it is left behind, since a goroutine cannot be killed.
const grace = 2 * time.Second

// run is the last part of the gate's path: the tool itself, then the after hooks.
func (g *Gate) run(turn context.Context, request Request, call *Call, plan Plan, allowed string) Ending {
	if turn.Err() != nil { // it may have waited for a free slot
		return g.refuse(turn, request, nil)
	}
	ctx, cancel := context.WithCancelCause(withCall(turn, call))
	defer cancel(nil)
	if limit := call.Tool.Timeout; limit > 0 {
		var stop func() bool
		ctx, stop = startClock(ctx, limit, func() {
			cancel(fmt.Errorf("timed out after %s; the tool's timeout setting raises that", limit))
		})
		defer stop()
	}
	call.Output = g.Watcher.Running(call, allowed, func() { cancel(errors.New("stopped by the user")) })

	start := time.Now()
	result := await(ctx, plan)
	end := Ending{Result: g.mask(result), Took: time.Since(start)}
	end.Text = Clip(end.Result.Text(), call.Tool.MaxOutput)
	g.Watcher.Ended(request, end)

	for _, hook := range g.Hooks.AfterTool {
		// An audit must see the calls that were cancelled too.
		if err := safely("the hook", func() error { return hook(context.WithoutCancel(turn), call, end.Result, end.Took) }); err != nil {
			g.Watcher.Warn(fmt.Errorf("after %s: %w", call.Tool.Alias, err))
		}
	}
	return end
}

// await runs a plan, and survives one that panics or ignores its context.
func await(ctx context.Context, plan Plan) Result {
	done := make(chan Result, 1)
	go func() {
		if err := safely("the tool", func() error { done <- plan.Run(ctx); return nil }); err != nil {
			done <- Fail(err)
		}
	}()
	var result Result
	select {
	case result = <-done:
	case <-ctx.Done():
		select {
		case result = <-done:
		case <-time.After(grace):
			result.Message = "the tool did not stop, and may still be running"
		}
	}
	if result.Success || ctx.Err() == nil {
		return result
	}
	switch cause, said := Interruption(ctx), result.Message; {
	case said == "" || strings.HasSuffix(said, cause) || strings.HasSuffix(said, ctx.Err().Error()):
		result.Message = cause
	case !strings.HasPrefix(said, cause):
		result.Message = cause + "\n" + said
	}
	return result
}

// Interruption says why a call's context has ended. The gate puts it in front of a failure that lacks it.
func Interruption(ctx context.Context) string {
	if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.Canceled) {
		return cause.Error()
	}
	return "cancelled by the user"
}

func (g *Gate) mask(result Result) Result {
	result.Message, result.Data = g.Scope.Mask(result.Message), MaskJSON(result.Data, g.Scope.Mask)
	return result
}
