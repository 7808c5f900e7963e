package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/internal/mock"
	"toolchat/tools"
)

// serve gives a model on a strict server, with a context of that many tokens if it is not 0.
func serve(t testing.TB, window int, pick func(*mock.Request) mock.Reply) (provider.Model, *mock.Server) {
	server := mock.Start(t, pick)
	model, err := provider.New(provider.Config{Name: "mock", API: "chat", BaseURL: server.URL, ContextWindow: window}, mock.Model)
	if err != nil {
		t.Fatal(err)
	}
	return model, server
}

func giving(name, text string, options ...tools.Option) tools.Tool {
	return tools.Func(name, "", func(context.Context, struct{}) (string, error) { return text, nil }, options...)
}

func answers(t *testing.T, a *agent.Agent, prompt, want string) {
	t.Helper()
	if got, err := a.Ask(t.Context(), prompt); !strings.Contains(fmt.Sprint(got, err), want) {
		t.Errorf("%s\n got %q, %v\nwant %q", prompt, got, err, want)
	}
}

func TestWhatAskRunsUnasked(t *testing.T) {
	model, _ := serve(t, 0, mock.Follow)
	a := agent.New(model, giving("own", "ran"), giving("careful", "ran", func(s *tools.Spec) { s.Ask = tools.AskAlways }))
	answers(t, a, "call own && careful", "got: ran | Error: careful was not run")
	a.Approve = func(q tools.Question) tools.Answer {
		return tools.Answer{Allow: q.Tool == "careful", Reason: "no need"}
	}
	answers(t, a, "call own && careful", "no need | ran")

	_, err := a.Ask(t.Context(), "cut short")
	if unfinished, ok := errors.AsType[*agent.Unfinished](err); !ok || unfinished.Status != event.Capped {
		t.Error(err)
	}
}

func TestAnAgentThatCallsItselfStopsAtTheLimit(t *testing.T) {
	model, server := serve(t, 0, func(r *mock.Request) mock.Reply {
		if results := r.Results(); results != nil {
			return mock.Text("up " + results[0])
		}
		return mock.Calls("again", `{"message":"deeper"}`)
	})
	a := agent.New(model)
	a.Tools = agent.New(nil, a.Tool("again", "")).Tools
	answers(t, a, "go", "up up up up Error: agents may nest only 3 deep")
	if n := len(server.Requests()); n != 8 {
		t.Errorf("%d requests", n)
	}
}

func TestAHookThatStopsASubAgent(t *testing.T) {
	model, server := serve(t, 0, mock.Follow)
	sub := agent.New(nil, giving("work", "done"))
	sub.Hooks.BeforeTool = append(sub.Hooks.BeforeTool, func(context.Context, *tools.Call) (tools.Decision, error) {
		return tools.Decision{Action: tools.Stop, Reason: "enough"}, nil
	})
	answers(t, agent.New(model, sub.Tool("ask", "")), `call ask {"message":"call work"}`, "no answer (stopped): stopped by a hook: enough")
	if last := server.Requests()[2]; last.Tools != nil {
		t.Errorf("%v was not withdrawn", last.Tools)
	}
}

func TestCallsThatCannotRunLeaveAValidHistory(t *testing.T) {
	twice := mock.Reply{Calls: []mock.Call{{ID: "same", Name: "work", Args: "{}"}, {ID: "same", Name: "other", Args: "{}"}}}
	cut := mock.Reply{Calls: []mock.Call{{Name: "work", Args: `{"a":`}}, Cut: true}
	model, server := serve(t, 0, mock.Script(twice, twice, cut, mock.Calls("work", `{oops`), mock.Text("fine")))
	answers(t, agent.New(model, giving("work", "ran")), "go", "fine")
	results := server.Requests()[4].Results()
	for i, want := range []string{"ran", "not available", "ran", "not available", "length limit", "not valid JSON"} {
		if !strings.Contains(results[i], want) {
			t.Errorf("result %d is %q, want %q", i, results[i], want)
		}
	}
}

func TestAnAnswerIsCorrectedOnce(t *testing.T) {
	model, server := serve(t, 0, mock.Script(mock.Text(`{"n":"x"}`), mock.Text(`{"n":1}`), mock.Text("no"), mock.Text("no")))
	a := agent.New(model)
	a.Schema, _ = tools.ParseSchema([]byte(`{"properties":{"n":{"type":"integer"}}}`))
	answers(t, a, "go", `{"n":1}`)
	if got := server.Requests()[1].Prompt(); !strings.Contains(got, `n: got "x", want an integer`) {
		t.Error(got)
	}
	answers(t, a, "again", "failed: the answer is not JSON")
}

func TestASecretIsMaskedAcrossPieces(t *testing.T) {
	model, _ := serve(t, 0, mock.Script(mock.Text("it is open sesame now")))
	var conversation agent.Conversation
	conversation.Secrets.Add("open sesame")
	var streamed string
	for e := range conversation.Send(t.Context(), agent.New(model), agent.Prompt("go")) {
		if text, ok := e.(*event.Text); ok {
			streamed += text.Text
		}
	}
	if streamed != "it is [masked] now" {
		t.Error(streamed)
	}
}

