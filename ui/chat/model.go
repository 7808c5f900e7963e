package chat

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/host"
	"toolchat/ui/show"
)

// focus is where keys go when no dialog and no question takes them.
type focus int

const (
	onInput focus = iota
	onTrace
	onSuggestions
)

// then is a message that is work to do on the model. It is how a goroutine reports back.
type then func(*model) tea.Cmd

// A dialog covers the chat until it closes. It may also be a paster or a scrollable.
type dialog interface {
	key(m *model, key tea.KeyPressMsg) tea.Cmd
	view(m *model, width, height int) pane
}

type (
	paster     interface{ paste(text string) }
	scrollable interface{ scroll(lines int) }
)

type model struct {
	ctx    context.Context
	host   *host.Host
	view   host.View
	send   func(tea.Msg)
	turns  sync.WaitGroup
	away   atomic.Bool // another program has the terminal
	logs   *serverLogs
	drafts []string // files that were made for the editor

	width, height int
	theme         *theme
	blurred       bool
	screen        screen
	selection     selection

	transcript transcript
	trace      trace
	input      input
	completion completion
	question   *question
	dialogs    []dialog
	focus      focus
	suggestion int

	turn      *turn
	queue     []message
	attached  *host.Draft // from the command line, for the first message
	failed    *message    // the last prompt, if it was taken back
	ready     bool        // trust is settled, and the search for a model is over
	declined  bool        // the user said no to the project's file
	lastError string      // of a reload, so that it is shown once
	tokens    int
	context   int

	flash     string
	flashes   int
	lastCtrlC time.Time
}

func newModel(ctx context.Context, h *host.Host, send func(tea.Msg)) *model {
	m := &model{ctx: ctx, host: h, send: send, view: h.View(), theme: newTheme(show.Style(0)), input: newInput(h)}
	m.replay()
	return m
}

// begin takes what the command line brought.
func (m *model) begin(draft *host.Draft, send bool) {
	switch prompt := draft.Message(); {
	case prompt != nil && send:
		m.queue = append(m.queue, message{text: prompt.Content, ready: prompt})
	case prompt != nil:
		m.attached = draft
		m.transcript.notice(muted, "The files you named will go with your first message.")
	case m.host.Conversation.State().Pending > 0:
		m.queue = append(m.queue, message{resume: true})
	}
}

func (m *model) Init() tea.Cmd {
	if m.askTrust() {
		return tea.RequestBackgroundColor
	}
	return tea.Batch(tea.RequestBackgroundColor, m.findModel())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case then:
		cmd = msg(m)
	case tea.KeyPressMsg:
		m.selection = selection{}
		cmd = m.key(msg)
	case tea.PasteMsg:
		cmd = m.paste(msg.Content)
	case tea.MouseMsg:
		cmd = m.mouse(msg)
	case tea.WindowSizeMsg:
		m.width, m.height, m.selection = msg.Width, msg.Height, selection{}
	case tea.BackgroundColorMsg:
		if style := m.theme.markdown; style.Dark != msg.IsDark() {
			style.Dark = msg.IsDark()
			m.theme = newTheme(style)
		}
	case tea.FocusMsg:
		m.blurred = false
	case tea.BlurMsg:
		m.blurred = true
	}
	return m, tea.Batch(cmd, m.next())
}

func (m *model) top() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) open(d dialog) tea.Cmd {
	m.dialogs = append(m.dialogs, d)
	return nil
}

func (m *model) close() tea.Cmd {
	m.dialogs = m.dialogs[:max(len(m.dialogs)-1, 0)]
	return nil
}

// say shows a line for a few seconds.
func (m *model) say(text string) tea.Cmd {
	m.flash = text
	m.flashes++
	this := m.flashes
	return after(3*time.Second, func(m *model) tea.Cmd {
		if m.flashes == this {
			m.flash = ""
		}
		return nil
	})
}

// fail puts an error in the conversation, where it stays.
func (m *model) fail(err error) tea.Cmd {
	text := m.host.Conversation.Secrets.Mask(err.Error())
	m.transcript.notice(bad, text)
	if m.top() != nil {
		return m.say(text)
	}
	m.transcript.follow()
	return nil
}

func after(wait time.Duration, do then) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return do })
}

// aside does slow work off the event loop. What it returns runs back on it.
func aside(work func() then) tea.Cmd { return func() tea.Msg { return work() } }
