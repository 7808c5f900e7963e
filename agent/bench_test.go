package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

// BenchmarkRound is one request and one call, after so many rounds, against a server that only counts bytes.
func BenchmarkRound(b *testing.B) {
	var sent int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, `{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[{"function":{"name":"work","arguments":"{}"}}]}}]}`)
	}))
	defer server.Close()
	model, err := provider.New(provider.Config{Name: "mock", API: "chat", BaseURL: server.URL}, "m")
	if err != nil {
		b.Fatal(err)
	}
	for _, rounds := range []int{5, 500, 5000} {
		a := agent.New(model, giving("work", "a result of the usual sort, a line or so in length", tools.ReadOnly))
		var conversation agent.Conversation
		run := func(steps int) {
			a.MaxSteps = steps
			for e := range conversation.Send(b.Context(), a, agent.Prompt("go")) {
				if done, ok := e.(*event.Done); ok && done.Status != event.Capped {
					b.Fatal(done.Reason)
				}
			}
		}
		run(rounds)
		b.Run(fmt.Sprint(rounds), func(b *testing.B) {
			for b.Loop() {
				run(1)
				_ = conversation.Record(&event.Undo{})
			}
			b.ReportMetric(float64(sent), "B/request")
		})
	}
}
