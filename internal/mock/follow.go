package mock

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Follow is a model that does as the first line of the prompt says. The line
// has a step for each request of the turn, with " ;; " between them:
//
//	call NAME [JSON] [&& NAME [JSON]]   calls tools
//	loop NAME [JSON]                    the same, for ever
//	say TEXT                            answers; \n is a new line
//	chatter NAME [JSON]                 says something, then calls
//	cut TEXT                            ends at the length limit
//	fail STATUS TEXT                    is an HTTP error
//	tools, system, model, history       repeats that part of the request
//
// After the last step it repeats the results of the calls. It repeats any other prompt.
func Follow(r *Request) Reply {
	line, _, _ := strings.Cut(r.Prompt(), "\n")
	steps, done := strings.Split(line, " ;; "), 0
	for _, m := range r.Messages[r.promptIndex():] {
		if m.Role == "assistant" {
			done++
		}
	}
	if last := steps[len(steps)-1]; done >= len(steps) && !strings.HasPrefix(last, "loop ") {
		return Text("got: " + strings.Join(r.Results(), " | "))
	}
	verb, rest, _ := strings.Cut(steps[min(done, len(steps)-1)], " ")
	switch verb {
	case "call", "loop":
		return Reply{Calls: calls(rest)}
	case "chatter":
		return Reply{Text: "Let me look.", Calls: calls(rest)}
	case "say":
		return Text(strings.ReplaceAll(rest, `\n`, "\n"))
	case "cut":
		return Reply{Text: rest, Cut: true}
	case "fail":
		code, text, _ := strings.Cut(rest, " ")
		status, _ := strconv.Atoi(code)
		return Error(status, text)
	case "tools":
		return Text("tools: " + cmp.Or(strings.Join(slices.Sorted(slices.Values(r.Tools)), " "), "none"))
	case "system":
		return Text("system: " + r.System)
	case "model":
		return Text("model: " + r.Model)
	case "history":
		return Text(r.History())
	}
	return Text("heard: " + r.Prompt())
}

func calls(text string) (list []Call) {
	for call := range strings.SplitSeq(text, " && ") {
		name, args, _ := strings.Cut(call, " ")
		list = append(list, Call{Name: name, Args: cmp.Or(args, "{}")})
	}
	return list
}

// History is the conversation with a line for each message.
func (r *Request) History() string {
	lines := make([]string, len(r.Messages))
	for i, m := range r.Messages {
		lines[i] = m.Role + ": " + strings.Join(strings.Fields(m.Content), " ")
		for _, call := range m.Calls {
			lines[i] += "<" + call.Name + ">"
		}
		if m.Images > 0 {
			lines[i] += fmt.Sprintf(" <%d images>", m.Images)
		}
	}
	return strings.Join(lines, "\n")
}
