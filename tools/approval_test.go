package tools_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func asking(level tools.Ask) tools.Option { return func(s *tools.Spec) { s.Ask = level } }

func askingIf(condition func() (bool, error)) tools.Option {
	return func(s *tools.Spec) { s.AskIf = func(tools.Args) (bool, error) { return condition() } }
}

func TestWhatLiftsEachLevel(t *testing.T) {
	const never, usually, always = "alone yes allow always", "yes allow always", "allow"
	all := func(*tools.Entry) bool { return true }
	for _, c := range []struct {
		tool tools.Tool
		want string
	}{
		{idle("read", tools.ReadOnly), never},
		{idle("write"), usually},
		{idle("write_never", asking(tools.AskNever)), never},
		{idle("read_usually", tools.ReadOnly, asking(tools.AskUsually)), usually},
		{idle("read_always", tools.ReadOnly, asking(tools.AskAlways)), always},
		{idle("if_false", askingIf(func() (bool, error) { return false, nil })), never},
		{idle("if_true", askingIf(func() (bool, error) { return true, nil })), always},
		{idle("if_errs", askingIf(func() (bool, error) { return false, errors.New("no") })), always},
		{idle("if_panics", askingIf(func() (bool, error) { panic("no") })), always},
		{tools.Planned(tools.Spec{Name: "raised", Ask: tools.AskNever}, func(context.Context, *tools.Call) (tools.Plan, error) {
			return tools.Plan{Ask: tools.AskAlways, Run: func(context.Context) tools.Result { return tools.OK("") }}, nil
		}), always},
	} {
		name, answered := c.tool.Spec().Name, false
		once := func(context.Context, tools.Question) (tools.Answer, error) {
			defer func() { answered = true }()
			return tools.Answer{Allow: !answered, Always: true}, nil
		}
		var lifted []string
		for i, approver := range []*tools.Approver{{}, {Yes: all}, {Allow: all}, {Ask: once}} {
			gate := gateFor(c.tool)
			gate.Approver = approver
			endings, _ := gate.CallAll(t.Context(), requests(name+" "+name))
			if endings[1].Result.Success {
				lifted = append(lifted, strings.Fields(never)[i])
			} else if unapproved, ok := errors.AsType[*tools.UnapprovedError](endings[1].Err); ok != (approver.Ask == nil) ||
				ok && strings.Contains(unapproved.Flag, "--yes") != (c.want == usually) {
				t.Errorf("%s was refused with %#v", name, endings[1].Err)
			}
		}
		expect.Equal(t, name+": "+strings.Join(lifted, " "), name+": "+c.want)
	}
}

func TestAlwaysCoversOneVersionAndOneKey(t *testing.T) {
	var asked []string
	approver := &tools.Approver{Ask: func(_ context.Context, q tools.Question) (tools.Answer, error) {
		asked = append(asked, q.Always)
		return tools.Answer{Allow: true, Always: true}, nil
	}}
	for _, step := range [][2]string{{"1", "a"}, {"1", "a"}, {"1", "b"}, {"2", "a"}, {"2", ""}, {"2", ""}} {
		gate := gateFor(tools.Planned(tools.Spec{Name: "t", Version: step[0]}, func(context.Context, *tools.Call) (tools.Plan, error) {
			return tools.Plan{Covers: step[1], Run: func(context.Context) tools.Result { return tools.OK("") }}, nil
		}))
		gate.Approver = approver
		gate.Call(t.Context(), "t", nil)
	}
	expect.Equal(t, strings.Join(asked, ", "), "a, b, a, every call of t")
}

func TestARefusalCarriesItsReason(t *testing.T) {
	gate := gateFor(idle("t"))
	gate.Approver = &tools.Approver{Ask: func(_ context.Context, q tools.Question) (tools.Answer, error) {
		return tools.Answer{Always: true, Reason: "not " + q.Preview.Text}, nil
	}}
	for range 2 {
		expect.Equal(t, gate.Call(t.Context(), "t", tools.Args{"n": tools.JSON(1)}).Message, `the user refused this call, saying: not t {"n":1}`)
	}
}

func TestOneQuestionAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		gate, open := gateFor(idle("t")), make(chan struct{}, 3)
		gate.Approver = &tools.Approver{Ask: func(ctx context.Context, _ tools.Question) (tools.Answer, error) {
			open <- struct{}{}
			<-ctx.Done()
			return tools.Answer{Allow: true}, nil
		}}
		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() { expect.Equal(t, gate.Call(ctx, "t", nil).Message, "not run: the turn was cancelled") })
		}
		synctest.Wait()
		expect.Equal(t, len(open), 1)
		cancel()
		calls.Wait()
	})
}
