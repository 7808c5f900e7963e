package chat

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/ui/show"
)

// reload picks up saved changes to the tools files. It reports whether things
// may go on, which they may not while the user is being asked to trust a change.
func (m *model) reload() bool {
	changed, err := m.host.Reload()
	m.takeStock()
	_, untrusted := errors.AsType[*host.ChangedError](err)
	if (untrusted || m.needsTrust()) && !m.declined && m.askTrust() {
		return false
	}
	if !untrusted && !m.needsTrust() {
		m.reloadFailed(err)
	}
	if changed {
		m.transcript.notice(muted, "Reloaded the tools files: "+show.Count(len(m.view.InUse), "tool")+" in use.")
	}
	return true
}

// reloadFailed shows an error once, however often it is met.
func (m *model) reloadFailed(err error) {
	if err == nil {
		m.lastError = ""
	} else if err.Error() != m.lastError {
		m.lastError = err.Error()
		m.fail(fmt.Errorf("%w\nThe last good tools stay in use", err))
	}
}

func (m *model) needsTrust() bool {
	return m.view.Project.Trust == config.Untrusted || m.view.Project.Trust == config.Changed
}

// askTrust shows what the project's file would run, if it is not trusted as it stands.
func (m *model) askTrust() (asked bool) {
	if m.view.Project.Trust == config.NoProject {
		return false
	}
	snapshot, err := host.Inspect(m.host.Options)
	if err != nil {
		m.reloadFailed(err)
		return false
	}
	project := snapshot.Project
	if project.Trust != config.Untrusted && project.Trust != config.Changed {
		return false
	}
	q := &question{title: "Trust this folder's tools.toml?", hints: []string{"y", "trust it", "n", "go on without it"}}
	if project.Trust == config.Changed {
		q.title = "This folder's tools.toml has changed. Trust it again?"
	}
	if m.view.Project.Trust == config.Trusted {
		q.hints[3] = "keep the tools as they were"
	}
	q.items = paragraphs(show.Review(snapshot), text{})
	q.answer = func(m *model, answer tools.Answer) tea.Cmd {
		if m.declined = !answer.Allow; m.declined {
			m.transcript.notice(muted, "Not trusted. /trust asks again.")
		} else if err := project.Grant(); err != nil {
			m.declined = true
			m.fail(err)
		} else if _, err := m.host.Reload(); err != nil {
			m.reloadFailed(err)
		}
		m.takeStock()
		return m.findModel()
	}
	m.dialogs = nil
	m.setFocus(onInput)
	m.ask(q)
	return true
}
