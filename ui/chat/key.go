package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/host"
	"toolchat/tools"
)

// key sends a key to the first that wants it: a dialog, a question, the focused pane.
func (m *model) key(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if name == "ctrl+c" {
		return m.interrupt()
	}
	switch m.lastCtrlC = (time.Time{}); {
	case name == "ctrl+z":
		return tea.Suspend
	case name == "ctrl+l":
		return tea.ClearScreen
	case name == "ctrl+d" && !m.holdsText():
		return tea.Quit
	case m.top() != nil:
		return m.top().key(m, key)
	}
	if m.question != nil {
		if cmd, taken := m.question.key(m, key); taken {
			return cmd
		}
	}
	if cmd, taken := m.completionKey(name); taken {
		return cmd
	}
	switch {
	case name == "ctrl+t":
		if m.trace.hidden = !m.trace.hidden; m.focus == onTrace {
			m.setFocus(onInput)
		}
	case name == "tab" || name == "shift+tab":
		return m.cycleFocus(name == "tab")
	case name == "?" && (m.focus != onInput || m.input.empty()):
		return m.open(helpPage())
	case len(name) == 5 && strings.HasPrefix(name, "alt+") && name[4] >= '1' && name[4] <= '9':
		return m.suggest(int(name[4] - '1'))
	case m.focus == onTrace:
		return m.traceKey(key)
	case m.focus == onSuggestions:
		return m.suggestionKey(key)
	default:
		return m.inputKey(key)
	}
	return nil
}

// holdsText reports whether keys go to a place where something has been typed.
func (m *model) holdsText() bool {
	if f, ok := m.top().(*form); ok {
		return slices.ContainsFunc(f.fields, func(f *field) bool { return f.value() != "" })
	}
	return m.top() == nil && (!m.input.empty() || m.question != nil && m.question.reason != nil)
}

func (m *model) inputKey(key tea.KeyPressMsg) tea.Cmd {
	switch name := key.String(); name {
	case "enter":
		return m.submit()
	case "esc":
		if m.turn != nil {
			m.turn.cancel()
		} else if q := m.question; q != nil {
			m.question = nil
			return q.answer(m, tools.Answer{})
		}
		m.transcript.follow()
	case "pgup", "pgdown", "ctrl+home", "ctrl+end":
		m.transcript.move(strings.TrimPrefix(name, "ctrl+"))
	case "ctrl+g":
		return m.editText(m.input.value(), m.input.set)
	default:
		if m.input.empty() && (name == "home" || name == "end") {
			m.transcript.move(name)
		}
		if m.input.key(key); name != "up" && name != "down" {
			return m.complete()
		}
	}
	return nil
}

// interrupt is Ctrl+C: it backs out of one thing, and twice in a row it quits.
func (m *model) interrupt() tea.Cmd {
	if time.Since(m.lastCtrlC) < 2*time.Second {
		return tea.Quit
	}
	switch m.lastCtrlC = time.Now(); {
	case m.top() != nil:
		m.close()
	case m.turn != nil:
		m.turn.cancel()
	case !m.input.empty():
		m.input.history.add(m.input.value()) // Up brings it back
		m.input.set("")
		m.completion.offers = nil
	}
	return m.say("Press Ctrl+C again to quit.")
}

func (m *model) paste(words string) tea.Cmd {
	words = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(words) // terminals send a line's end as Enter
	if m.question != nil {
		m.question.release(m)
	}
	switch d, takes := m.top().(paster); {
	case takes:
		d.paste(words)
	case m.top() != nil:
	case m.question != nil && m.question.reason != nil:
		m.question.reason.set(m.question.reason.value() + words)
	case len(words)+len(m.input.value()) > host.MaxInput:
		return m.fail(fmt.Errorf("that paste would pass the limit of %d MiB; save it to a file, and let the model read that", host.MaxInput>>20))
	default:
		m.setFocus(onInput)
		m.input.paste(words)
		m.completion.offers = nil
	}
	return nil
}

func (m *model) setFocus(to focus) {
	if m.focus, m.suggestion = to, 0; to == onTrace {
		m.trace.hidden = false
		m.trace.choose(len(m.trace.rows()) - 1)
	} else {
		m.trace.choose(-1)
	}
}

func (m *model) cycleFocus(forward bool) tea.Cmd {
	has := []bool{onInput: true, onTrace: len(m.trace.roots) > 0, onSuggestions: len(m.view.Box.Suggestions) > 0}
	step := focus(len(has) - 1)
	if forward {
		step = 1
	}
	to := (m.focus + step) % focus(len(has))
	for !has[to] {
		to = (to + step) % focus(len(has))
	}
	if to == m.focus {
		return m.say("No calls yet. Tab moves to the trace once there are some.")
	}
	m.setFocus(to)
	return nil
}
