package tools_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"toolchat/internal/expect"
	"toolchat/tools"
)

// A journal is a Watcher that others can write in too.
type journal struct {
	mu    sync.Mutex
	lines []string
	stop  func() // of the last call that ran
}

func (j *journal) note(a ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, strings.TrimSpace(fmt.Sprintln(a...)))
}

func (j *journal) String() string { return strings.Join(j.lines, ", ") }

func (j *journal) Started(tools.Request, *tools.Entry, tools.Args, tools.Preview) { j.note("started") }
func (j *journal) Ended(tools.Request, tools.Ending)                              { j.note("ended") }
func (j *journal) Warn(err error)                                                 { j.note(err) }
func (j *journal) Running(_ *tools.Call, allowed string, stop func()) io.Writer {
	j.note(allowed)
	j.stop = stop
	return io.Discard
}

func doing(name string, run func(context.Context) tools.Result, options ...tools.Option) tools.Tool {
	return tools.Define(name, "", options...).Integer("n", "", tools.Optional).
		Run(func(ctx context.Context, _ tools.Args) tools.Result { return run(ctx) })
}

func idle(name string, options ...tools.Option) tools.Tool {
	return doing(name, func(context.Context) tools.Result { return tools.OK("ran") }, options...)
}

func wait(ctx context.Context) tools.Result {
	<-ctx.Done()
	return tools.Fail(ctx.Err())
}

func requests(names string) (list []tools.Request) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, tools.Request{Name: name})
	}
	return list
}

func texts(endings []tools.Ending) string {
	var list []string
	for _, end := range endings {
		list = append(list, end.Text)
	}
	return strings.Join(list, " | ")
}

func TestThePath(t *testing.T) {
	for call, want := range map[[2]string]string{
		{"w"}:              "started, before, ask, you approved it, run, ended, after",
		{"w", `{"n":"x"}`}: "started, ended",
		{"w", `{"n":`}:     "started, ended",
		{"other"}:          "started, ended",
	} {
		j := &journal{}
		gate := gateFor(doing("w", func(context.Context) tools.Result { j.note("run"); return tools.OK("") }))
		gate.Watcher = j
		gate.Hooks.BeforeTool = append(gate.Hooks.BeforeTool, func(context.Context, *tools.Call) (tools.Decision, error) {
			j.note("before")
			return tools.Decision{}, nil
		})
		gate.Hooks.AfterTool = append(gate.Hooks.AfterTool, func(context.Context, *tools.Call, tools.Result, time.Duration) error {
			j.note("after")
			return nil
		})
		gate.Approver = &tools.Approver{Ask: func(context.Context, tools.Question) (tools.Answer, error) {
			j.note("ask")
			return tools.Answer{Allow: true}, nil
		}}
		gate.CallAll(t.Context(), []tools.Request{{Name: call[0], Arguments: call[1]}})
		expect.Equal(t, j.String(), want)
	}
	expect.Equal(t, gateFor(idle("a"), idle("b")).Call(t.Context(), "c", nil).Message, `the tool "c" is not available; the tools in use are: a, b`)
}

// The clocks in these tests are synctest's, so no real time passes.
func TestReadsRunSideBySideAndAWriteIsABarrier(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		taking := func(name string, d time.Duration, options ...tools.Option) tools.Tool {
			return tools.Configure(tools.Planned(tools.Spec{Name: name}, func(context.Context, *tools.Call) (tools.Plan, error) {
				prepared := time.Since(start)
				return tools.Plan{Run: func(context.Context) tools.Result {
					<-time.After(d)
					return tools.OK(fmt.Sprint(name, " ", prepared, "-", time.Since(start)))
				}}, nil
			}), options...)
		}
		gate := gateFor(taking("slow", 3*time.Second, tools.ReadOnly), taking("quick", time.Second, tools.ReadOnly), taking("write", time.Second))
		gate.Typed = true
		endings, _ := gate.CallAll(t.Context(), requests("slow quick write write quick quick"))
		expect.Equal(t, texts(endings), "slow 0s-3s | quick 0s-1s | write 3s-4s | write 4s-5s | quick 5s-6s | quick 5s-6s")

		start = time.Now()
		gate.CallAll(t.Context(), requests(strings.Repeat("quick ", 33)))
		expect.Equal(t, time.Since(start), 3*time.Second) // sixteen at a time
	})
}

