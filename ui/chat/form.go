package chat

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/ui/show"
)

// A field is one line of a form.
type field struct {
	label, about string
	options      []string // ← and → go through them
	line         textinput.Model
	// whole is a value that one line cannot hold.
	whole string
}

func newField(label, about, value string) *field {
	f := &field{label: label, about: about, line: textinput.New()}
	f.line.Prompt = ""
	f.line.SetVirtualCursor(false)
	f.line.SetStyles(textinput.Styles{})
	f.line.KeyMap.Paste.SetEnabled(false)
	f.set(value)
	return f
}

func (f *field) secret() *field {
	f.line.EchoMode, f.line.EchoCharacter = textinput.EchoPassword, '•'
	return f
}

func (f *field) set(value string) {
	if f.whole = ""; !fitsTyping(value, 1, 4000) {
		f.whole, value = value, ""
	}
	f.line.SetValue(value)
	f.line.CursorEnd()
}

func (f *field) value() string {
	if f.line.Value() == "" {
		return f.whole
	}
	return f.line.Value()
}

// A form is a dialog that asks for a few values.
type form struct {
	title, intro string
	fields       []*field
	verb         string // what Enter does at the end
	submit       then
	problem      string
	waiting      string // what it is busy with
	at           int
}

func (f *form) paste(words string) {
	field := f.fields[f.at]
	if trimmed := strings.TrimSpace(words); fitsTyping(trimmed, 1, 4000) {
		field.line.Focus()
		field.line, _ = field.line.Update(tea.PasteMsg{Content: strings.Trim(words, "\r\n")})
	} else {
		field.set(field.value() + words)
	}
}

func (f *form) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	field, n := f.fields[f.at], len(f.fields)
	switch name := key.String(); {
	case name == "esc":
		return m.close()
	case f.waiting != "":
	case name == "enter" && f.at == n-1 || name == "ctrl+s":
		f.problem = ""
		return f.submit(m)
	case name == "enter" || name == "tab" || name == "down":
		f.at = (f.at + 1) % n
	case name == "shift+tab" || name == "up":
		f.at = (f.at + n - 1) % n
	case (name == "left" || name == "right") && len(field.options) > 0:
		at := slices.Index(field.options, field.value()) + 1
		if name == "left" {
			at = max(at-1, 0) + len(field.options) - 1
		}
		field.set(field.options[at%len(field.options)])
	case name == "ctrl+g" && field.line.EchoMode == textinput.EchoNormal:
		return m.editText(field.value(), field.set)
	case name == "ctrl+u" && field.whole != "":
		field.set("")
		f.problem = ""
	case field.whole != "":
		f.problem = "This value does not fit one line. Ctrl+G edits it, and Ctrl+U clears it."
	default:
		field.line.Focus()
		field.line, _ = field.line.Update(key)
	}
	return nil
}

func (f *form) view(m *model, width, height int) pane {
	t := m.theme
	var body []string
	if f.intro != "" {
		body = indented(t, plain, head(f.intro, 4), width)
	}
	var cursor *tea.Cursor
	for i, field := range f.fields {
		with, prompt := strong, t.paint(faint, " │ ")
		if i == f.at {
			with, prompt = accent, t.paint(accent, " › ")
		}
		body = append(body, "", " "+t.paint(with, show.Line(field.label, width))+"  "+t.paint(muted, show.Line(field.about, width)))
		line, x := field.view(t, width-4)
		if i == f.at {
			cursor = tea.NewCursor(3+x, len(body))
		}
		body = append(body, prompt+line)
	}
	var foot []string
	if f.problem != "" {
		foot = append([]string{""}, indented(t, bad, head(f.problem, 5), width)...)
	} else if f.waiting != "" {
		foot = append([]string{""}, indented(t, muted, f.waiting, width)...)
	}
	room := max(height-2-len(foot), 1)
	skip := max(cursor.Y-room+1, 0)
	cursor.Y += 1 - skip
	lines := slices.Concat([]string{t.rule(faint, t.paint(strong, f.title), width)}, body[skip:min(skip+room, len(body))], foot)
	lines = append(append(lines, make([]string, max(height-1-len(lines), 0))...), t.rule(faint, "", width))
	hints := []string{"Enter", f.verb, "Esc", "back"}
	if f.at < len(f.fields)-1 {
		hints = []string{"Enter", "next", "Ctrl+S", f.verb, "Esc", "back"}
	}
	if len(f.fields[f.at].options) > 0 {
		hints = append(hints, "←→", "choose")
	} else if f.fields[f.at].line.EchoMode == textinput.EchoNormal {
		hints = append(hints, "Ctrl+G", "editor")
	}
	return pane{lines, cursor, hints}
}

// view is the part of the line around the cursor, and the cursor's column.
func (f *field) view(t *theme, width int) (line string, x int) {
	runes := []rune(f.line.Value())
	if f.line.EchoMode == textinput.EchoPassword {
		runes = []rune(strings.Repeat("•", len(runes)))
	}
	if len(runes) == 0 && f.whole != "" {
		return t.paint(muted, "["+size(f.whole)+"] "+show.Line(f.whole, width)), 0
	}
	x = ansi.StringWidth(string(runes[:f.line.Position()]))
	skip := max(x-width+1, 0)
	return ansi.Cut(string(runes), skip, skip+width), x - skip
}
