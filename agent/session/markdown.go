package session

import (
	"cmp"
	"fmt"
	"strings"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/tools"
)

// Markdown writes a session out for reading: what was said, and each call with
// its result. Turns that were undone are left out.
func Markdown(events []event.Event) string {
	var conversation agent.Conversation
	conversation.Open(nil, events)
	var blocks []string
	add := func(format string, args ...any) { blocks = append(blocks, fmt.Sprintf(format, args...)) }
	speaker := ""
	speak := func(who string) {
		if who != speaker || who == "You" {
			add("## %s", who)
		}
		speaker = who
	}
	started := map[string]*event.ToolStart{}
	for _, e := range conversation.Events() {
		top := e.Header().Agent == ""
		switch e := e.(type) {
		case *event.Message:
			if !top || e.Message.Note {
				continue // a sub-agent's words are the argument and the result of its call
			}
			if e.Message.Role == tools.RoleUser {
				speak("You")
			} else {
				speak(cmp.Or(oneLine(e.Model), "Assistant"))
			}
			if text := strings.Trim(e.Message.Content, "\n"); text != "" {
				add("%s", text)
			}
			for _, image := range e.Message.Images {
				add("*Attached: %s, %d bytes*", image.MediaType, len(image.Data))
			}
		case *event.ToolStart:
			started[e.ID] = e
		case *event.ToolEnd:
			add("%s", describeCall(started[e.ID], e))
		case *event.Compact:
			if top {
				add("*The turns above were summarised for the model.*")
			}
		case *event.Notice:
			add("> %s", oneLine(e.Text))
		case *event.Done:
			if e.Status == event.Cancelled {
				add("> The turn was cancelled.")
			} else if e.Status != event.Finished {
				add("> The turn ended as %s: %s", e.Status, oneLine(e.Reason))
			}
		}
	}
	if blocks == nil {
		return ""
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func describeCall(start *event.ToolStart, end *event.ToolEnd) string {
	name, result := end.Tool, fmt.Sprintf("%.0f ms", end.DurationMS)
	if end.Agent != "" {
		name = end.Agent + " › " + name
	}
	if end.Refused {
		result = "not run"
	} else if !end.OK {
		result = "failed after " + result
	}
	text := fmt.Sprintf("**Tool** %s (%s)", quote(oneLine(name), "`", " "), result)
	if start != nil && len(start.Args) > 0 {
		text += "\n\n" + quote(string(start.Args.JSON()), "```", "\n")
	}
	if output := strings.TrimRight(end.Output, "\n"); output != "" {
		text += "\n\n" + quote(output, "```", "\n")
	}
	return text
}

// quote puts text between fences that are longer than any run of backticks in it.
func quote(text, fence, gap string) string {
	run := 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		} else if run == len(fence) {
			fence += "`"
		}
	}
	if fence == "`" {
		gap = ""
	}
	return fence + gap + text + gap + fence
}
