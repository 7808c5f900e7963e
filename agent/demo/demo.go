// Package demo is a scripted stand-in for a model. It picks a tool by the words
// of the prompt, so that toolchat can be tried with no key and no network.
package demo

import (
	"context"
	"fmt"
	"strings"

	"toolchat/agent/provider"
	"toolchat/tools"
)

// Label stands under each of the demo's answers.
const Label = "Demo: a scripted stand-in, not a real model. The tools really run."

const help = `I only know a few phrases. Try:

- what is 17.5 * (3 + 9)?
- what is the date?
- list the files
- read README.md
- search for TODO
- write hello to note.txt (this one asks you first)
- the name of any tool, then its arguments: disk_usage path=.`

// Model is the stand-in.
type Model struct{}

// Name says what it is.
func (Model) Name() string { return "demo (not a real model)" }

// Generate calls a tool for a prompt, and repeats the results of calls.
func (Model) Generate(_ context.Context, request *provider.Request, watch func(provider.Delta)) (*provider.Reply, error) {
	message := &tools.Message{Role: tools.RoleAssistant}
	if last := len(request.Messages) - 1; last < 0 {
		message.Content = help
	} else if request.Messages[last].Role == tools.RoleTool {
		message.Content = report(request.Messages[last])
	} else if call, ok := pick(request.Messages[last].Content, request.Tools); ok {
		message.Calls = []tools.Request{call}
	} else {
		message.Content = help
	}
	if message.Content != "" {
		message.Content += "\n\n*" + Label + "*"
		watch(provider.Delta{Text: message.Content})
	}
	input, output := provider.EstimateTokens(request), provider.EstimateTokens(&provider.Request{Messages: []*tools.Message{message}})
	return &provider.Reply{Message: message, Usage: tools.Usage{Input: input, Output: output, Total: input + output}}, nil
}

func report(result *tools.Message) string {
	lead, text := "The tool says:", tools.Clip(strings.TrimRight(result.Content, "\n"), 2000)
	if result.Failed {
		lead = "That did not work:"
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fmt.Sprintf("%s\n\n%s\n%s\n%[2]s", lead, fence, text)
}
