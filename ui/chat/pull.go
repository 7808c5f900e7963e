package chat

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/load"
	"toolchat/agent/provider"
	"toolchat/ui/show"
)

func pullForm() *form {
	f := &form{title: "Pull a model with Ollama", verb: "pull", fields: []*field{newField("Model", "one that can call tools", "qwen3:4b")}}
	f.submit = func(m *model) tea.Cmd {
		name := strings.TrimSpace(f.fields[0].value())
		ctx, cancel := context.WithCancel(m.ctx)
		p, catalog, send := &pull{name: name, cancel: cancel}, m.view.Catalog, m.send
		m.open(p)
		return aside(func() then {
			defer cancel()
			err := catalog.Pull(ctx, name, func(progress provider.Progress) {
				send(then(func(m *model) tea.Cmd {
					if p.progress = progress; m.top() != dialog(p) {
						cancel()
					}
					return nil
				}))
			})
			return func(m *model) tea.Cmd {
				if m.top() != dialog(p) {
					return nil
				} else if err != nil {
					f.problem = err.Error()
					return m.close()
				}
				return m.setUp(load.Stored{Name: "ollama"}, "ollama/"+name)
			}
		})
	}
	return f
}

// A pull is the dialog that shows a download.
type pull struct {
	name     string
	progress provider.Progress
	cancel   func()
}

func (p *pull) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	if key.String() != "esc" {
		return nil
	}
	p.cancel()
	return m.close()
}

func (p *pull) view(m *model, width, _ int) pane {
	t := m.theme
	lines := []string{t.rule(faint, t.paint(strong, "Pulling "+show.Line(p.name, 60)), width), "", " " + show.Line(p.progress.Status, width-2)}
	if done, total := p.progress.Completed, p.progress.Total; total > 0 {
		cells := max(min(width-28, 50), 0)
		filled := int(float64(cells) * min(max(float64(done)/float64(total), 0), 1))
		lines = append(lines, fmt.Sprintf(" %s%s %3d%%  %d of %d MB",
			t.paint(accent, strings.Repeat("█", filled)), t.paint(faint, strings.Repeat("░", cells-filled)), 100*done/total, done/1e6, total/1e6))
	}
	return pane{lines: lines, hints: []string{"Esc", "stop"}}
}
