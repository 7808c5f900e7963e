package chat

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/tidwall/gjson"

	"toolchat/agent/event"
	"toolchat/agent/host"
	"toolchat/agent/session"
	"toolchat/tools"
	"toolchat/ui/show"
)

func (m *model) newSession(string) tea.Cmd {
	m.host.NewSession()
	m.replay()
	return m.findModel()
}

func (m *model) listSessions(query string) tea.Cmd {
	store := m.host.Store
	return aside(func() then {
		list, err := store.List(query)
		return func(m *model) tea.Cmd {
			if err != nil {
				return m.fail(err)
			} else if len(list) == 0 {
				return m.say("No sessions were found.")
			}
			p := &picker{title: "Sessions"}
			for _, s := range list {
				p.choices = append(p.choices, choice{
					label: show.Line(cmp.Or(s.Title, s.ID), 50), note: show.When(s.Updated) + "  " + cmp.Or(s.Match, show.Path(s.Folder)) + "  " + s.ID,
					pick: func(m *model) tea.Cmd { return m.resume(s.ID) },
				})
			}
			return m.open(p)
		}
	})
}

func (m *model) resume(id string) tea.Cmd {
	if m.turn != nil {
		return m.say("Wait for the turn to end.")
	}
	m.close()
	if err := m.host.Resume(id); err != nil {
		return m.fail(err)
	}
	m.replay()
	return m.findModel()
}

func (m *model) fork(string) tea.Cmd {
	from := m.host.Saved()
	if from == "" && !m.host.NoSave {
		return m.say("There is nothing to fork yet.")
	}
	if err := m.host.Fork(); err != nil {
		return m.fail(err)
	}
	m.transcript.notice(muted, "Forked. The original stays as it is: toolchat --session "+from)
	return nil
}

// takeBack undoes the last turn, and lists the writes that stay done. With
// prompts set, it goes back past the calls that the user ran, to the last prompt.
func (m *model) takeBack(prompts bool) *tools.Message {
	if prompts && !slices.ContainsFunc(m.host.Conversation.Events(), isPrompt) {
		return nil
	}
	var undone []event.Event
	for {
		prompt, events := m.host.Conversation.LastTurn()
		if prompt == nil {
			return nil
		}
		all := m.host.Conversation.Events()
		if prompt.Note { // a direct call's own events come before the note of its result
			events = all[lastDone(all[:len(all)-len(events)]):]
		}
		undone = slices.Concat(events, undone)
		err := m.host.Conversation.Record(&event.Undo{})
		if prompt.Note && prompts {
			continue
		}
		if m.replay(); err != nil {
			m.fail(err)
		}
		var lines []string
		for _, write := range host.Writes(undone) {
			lines = append(lines, "  "+write.Tool+"  "+show.Args(write.Args, 80))
		}
		if lines != nil {
			m.transcript.notice(warn, "These writes ran, and cannot be taken back:\n"+strings.Join(slices.Compact(lines), "\n"))
		}
		return prompt
	}
}

func isPrompt(e event.Event) bool {
	said, ok := e.(*event.Message)
	return ok && said.Parent == "" && said.Message.IsPrompt()
}

// lastDone is where the events after the last ended turn begin.
func lastDone(events []event.Event) int {
	for i, e := range slices.Backward(events) {
		if _, ok := e.(*event.Done); ok {
			return i + 1
		}
	}
	return 0
}

func (m *model) undo(string) tea.Cmd {
	if m.takeBack(false) == nil {
		return m.say("There is nothing to undo.")
	}
	return m.say("Took back the last turn. Up recalls its prompt.")
}

func (m *model) retry(string) tea.Cmd {
	again := m.failed
	if again == nil {
		prompt := m.takeBack(true)
		if prompt == nil {
			return m.say("There is nothing to retry.")
		}
		again = &message{text: prompt.Content, ready: prompt}
	}
	m.queue = slices.Insert(m.queue, 0, *again)
	return nil
}

func (m *model) compact(string) tea.Cmd {
	if len(m.host.Conversation.State().Messages) < 2 {
		return m.say("There is nothing to summarise yet.")
	}
	return m.start(&turn{}, m.host.Compact)
}

func (m *model) copyAnswer(string) tea.Cmd {
	if m.transcript.answer == "" {
		return m.say("There is no answer to copy yet.")
	}
	return m.copy(m.transcript.answer, "the last answer")
}

func (m *model) export(path string) tea.Cmd {
	path = cmp.Or(strings.Trim(path, `"'`), "toolchat-"+time.Now().Format("20060102-150405")+".md")
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = home + path[1:]
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return m.fail(errors.New(path + " already exists; name another file"))
	} else if err != nil {
		return m.fail(err)
	}
	_, err = file.WriteString(session.Markdown(m.host.Conversation.Events()))
	if err = errors.Join(err, file.Close()); err != nil {
		return m.fail(err)
	}
	m.transcript.notice(muted, "Wrote "+path)
	return nil
}

func (m *model) showRequest(string) tea.Cmd {
	var request string
	if client, ok := m.view.Model.(interface{ LastRequest() string }); ok {
		request = m.host.Conversation.Secrets.Mask(client.LastRequest())
	}
	if request == "" {
		return m.say("No request has been sent to this model yet.")
	}
	return m.open(newPage("The last request", paragraphs(spaced(request), text{exact: true})))
}

// spaced gives each field of a request's body, and each of its tools and messages, a line of its own.
func spaced(request string) string {
	headers, body, _ := strings.Cut(request, "\n\n")
	if !gjson.Valid(body) {
		return request
	}
	var fields []string
	for key, value := range gjson.Parse(body).ForEach {
		if items := value.Array(); value.IsArray() && len(items) > 0 {
			lines := make([]string, len(items))
			for i, item := range items {
				lines[i] = item.Raw
			}
			value.Raw = "[\n  " + strings.Join(lines, ",\n  ") + "]"
		}
		fields = append(fields, key.Raw+":"+value.Raw)
	}
	return headers + "\n\n{" + strings.Join(fields, ",\n") + "}"
}