func TestHookDecisions(t *testing.T) {
	for _, c := range []struct {
		hook func() (tools.Decision, error)
		halt tools.Action
		want string
	}{
		{func() (tools.Decision, error) { return tools.Decision{Action: tools.Deny, Reason: "no"}, nil }, "", "ran | Error: denied by a hook: no | ran"},
		{func() (tools.Decision, error) { return tools.Decision{Action: tools.Defer}, nil }, tools.Defer, "ran"},
		{func() (tools.Decision, error) { return tools.Decision{Action: tools.Stop}, nil }, tools.Stop,
			"ran | Error: stopped by a hook | Error: not run: the turn was stopped by a hook"},
		{func() (tools.Decision, error) { return tools.Decision{}, errors.New("down") }, "", "ran | Error: denied by a hook: down | ran"},
		{func() (tools.Decision, error) { panic("oops") }, "", "ran | Error: denied by a hook: the hook crashed: oops | ran"},
		{func() (tools.Decision, error) { return tools.Decision{Action: "dney"}, nil }, "",
			`ran | Error: denied by a hook: unknown decision "dney"; use deny, defer or stop | ran`},
	} {
		gate := gateFor(idle("a", tools.ReadOnly), idle("b", tools.ReadOnly))
		gate.Typed = true // which does not lift hooks
		gate.Hooks.BeforeTool = append(gate.Hooks.BeforeTool, func(_ context.Context, call *tools.Call) (tools.Decision, error) {
			if call.Tool.Name == "a" {
				return tools.Decision{}, nil
			}
			return c.hook()
		})
		endings, halt := gate.CallAll(t.Context(), requests("a b a"))
		expect.Equal(t, texts(endings), c.want)
		expect.Equal(t, halt.Action, c.halt)

		gate.Hooks.BeforeTurn = append(gate.Hooks.BeforeTurn, func(context.Context, *tools.Scope) (tools.Decision, error) { return c.hook() })
		expect.Equal(t, gate.BeforeTurn(t.Context()).Action, cmp.Or(c.halt, tools.Deny))
	}
}

func TestAFailedAfterHookOnlyWarns(t *testing.T) {
	j, gate := &journal{}, gateFor(idle("a", tools.ReadOnly))
	gate.Watcher = j
	gate.Hooks.AfterTool = append(gate.Hooks.AfterTool,
		func(context.Context, *tools.Call, tools.Result, time.Duration) error { panic("oops") },
		func(context.Context, *tools.Call, tools.Result, time.Duration) error { return errors.New("disk full") })
	expect.Equal(t, gate.Call(t.Context(), "a", nil).Text(), "ran")
	expect.Equal(t, j.String(), "started, it only reads, ended, after a: the hook crashed: oops, after a: disk full")
}

func TestTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		gate := gateFor(doing("waits", wait, tools.ReadOnly), doing("deaf", func(context.Context) tools.Result { <-release; return tools.OK("") }, tools.ReadOnly))
		const cause = "timed out after 1m0s; the tool's timeout setting raises that"
		expect.Equal(t, gate.Call(t.Context(), "waits", nil).Message, cause)
		expect.Equal(t, gate.Call(t.Context(), "deaf", nil).Message, cause+"\nthe tool did not stop, and may still be running")
	})
}

func TestWaitingForApprovalIsNotTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner := gateFor(idle("inner"))
		inner.Approver = &tools.Approver{Ask: func(context.Context, tools.Question) (tools.Answer, error) {
			<-time.After(time.Hour)
			return tools.Answer{Allow: true}, nil
		}}
		outer := gateFor(doing("outer", func(ctx context.Context) tools.Result {
			<-time.After(40 * time.Second)
			expect.Equal(t, inner.Call(ctx, "inner", nil).Text(), "ran")
			return wait(ctx)
		}))
		outer.Approver = inner.Approver
		start := time.Now()
		expect.Equal(t, strings.HasPrefix(outer.Call(t.Context(), "outer", nil).Message, "timed out"), true)
		expect.Equal(t, time.Since(start), 2*time.Hour+time.Minute)
	})
}

func TestCancelGivesEveryCallOneResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	gate := gateFor(doing("a", func(ctx context.Context) tools.Result { cancel(); return wait(ctx) }), idle("b"))
	gate.Typed = true
	var audited []error
	gate.Hooks.AfterTool = append(gate.Hooks.AfterTool, func(ctx context.Context, _ *tools.Call, _ tools.Result, _ time.Duration) error {
		audited = append(audited, ctx.Err())
		return nil
	})
	endings, _ := gate.CallAll(ctx, requests("a b"))
	expect.Equal(t, texts(endings), "Error: cancelled by the user | Error: not run: the turn was cancelled")
	expect.Equal(t, slices.Equal(audited, []error{nil}), true)
}

func TestStoppingOneCallLeavesTheRest(t *testing.T) {
	j := &journal{}
	gate := gateFor(doing("a", func(ctx context.Context) tools.Result { j.stop(); return wait(ctx) }), idle("b"))
	gate.Watcher, gate.Typed = j, true
	endings, _ := gate.CallAll(t.Context(), requests("a b"))
	expect.Equal(t, texts(endings), "Error: stopped by the user | ran")
}

func TestPanicsAreFailures(t *testing.T) {
	gate := gateFor(doing("a", func(context.Context) tools.Result { panic("in run") }, tools.ReadOnly),
		tools.Planned(tools.Spec{Name: "b"}, func(context.Context, *tools.Call) (tools.Plan, error) { panic("in prepare") }))
	endings, _ := gate.CallAll(t.Context(), requests("a b"))
	expect.Equal(t, texts(endings), "Error: the tool crashed: in run | Error: the tool crashed: in prepare")
}

func TestResultsAreMaskedBeforeTheyAreClipped(t *testing.T) {
	gate := gateFor(doing("a", func(context.Context) tools.Result {
		return tools.Result{Success: true, Message: strings.Repeat("hush-hush ", 100), Data: tools.JSON([]string{"hush-hush"})}
	}, tools.ReadOnly, func(s *tools.Spec) { s.MaxOutput = 100 }))
	gate.Scope.Mask = strings.NewReplacer("hush-hush", "***").Replace
	endings, _ := gate.CallAll(t.Context(), requests("a"))
	if text := endings[0].Text; len(text) > 100 || strings.Contains(text+endings[0].Result.Text(), "hu") || !strings.HasSuffix(text, `["***"]`) {
		t.Errorf("got %q", text)
	}
}

func TestOutputThatQuotesACutIsStillClipped(t *testing.T) {
	quoted := tools.Clip(strings.Repeat("x", 1000), 150)
	gate := gateFor(doing("a", func(context.Context) tools.Result { return tools.OK(quoted) }, tools.ReadOnly, func(s *tools.Spec) { s.MaxOutput = 100 }))
	if endings, _ := gate.CallAll(t.Context(), requests("a")); len(endings[0].Text) > 100 {
		t.Errorf("got %q", endings[0].Text)
	}
}

// BenchmarkGate is the whole path around a function that does nothing.
func BenchmarkGate(b *testing.B) {
	type args struct {
		Query string `json:"query"`
		Limit int    `json:"limit" default:"10" min:"1"`
	}
	gate := gateFor(tools.Func("search", "", func(_ context.Context, a args) (string, error) { return a.Query, nil }, tools.ReadOnly))
	calls := []tools.Request{{Name: "search", Arguments: `{"query": "red kettle", "limit": 5}`}}
	b.ReportAllocs()
	for b.Loop() {
		if endings, _ := gate.CallAll(b.Context(), calls); !endings[0].Result.Success {
			b.Fatal(endings[0].Text)
		}
	}
}
