package chat

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"toolchat/agent/host"
)

// The input is where the user types. Text that the editor widget would change
// or be slow with stays outside it, behind a short token.
type input struct {
	area      textarea.Model
	pastes    []string // pairs of a token and its text
	history   history
	lastTyped time.Time

	drawn         *pane
	theme         *theme
	width, height int
}

func newInput(h *host.Host) input {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxWidth = "", false, 0
	area.DynamicHeight, area.MinHeight, area.MaxContentHeight = true, 1, 10_000
	area.SetVirtualCursor(false)
	area.KeyMap.Paste.SetEnabled(false)
	area.KeyMap.InsertNewline.SetKeys("shift+enter", "alt+enter", "ctrl+j")
	area.SetHeight(1)
	area.Focus()
	return input{area: area, history: history{save: !h.NoSave, mask: h.Conversation.Secrets.Mask}}
}

// fitsTyping reports whether a text widget would hold words exactly, within these limits.
func fitsTyping(words string, lines, bytes int) bool {
	return len(words) <= bytes && strings.Count(words, "\n") < lines &&
		!strings.ContainsFunc(words, func(r rune) bool {
			return r == utf8.RuneError || r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		})
}

// shown is the input as it looks, and value is what it stands for.
func (in *input) shown() string { return in.area.Value() }
func (in *input) value() string { return strings.NewReplacer(in.pastes...).Replace(in.shown()) }
func (in *input) empty() bool   { return in.area.LineCount() == 1 && in.area.Length() == 0 }

func (in *input) set(words string) {
	in.area.Reset()
	in.area.ClearSelection()
	in.pastes, in.lastTyped = nil, time.Time{}
	in.insert(words, 60, 6000)
}

// offer puts text back. In an empty input it is selected: Enter sends it again, and typing replaces it.
func (in *input) offer(words string) {
	if !in.empty() {
		in.set(words + "\n\n" + in.value())
		return
	}
	in.set(words)
	in.area.SelectAll()
}

func (in *input) paste(words string) {
	in.area.DeleteSelection()
	in.insert(words, 10, 1500)
}

func (in *input) insert(words string, lines, bytes int) {
	if !fitsTyping(words, lines, bytes) {
		token := fmt.Sprintf("[paste %d: %s]", len(in.pastes)/2+1, size(words))
		in.pastes, words = append(in.pastes, token, words), token
	}
	in.area, _ = in.area.Update(tea.PasteMsg{Content: words})
	in.drawn = nil
}

// beforeCursor is the text of the cursor's line, up to it.
func (in *input) beforeCursor() string {
	line := []rune(strings.Split(in.shown(), "\n")[in.area.Line()])
	return string(line[:min(in.area.Column(), len(line))])
}

// erase deletes so many characters before the cursor.
func (in *input) erase(n int) {
	for range n {
		in.area, _ = in.area.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	in.drawn = nil
}

func (in *input) key(key tea.KeyPressMsg) {
	in.drawn, in.lastTyped = nil, time.Now()
	info := in.area.LineInfo()
	switch key.String() {
	case "up":
		if in.area.Line() == 0 && info.RowOffset == 0 {
			in.recall(-1)
			return
		}
	case "down":
		if in.area.Line() == in.area.LineCount()-1 && info.RowOffset == info.Height-1 {
			in.recall(1)
			return
		}
	}
	if len(in.pastes) == 0 {
		in.area, _ = in.area.Update(key)
		return
	}
	before := in.shown()
	in.area, _ = in.area.Update(key)
	in.mendTokens([]rune(before), []rune(in.shown()))
}

// mendTokens widens an edit that broke a paste's token, since half a token would stand for nothing.
// What cut into one deletes it, and what was typed inside one goes after it.
func (in *input) mendTokens(before, after []rune) {
	start, end := 0, len(before) // of what was replaced
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	grown := len(after) - len(before)
	for end > start && end+grown > start && before[end-1] == after[end-1+grown] {
		end--
	}
	typed, broken := string(after[start:end+grown]), false
	for i := 0; i < len(in.pastes); i += 2 {
		head, _, found := strings.Cut(string(before), in.pastes[i])
		if !found || strings.Contains(string(after), in.pastes[i]) {
			continue
		}
		from := utf8.RuneCountInString(head)
		to := from + utf8.RuneCountInString(in.pastes[i])
		if broken = true; start == end {
			start, end = to, to
		} else {
			start, end = min(start, from), max(end, to)
		}
	}
	if broken {
		in.area.SetValue(string(before[end:]))
		in.area.MoveToBegin()
		in.area.InsertString(string(before[:start]) + typed)
	}
}

func (in *input) recall(step int) {
	if words, ok := in.history.move(step, in.value()); ok {
		if in.set(words); step < 0 && in.area.LineCount() > 1 {
			in.area.MoveToBegin() // so that the next Up goes on back
		}
	}
}

func (in *input) view(t *theme, width, height int) pane {
	if in.drawn != nil && in.theme == t && in.width == width && in.height == height {
		return *in.drawn
	}
	if in.theme != t || in.width != width || in.height != height {
		style := textarea.StyleState{Placeholder: t.styles[muted], Selection: t.styles[chosen]}
		in.area.SetStyles(textarea.Styles{Focused: style, Blurred: style})
		in.area.MaxHeight = max(height, 1)
		in.area.SetWidth(max(width-4, 1))
	}
	view, prompt := pane{cursor: in.area.Cursor()}, t.paint(accent, " > ")
	for line := range strings.SplitSeq(in.area.View(), "\n") {
		view.lines, prompt = append(view.lines, prompt+line), "   "
	}
	view.cursor.X += 3
	in.drawn, in.theme, in.width, in.height = &view, t, width, height
	return view
}
