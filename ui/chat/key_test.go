package chat

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/internal/expect"
	"toolchat/tools"
)

// play acts out steps at a person's pace, on the clock of a synctest bubble. Letters are typed one by one.
func play(m *model, steps string, named map[string]tea.Msg) {
	messages := make(chan tea.Msg, 100)
	var start func(tea.Cmd)
	start = func(cmd tea.Cmd) {
		if cmd == nil {
			return
		}
		go func() {
			msg := cmd()
			if batch, ok := msg.(tea.BatchMsg); ok {
				for _, cmd := range batch {
					start(cmd)
				}
			} else {
				messages <- msg
			}
		}()
	}
	var send func(msg tea.Msg, pause time.Duration)
	send = func(msg tea.Msg, pause time.Duration) {
		_, cmd := m.Update(msg)
		m.View()
		start(cmd)
		for over := time.After(pause); pause > 0; {
			select {
			case msg := <-messages:
				send(msg, 0)
			case <-over:
				return
			}
		}
	}
	for step := range strings.FieldsSeq(steps + " pause pause pause") {
		if msg, ok := named[step]; ok {
			send(msg, 100*time.Millisecond)
		} else if step == "pause" {
			send(nil, 1500*time.Millisecond)
		} else {
			for _, r := range strings.ReplaceAll(step, "_", " ") {
				send(letter(r), 100*time.Millisecond)
			}
		}
	}
}

func TestWhichKeysAnswerAQuestion(t *testing.T) {
	for _, c := range [][3]string{ // the steps, the answer, and what the input then holds
		{"ask y", "once", ""},
		{"ask a", "always", ""},
		{"ask y enter", "once", ""},
		{"ask yes", "", "yes"},
		{"ask a paste", "", "a pasted"},
		{"ask tab y", "once", ""},
		{"ask tab wait", "", ""},
		{"ask tab y esc", "", ""},
		{"ask n pause other enter", "refused: other", ""},
		{"ask no enter", "refused: no", ""},
		{"yyy ask pause", "", "yyy"},
		{"yyy ask pause y", "once", "yyy"},
		{"make_ ask pause a pause _copy", "", "make a copy"},
		{"read ask pause y enter", "", ""},
		{"ask read pause y", "", "ready"},
	} {
		m, got := filled(t, 1), ""
		approval := &event.Approval{Question: tools.Question{ID: "0", Tool: "echo", Always: "all"}, Reply: func(a tools.Answer) {
			if got = "refused: " + a.Reason; a.Always {
				got = "always"
			} else if a.Allow {
				got = "once"
			}
		}}
		synctest.Test(t, func(*testing.T) {
			play(m, c[0], map[string]tea.Msg{
				"ask": then(func(m *model) tea.Cmd { return m.askApproval(approval) }), "paste": tea.PasteMsg{Content: " pasted"},
				"enter": tea.KeyPressMsg{Code: tea.KeyEnter}, "tab": tea.KeyPressMsg{Code: tea.KeyTab}, "esc": tea.KeyPressMsg{Code: tea.KeyEscape},
			})
		})
		if got != c[1] || m.input.value() != c[2] {
			t.Errorf("%s: the answer is %q, and the input %q", c[0], got, m.input.value())
		}
	}
}

func ctrl(r rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: r, Mod: tea.ModCtrl} }

func TestAPasteIsEditedAsOne(t *testing.T) {
	const pasted = "a\tb"
	left, backspace := tea.KeyPressMsg{Code: tea.KeyLeft}, tea.KeyPressMsg{Code: tea.KeyBackspace}
	for want, keys := range map[string][]tea.Msg{
		"é x":               {ctrl('w'), letter('x')},
		"é y":               {backspace, letter('y')},
		"é z":               {left, left, ctrl('k'), letter('z')},
		"é " + pasted + "!": {left, left, letter('!')},
	} {
		m := filled(t, 0)
		m.input.set("é ")
		m.paste(pasted)
		for _, key := range keys {
			m.Update(key)
		}
		expect.Equal(t, m.input.value(), want)
	}
}

func TestAFormLosesNoValueToOneKey(t *testing.T) {
	m := filled(t, 0)
	m.runTool(`echo {"text":"one\ntwo"}`)
	f := m.top().(*form)
	f.at = 0
	m.Update(letter('!'))
	expect.Equal(t, f.fields[0].value(), "one\ntwo")
	expect.Equal(t, m.key(ctrl('d')) == nil, true)
}

func TestWhatIsACommand(t *testing.T) {
	for typed, want := range map[string]string{
		"/use a": "/use", "/etc/hosts": "", "/* c */": "", " /new": "", "/new idea": "takes nothing", "/add x": "toolchat add", "/nwe": "did you mean",
	} {
		var got string
		if command, err := commandIn(typed); err != nil {
			got = err.Error()
		} else if command != nil {
			got = command.name
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}

func TestAnAddressIsCompleted(t *testing.T) {
	for typed, want := range map[string]string{
		"127.0.0.1:8000": "http://127.0.0.1:8000/v1", "localhost:1/": "http://localhost:1/v1",
		"example.com/api/v2": "https://example.com/api/v2", "http://box:1/v1": "http://box:1/v1",
	} {
		expect.Equal(t, baseURL(typed), want)
	}
}

func TestARequestIsOnlyGivenLineBreaks(t *testing.T) {
	expect.Equal(t, spaced("POST /\n\n"+`{"a":1,"b":[],"c":[{"d":2},3]}`), "POST /\n\n{\"a\":1,\n\"b\":[],\n\"c\":[\n  {\"d\":2},\n  3]}")
}
