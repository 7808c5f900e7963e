package chat

import (
	"maps"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/ui/show"
)

// serverLogs holds what MCP servers wrote to stderr, until the chat takes it for the trace.
type serverLogs struct {
	mu      sync.Mutex
	waiting map[string][]byte
}

// add reports whether the chat must be told, which is once for all that piles up.
func (l *serverLogs) add(server, line string) (first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if first = l.waiting == nil; first {
		l.waiting = map[string][]byte{}
	}
	if len(l.waiting[server]) < keptOutput {
		l.waiting[server] = append(append(l.waiting[server], line...), '\n')
	}
	return first
}

func (m *model) showServerLogs() tea.Cmd {
	return after(show.Frame, func(m *model) tea.Cmd {
		m.logs.mu.Lock()
		waiting := m.logs.waiting
		m.logs.waiting = nil
		m.logs.mu.Unlock()
		for _, server := range slices.Sorted(maps.Keys(waiting)) {
			id := "@" + server // no call has such an id
			if m.trace.byID[id] == nil {
				m.trace.add(&call{ToolStart: &event.ToolStart{ID: id, Tool: id}, server: true})
			}
			m.trace.byID[id].write(m.host.Conversation.Secrets.Mask(string(waiting[server])))
		}
		return nil
	})
}

// serversChanged takes in the tools of servers that have come up. During a turn, they wait for its end.
func (m *model) serversChanged() tea.Cmd {
	defer m.takeStock()
	if m.turn == nil {
		if err := m.host.Refresh(); err != nil {
			return m.fail(err)
		}
	}
	return nil
}
