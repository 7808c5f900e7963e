package chat

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/agent/event"
	"toolchat/agent/host"
	"toolchat/tools"
)

const reply = "## 見出し 🎉\n\nSome **bold** text with `code`, long enough to wrap at least once in a pane of the usual width.\n\n" +
	"- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```go\nfunc main() { println(1) }\n```\n\n"

// filled is a chat with no terminal that has had so many turns, each with one call.
func filled(t testing.TB, turns int) *model {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	const starter = "[[start]]\nuse = ['*']\nsuggest = ['echo']\n[tools.echo]\ncommand = 'echo {{text}} {{more}}'"
	h, err := host.Open(host.Options{Starter: starter, Mode: host.Chat, Demo: true, NoSave: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	m := newModel(t.Context(), h, func(tea.Msg) {})
	for i := range turns {
		id := fmt.Sprint(i)
		m.show(&event.Message{Message: &tools.Message{Role: tools.RoleUser, Content: "question " + id}})
		m.show(&event.ToolStart{ID: id, Tool: "echo", Args: tools.Args{"text": tools.JSON("やかん " + id)}})
		m.show(&event.ToolEnd{ID: id, Tool: "echo", OK: i%5 > 0, Output: "a result"})
		m.show(&event.Message{Message: &tools.Message{Role: tools.RoleAssistant, Content: reply}})
	}
	draw(m, tea.WindowSizeMsg{Width: 120, Height: 40})
	return m
}

func draw(m *model, msg tea.Msg) string {
	m.Update(msg)
	return m.View().Content
}

func letter(r rune) tea.Msg { return tea.KeyPressMsg{Code: r, Text: string(r)} }

func TestEveryScreenFitsEverySize(t *testing.T) {
	approval := &event.Approval{Question: tools.Question{ID: "1", Tool: "echo", Always: "all", Preview: tools.Preview{Text: reply}}}
	for name, open := range map[string]func(*model){
		"empty":      func(m *model) { m.replay() },
		"chat":       func(m *model) { m.input.set("typed\nやかん"); m.queue = []message{{text: "queued"}} },
		"trace":      func(m *model) { m.setFocus(onTrace) },
		"call":       func(m *model) { m.open(newDetail(m.trace.roots[0])) },
		"approval":   func(m *model) { m.askApproval(approval) },
		"refusal":    func(m *model) { m.askApproval(approval); m.question.reason = newField("", "", "why") },
		"completion": func(m *model) { m.Update(letter('/')) },
		"help":       func(m *model) { m.open(helpPage()) },
		"setup":      func(m *model) { m.open(setup()) },
		"tools":      func(m *model) { m.listTools("") },
		"form":       func(m *model) { m.runTool("echo") },
	} {
		m := filled(t, 3)
		open(m)
		for _, width := range []int{1, 2, 3, 4, 5, 8, 13, 21, 40, 79, 80, 300} {
			for _, height := range []int{1, 2, 3, 4, 5, 7, 13, 50} {
				draw(m, tea.WindowSizeMsg{Width: width, Height: height})
				draw(m, tea.KeyPressMsg{Code: tea.KeyPgUp})
				lines := strings.Split(draw(m, tea.MouseWheelMsg{Button: tea.MouseWheelDown}), "\n")
				for _, line := range lines {
					if len(lines) != height || ansi.StringWidth(line) > width {
						t.Fatalf("%s at %d×%d has %d lines, and this one: %q", name, width, height, len(lines), line)
					}
				}
			}
		}
	}
}
