package chat

import (
	"context"
	"errors"
	"net"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/load"
	"toolchat/agent/provider"
)

// findModel looks for the model, and opens the setup if there is none.
func (m *model) findModel() tea.Cmd {
	ctx, h := m.ctx, m.host
	return aside(func() then {
		_, err := h.OpenModel(ctx)
		return func(m *model) tea.Cmd {
			m.ready = true
			m.takeStock()
			switch {
			case errors.Is(err, provider.ErrNoModel):
				return m.open(setup())
			case err != nil && len(m.queue) == 0: // else the turn reports it
				return m.fail(err)
			}
			return nil
		}
	})
}

func setup() dialog {
	p := &picker{title: "Set up a model", intro: "toolchat needs a model to talk to. Choose how to get one:"}
	add := func(label, note string, pick then) {
		p.choices = append(p.choices, choice{label: label, note: note, pick: pick})
	}
	add("Try the demo", "no key or network: a scripted stand-in, real tools", func(m *model) tea.Cmd {
		m.dialogs = nil
		m.host.StartDemo()
		return m.findModel()
	})
	if _, err := exec.LookPath("ollama"); err == nil {
		add("Pull a model with Ollama", "runs on this machine", func(m *model) tea.Cmd { return m.open(pullForm()) })
	}
	add("A server's URL", "any that speaks the OpenAI API", func(m *model) tea.Cmd { return m.open(serverForm()) })
	for _, preset := range provider.Presets() {
		if preset.APIKeyEnv != "" {
			add(preset.Name, "give a key, or set "+preset.APIKeyEnv, func(m *model) tea.Cmd { return m.open(keyForm(preset)) })
		}
	}
	add("Look again", "for a running Ollama, llama.cpp or LM Studio", func(m *model) tea.Cmd {
		m.dialogs = nil
		return tea.Batch(m.say("Looking…"), m.findModel())
	})
	return p
}

const keyPromise = "A key is stored in toolchat's data folder, for you alone to read."

func keyForm(preset provider.Config) *form {
	f := &form{title: "Your key for " + preset.Name, intro: keyPromise, verb: "test it", fields: []*field{newField("Key", "paste it", "").secret()}}
	f.submit = func(m *model) tea.Cmd {
		key := strings.TrimSpace(f.fields[0].value())
		if key == "" {
			f.problem = "The key is empty."
			return nil
		}
		return m.test(f, load.Stored{Name: preset.Name, Key: key}, preset.Model)
	}
	return f
}

func serverForm() *form {
	f := &form{title: "A server's URL", intro: keyPromise, verb: "test it", fields: []*field{
		newField("URL", "up to the version, such as http://localhost:8000/v1", ""),
		newField("Key", "if it needs one", "").secret(),
	}}
	f.submit = func(m *model) tea.Cmd {
		address := strings.TrimSpace(f.fields[0].value())
		if address == "" {
			f.problem, f.at = "The URL is empty.", 0
			return nil
		}
		return m.test(f, load.Stored{Name: "server", BaseURL: baseURL(address), Key: strings.TrimSpace(f.fields[1].value())}, "")
	}
	return f
}

// baseURL completes an address as people type it. Only this machine's is taken to be plain HTTP.
func baseURL(address string) string {
	if !strings.Contains(address, "://") {
		scheme := "https://"
		if u, err := url.Parse("//" + address); err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
			scheme = "http://"
		}
		address = scheme + address
	}
	if u, err := url.Parse(address); err == nil && strings.Trim(u.Path, "/") == "" {
		return u.JoinPath("v1").String()
	}
	return address
}

// test asks a provider for its models. Nothing is stored until the user has chosen one.
func (m *model) test(f *form, stored load.Stored, usual string) tea.Cmd {
	ctx := m.ctx
	f.waiting = "Connecting…"
	return aside(func() then {
		catalog := &provider.Catalog{Configs: []provider.Config{stored.Config()}}
		models, err := catalog.Models(ctx, stored.Name)
		if err == nil && len(models) == 0 {
			err = errors.New("it answers, but lists no chat model")
		}
		return func(m *model) tea.Cmd {
			if f.waiting = ""; m.top() != dialog(f) {
				return nil
			} else if err != nil {
				f.problem = err.Error()
				return nil
			}
			return m.open(modelPicker("Connected. Choose a model", models, stored.Name+"/"+usual, func(m *model, name string) tea.Cmd {
				return m.setUp(stored, name)
			}))
		}
	})
}

func (m *model) setUp(stored load.Stored, name string) tea.Cmd {
	if m.dialogs = nil; m.turn != nil {
		return m.say("Wait for the turn to end.")
	}
	if err := m.host.SetUp(stored, name); err != nil {
		return m.fail(err)
	}
	return tea.Batch(m.say("Saved. /setup or /model changes it."), m.findModel())
}

func modelPicker(title string, models []string, usual string, pick func(*model, string) tea.Cmd) *picker {
	p := &picker{title: title, cursor: max(slices.Index(models, usual), 0)}
	for _, name := range models {
		p.choices = append(p.choices, choice{label: name, pick: func(m *model) tea.Cmd { return pick(m, name) }})
	}
	return p
}

// chooseModel is /model. It counts as a turn, so that what is typed next waits for it.
func (m *model) chooseModel(name string) tea.Cmd {
	catalog, current := m.view.Catalog, ""
	if m.view.Model != nil {
		current = m.view.Model.Name()
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.turn = &turn{cancel: cancel, began: time.Now()}
	return tea.Batch(m.turn.tick(), aside(func() then {
		defer cancel()
		var models []string
		var err error
		if name == "" {
			models, err = catalog.Models(ctx, "")
		} else {
			_, err = catalog.Open(ctx, name)
		}
		return func(m *model) tea.Cmd {
			switch m.turn = nil; {
			case len(models) > 0:
				return m.open(modelPicker("Models", models, current, func(m *model, name string) tea.Cmd {
					m.close()
					m.queue = slices.Insert(m.queue, 0, message{text: "/model " + name, command: commandNamed("/model")})
					return nil
				}))
			case name == "" && (err == nil || errors.Is(err, provider.ErrNoModel)):
				return m.open(setup())
			case err != nil:
				return m.fail(err)
			}
			m.host.SetModel(name)
			m.transcript.notice(muted, "The model is now "+name+".")
			return m.findModel()
		}
	}))
}