func TestASecretIsMaskedInReasoningState(t *testing.T) {
	var conversation agent.Conversation
	conversation.Secrets.Add("open sesame")
	prompt := agent.Prompt("go")
	prompt.State = tools.JSON(map[string]string{"reasoning_content": "open sesame"})
	model, _ := serve(t, 0, mock.Follow)
	for e := range conversation.Send(t.Context(), agent.New(model), prompt) {
		if text := string(tools.JSON(e)); strings.Contains(text, "sesame") {
			t.Error(text)
		}
	}
}

func TestCompaction(t *testing.T) {
	const limit, rounds = 12_000, 40 // bytes in a request
	for name, window := range map[string]int{"near the limit": limit / 4, "after an overflow": 0} {
		t.Run(name, func(t *testing.T) {
			steps, summaries, overflows := 0, 0, 0
			model, server := serve(t, window, func(r *mock.Request) mock.Reply {
				reply := mock.Calls("work", "{}", "work", "{}")
				switch {
				case len(r.Body) > limit:
					overflows++
					return mock.Overflow()
				case r.Tools == nil:
					summaries++
					reply = mock.Text("a summary")
				default:
					if steps++; steps > rounds {
						reply = mock.Text("finished")
					}
				}
				reply.Usage = tools.Usage{Input: len(r.Body) / 4, Output: 5}
				return reply
			})
			a := agent.New(model, giving("work", strings.Repeat("result ", 100)))
			answers(t, a, "the task", "finished")
			requests := server.Requests()
			if last := requests[len(requests)-1].Messages[0].Content; !strings.Contains(last, "a summary") || !strings.HasSuffix(last, "the task") {
				t.Errorf("the history begins with %q", last)
			}
			if summaries == 0 || (overflows > 0) != (window == 0) {
				t.Errorf("%d summaries, %d overflows", summaries, overflows)
			}
		})
	}
}

func TestCompactionKeepsTheRoundThatTheModelHasNotRead(t *testing.T) {
	const limit = 24_000 // bytes in a request
	for _, c := range []struct{ window, prompt, result int }{{6000, 10_000, 9000}, {6000, 10, 30_000}, {0, 10_000, 20_000}, {0, 10, 30_000}} {
		runs := 0
		work := tools.Func("work", "", func(context.Context, struct{}) (string, error) {
			runs++
			return "head" + strings.Repeat(".", c.result) + "tail", nil
		})
		model, _ := serve(t, c.window, func(r *mock.Request) mock.Reply {
			reply := mock.Calls("work", "{}")
			switch results := r.Results(); {
			case len(r.Body) > limit:
				return mock.Overflow()
			case r.Tools == nil || strings.HasSuffix(r.Prompt(), "x"):
				reply = mock.Text("noted")
			case results != nil:
				reply = mock.Text(results[0][:4] + " to " + results[0][len(results[0])-4:] + fmt.Sprint(" whole: ", len(results[0]) > c.result))
			}
			reply.Usage = tools.Usage{Input: len(r.Body) / 4, Output: 5}
			return reply
		})
		a := agent.New(model, work)
		answers(t, a, strings.Repeat("x", c.prompt), "noted")
		if answers(t, a, "do it", fmt.Sprint("head to tail whole: ", c.result < 10_000)); runs != 1 {
			t.Errorf("%v: the write ran %d times", c, runs)
		}
	}
}

func TestACutSummaryReplacesNothing(t *testing.T) {
	model, _ := serve(t, 0, mock.Script(mock.Text("noted"), mock.Overflow(), mock.Reply{Text: "The user wan", Cut: true}))
	a := agent.New(model)
	answers(t, a, strings.Repeat("old ", 100), "noted")
	answers(t, a, "new", "the summary was cut")
}

func TestAnUnansweredPromptIsNotPartOfTheNext(t *testing.T) {
	model, server := serve(t, 0, mock.Script(mock.Error(403, "no"), mock.Text("noon")))
	a := agent.New(model)
	answers(t, a, "delete it all", "403")
	answers(t, a, "what time is it?", "noon")
	if got := server.Requests()[1].Prompt(); !strings.Contains(got, "all\n\n(The message above was cancelled or failed") {
		t.Error(got)
	}
}

func TestAPromptTooLongForAnySummary(t *testing.T) {
	model, server := serve(t, 0, func(*mock.Request) mock.Reply { return mock.Overflow() })
	answers(t, agent.New(model), "huge", "use a larger context")
	if n := len(server.Requests()); n != 1 {
		t.Errorf("%d requests", n)
	}
}

func TestCompactionCountsAgainstTheBudget(t *testing.T) {
	model, _ := serve(t, 0, mock.Follow)
	a := agent.New(model)
	a.TokenBudget = 30
	var conversation agent.Conversation
	var statuses []event.Status
	for _, start := range []func() <-chan event.Event{
		func() <-chan event.Event { return conversation.Send(t.Context(), a, agent.Prompt("one")) },
		func() <-chan event.Event { return conversation.Compact(t.Context(), a) },
		func() <-chan event.Event { return conversation.Send(t.Context(), a, agent.Prompt("two")) },
	} {
		for e := range start() {
			if done, ok := e.(*event.Done); ok {
				statuses = append(statuses, done.Status)
			}
		}
	}
	if !slices.Equal(statuses, []event.Status{event.Finished, event.Finished, event.Denied}) {
		t.Error(statuses)
	}
}

func TestAPanicEndsOnlyTheTurn(t *testing.T) {
	answers(t, agent.New(struct{ provider.Model }{}), "go", "failed: the turn crashed")
}
