package load

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolchat/config"
	"toolchat/tools"
)

const hookTimeout = 10 * time.Second

// hookInput is what a hook reads on stdin.
type hookInput struct {
	Event      string           `json:"event"`
	Agent      string           `json:"agent"`
	Session    string           `json:"session"`
	User       string           `json:"user"`
	Role       string           `json:"role"`
	Messages   []*tools.Message `json:"messages"`
	Usage      tools.Usage      `json:"usage"`
	Tool       string           `json:"tool,omitempty"`
	Module     string           `json:"module,omitempty"`
	Effect     tools.Effect     `json:"effect,omitempty"`
	Schema     json.RawMessage  `json:"schema,omitempty"`
	Args       json.RawMessage  `json:"args,omitempty"`
	Result     *tools.Result    `json:"result,omitempty"`
	DurationMS *float64         `json:"duration_ms,omitempty"`
}

type hook struct {
	*config.Hook
	program
}

func (s *Snapshot) loadHooks() {
	for _, decl := range s.Config.Hooks {
		if decl.Broken {
			continue
		}
		run, err := newProgram(decl.Command, decl.File, cmp.Or(decl.Timeout, hookTimeout))
		if err != nil {
			s.mistake("hook", decl.Decl, err, "command")
		}
		switch h := (hook{decl, run}); decl.On {
		case "before_turn":
			if decl.Has("tools") && !slices.Contains(decl.Tools, "*") {
				s.mistake("hook", decl.Decl, errors.New("a before_turn hook has no tool to filter by; remove tools, or use before_tool"), "tools")
			}
			s.Hooks.BeforeTurn = append(s.Hooks.BeforeTurn, func(ctx context.Context, scope *tools.Scope) (tools.Decision, error) {
				return h.decide(ctx, &tools.Call{Scope: scope})
			})
		case "before_tool":
			s.Hooks.BeforeTool = append(s.Hooks.BeforeTool, h.decide)
		case "after_tool":
			s.Hooks.AfterTool = append(s.Hooks.AfterTool, h.after)
		}
	}
}

func (h hook) applies(call *tools.Call) bool {
	return (!h.Has("agents") || anyGlob(h.Agents, call.Agent)) && (call.Tool == nil || !h.Has("tools") || call.Tool.Matches(h.Tools...))
}

func (h hook) input(call *tools.Call) hookInput {
	input := hookInput{
		Event: h.On, Agent: call.Agent, Session: call.Session, User: call.User, Role: call.Role,
		Messages: append([]*tools.Message{}, call.Messages()...), Usage: call.Usage(),
	}
	if tool := call.Tool; tool != nil {
		input.Tool, input.Module, input.Effect = tool.Name, tool.Module, tool.Effect
		input.Schema, input.Args = tool.Declaration().Schema, call.Args.JSON()
	}
	return input
}

func (h hook) after(ctx context.Context, call *tools.Call, result tools.Result, took time.Duration) error {
	if !h.applies(call) {
		return nil
	}
	input := h.input(call)
	input.Result, input.DurationMS = &result, new(float64(took.Microseconds())/1000)
	_, err := h.run(ctx, call.Scope, tools.JSON(input))
	return err
}

func (h hook) decide(ctx context.Context, call *tools.Call) (tools.Decision, error) {
	if !h.applies(call) {
		return tools.Decision{}, nil
	}
	output, err := h.run(ctx, call.Scope, tools.JSON(h.input(call)))
	if err != nil {
		return tools.Decision{}, err
	}
	return readDecision(output)
}

// readDecision finds a decision among what a hook printed. Chatter is passed
// over, but what looks like a failed attempt at a decision is an error, and so denies.
func readDecision(output string) (tools.Decision, error) {
	for rest := strings.TrimPrefix(output, "\ufeff"); ; {
		if rest = strings.TrimSpace(rest); rest == "" {
			return tools.Decision{}, nil
		}
		line, after, _ := strings.Cut(rest, "\n")
		word := tools.Action(strings.ToLower(strings.Trim(line, "\"\r ")))
		if rest[0] != '{' && !strings.Contains(line, "decision") && word != tools.Deny && word != tools.Defer && word != tools.Stop {
			rest = after
			continue
		}
		var decision tools.Decision
		decoder := json.NewDecoder(strings.NewReader(rest))
		if decoder.Decode(&decision) != nil {
			return decision, fmt.Errorf(`it printed %q, which is not JSON such as {"decision": "deny", "reason": "…"}`, tools.Shorten(line, 100))
		}
		if decision.Action != tools.Proceed && decision.Action != "allow" {
			return decision, nil
		}
		rest = rest[decoder.InputOffset():]
	}
}
