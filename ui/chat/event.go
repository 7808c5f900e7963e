package chat

import (
	"toolchat/agent/event"
	"toolchat/ui/show"
)

// show puts an event on the panes, live or from a session's log.
func (m *model) show(e event.Event) {
	parent := e.Header().Parent
	switch e := e.(type) {
	case *event.Text:
		if parent == "" {
			m.transcript.stream(e.Text, false)
		} else {
			m.trace.change(parent, func(c *call) { c.write(e.Text) })
		}
	case *event.Reasoning:
		if parent == "" {
			m.transcript.stream(e.Text, true)
		}
	case *event.Retry:
		if parent == "" {
			m.transcript.void()
		}
	case *event.Message:
		if m.trace.spend(parent, e.Usage); parent == "" {
			m.transcript.message(e.Message)
		}
	case *event.Notice:
		m.transcript.notice(warn, e.Text)
	case *event.Compact:
		if parent == "" && e.Drop > 0 {
			m.transcript.notice(muted, "Summarised "+show.Count(e.Drop, "message")+" for the model. The session keeps them.")
		}
	case *event.ToolStart:
		m.trace.start(e)
	case *event.ToolRun:
		m.trace.change(e.ID, func(c *call) { c.run = e })
	case *event.ToolOutput:
		m.trace.change(e.ID, func(c *call) { c.write(e.Text) })
	case *event.ToolEnd:
		m.trace.finish(e)
	case *event.Done:
		m.transcript.settle()
		m.trace.rest()
	}
}

// replay draws the panes anew from the conversation.
func (m *model) replay() {
	m.transcript, m.trace = transcript{}, trace{hidden: m.trace.hidden}
	m.focus, m.failed = onInput, nil
	for _, e := range m.host.Conversation.Events() {
		m.show(e)
	}
	m.trace.rest()
	m.takeStock()
}
