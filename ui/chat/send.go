package chat

import (
	"context"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/agent/host"
	"toolchat/tools"
)

// A message is something that the user has sent, which may have to wait its turn.
type message struct {
	text    string
	typed   string         // text without what was pasted; only here does @ attach a file
	ready   *tools.Message // if it needs no more putting together
	resume  bool           // go on with no prompt
	command *slash
}

// submit is Enter.
func (m *model) submit() tea.Cmd {
	sent := message{text: m.input.value(), typed: m.input.shown()}
	if strings.TrimSpace(sent.text) == "" {
		if m.turn == nil && len(m.queue) == 0 && m.host.Unanswered() {
			m.queue = append(m.queue, message{resume: true})
		}
		return nil
	}
	var err error
	if sent.command, err = commandIn(sent.typed); err != nil {
		m.input.area.SelectAll()
		m.input.drawn = nil
		return m.fail(err)
	}
	m.input.history.add(sent.text)
	m.input.set("")
	m.completion.offers, m.completion.indexing = nil, false
	if sent.command != nil && (sent.command.anyTime || m.turn == nil && m.question == nil) {
		return m.runCommand(sent)
	}
	m.queue = append(m.queue, sent)
	return nil
}

// next sends the first waiting message, if its time has come.
func (m *model) next() tea.Cmd {
	if len(m.queue) == 0 || m.turn != nil || m.question != nil || !m.ready {
		return nil
	}
	if _, reading := m.top().(scrollable); m.top() != nil && (!reading || m.view.Model == nil) {
		return nil // the setup or a form is open
	}
	sent := m.queue[0]
	if sent.command != nil {
		m.queue = m.queue[1:]
		return tea.Batch(m.runCommand(sent), m.next())
	}
	if !m.reload() {
		return nil
	}
	if m.queue, m.failed = m.queue[1:], nil; sent.resume {
		if err := m.host.CheckResume(); err != nil {
			return m.fail(err)
		}
		return m.start(&turn{}, func(ctx context.Context) <-chan event.Event { return m.host.Send(ctx, nil) })
	}
	if sent.ready == nil {
		sent.ready = m.compose(sent)
	}
	return m.start(&turn{message: &sent}, func(ctx context.Context) <-chan event.Event { return m.host.Send(ctx, sent.ready) })
}

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@("(?:[^"\\]|\\.)+"|\S+)`) })

// compose attaches the files that a message names with @, and those from the command line.
func (m *model) compose(sent message) *tools.Message {
	draft, attached := &host.Draft{Text: sent.text}, map[string]bool{}
	if m.attached != nil {
		draft.Text, draft.Images = strings.TrimSpace(draft.Text+"\n\n"+m.attached.Text), m.attached.Images
		m.attached = nil
	}
	for _, match := range mention().FindAllStringSubmatch(sent.typed, -1) {
		path, err := strconv.Unquote(match[1])
		if err != nil {
			path = strings.TrimRight(match[1], ".,;:!?)")
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || attached[path] {
			continue
		}
		attached[path] = true
		if _, err := tools.Inside(m.host.Workspace, path); err != nil {
			draft.Warnings = append(draft.Warnings, "not attached: "+err.Error())
		} else if err := draft.AddFile(path); err != nil {
			draft.Warnings = append(draft.Warnings, "not attached: "+err.Error())
		}
	}
	for _, warning := range draft.Warnings {
		m.transcript.notice(warn, warning)
	}
	return draft.Message()
}
