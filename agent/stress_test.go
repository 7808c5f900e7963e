//go:build linux

package agent_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/internal/mock"
	"toolchat/tools"
	"toolchat/tools/command"
)

func descriptors() int {
	open, _ := os.ReadDir("/proc/self/fd")
	return len(open)
}

func children() (pids string) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		content, _ := os.ReadFile(list)
		pids += string(content)
	}
	return pids
}

func TestRandomCancelsLeaveNothingBehind(t *testing.T) {
	others, before := goleak.IgnoreCurrent(), descriptors()
	t.Run("10,000 calls", func(t *testing.T) {
		process, err := command.New(tools.Spec{Name: "process", Effect: tools.Read}, command.Config{Line: "echo a | cat"})
		if err != nil {
			t.Fatal(err)
		}
		model, _ := serve(t, 0, mock.Follow)
		own := []tools.Tool{process, giving("read", "x", tools.ReadOnly), giving("write", "x")}
		a := agent.New(model, append(own, agent.New(nil, own...).Tool("ask", "", tools.ReadOnly))...)
		prompt := `call process && write && ask {"message":"call process"} && ask {"message":"call write"}` + strings.Repeat(" && read", 20) + " && write"

		random := rand.New(rand.NewPCG(9, 10_000))
		conversation := &agent.Conversation{Attended: true, Live: true}
		for calls := 0; calls < 10_000; {
			if random.IntN(4) == 0 {
				conversation.Open(nil, nil)
			}
			ctx, cancel := context.WithCancel(t.Context())
			open, at := map[string]int{}, random.IntN(150)
			for e := range conversation.Send(ctx, a, agent.Prompt(prompt)) {
				if at--; at == 0 {
					cancel()
				}
				switch e := e.(type) {
				case *event.Approval:
					e.Reply(tools.Answer{Allow: random.IntN(4) > 0})
				case *event.ToolRun:
					if random.IntN(10) == 0 {
						e.Stop()
					}
				case *event.ToolStart:
					open[e.ID]++
					calls++
				case *event.ToolEnd:
					if open[e.ID]--; open[e.ID] == 0 {
						delete(open, e.ID)
					}
				}
			}
			if cancel(); len(open) > 0 {
				t.Fatalf("calls without exactly one result: %v", open)
			}
		}
	})
	goleak.VerifyNone(t, others)
	for deadline := time.Now().Add(10 * time.Second); descriptors() > before+2 || children() != ""; runtime.Gosched() { // the poller takes two
		if time.Now().After(deadline) {
			t.Fatalf("%d descriptors, from %d; children: %s", descriptors(), before, children())
		}
	}
}
