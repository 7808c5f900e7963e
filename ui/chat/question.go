package chat

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/tools"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// A letter answers a question only when it stands alone, so that no sentence can.
const (
	quietBefore = 700 * time.Millisecond
	quietAfter  = 450 * time.Millisecond // twice that after a draft, and for "a", which allows more and is a word
)

// A question stands above the input until y, a or n answers it.
type question struct {
	scroller
	title  string
	hints  []string
	always bool   // "a" is on offer
	call   string // the id of the call that it is about, if any
	answer func(*model, tools.Answer) tea.Cmd

	asked    time.Time
	shown    bool // it was in the last frame
	seenEnd  bool
	held     *tea.KeyPressMsg // may be an answer, or the start of a word
	reason   *field           // being typed, after n
	lettered time.Time        // when a letter was last typed outside the input, or n was
}

func (m *model) ask(q *question) tea.Cmd {
	q.pinned, q.stays, q.asked, m.question = true, true, time.Now(), q
	if m.blurred {
		return tea.Raw("\a")
	}
	return nil
}

func (m *model) askApproval(e *event.Approval) tea.Cmd {
	asked := e.Question
	q := &question{
		title: "Approve " + show.Line(asked.Tool, 64) + "?", call: asked.ID, always: asked.Always != "",
		hints: []string{"y", "once", "n", "refuse", "Esc", "cancel the turn"},
		answer: func(m *model, answer tools.Answer) tea.Cmd {
			m.trace.change(asked.ID, func(c *call) { c.asking = false })
			e.Reply(answer)
			return nil
		},
	}
	if who := cmp.Or(e.Agent, asked.Agent); who != "" {
		q.title = "Approve " + show.Line(asked.Tool, 64) + " for the agent " + show.Line(who, 64) + "?"
	}
	if asked.Reason != "" {
		q.items = append(q.items, &text{words: "It asks because " + asked.Reason + ".", ink: warn, exact: true})
	}
	if q.items = append(q.items, preview(asked.Preview, "")...); q.always {
		covers := "always: " + show.Line(markdown.Reveal(tools.Shorten(asked.Always, 200)), 32)
		if asked.Always == asked.Preview.Text {
			covers = "always: this exact command"
		}
		q.hints = slices.Insert(q.hints, 2, "a", covers)
	}
	m.trace.change(asked.ID, func(c *call) { c.asking = true })
	return m.ask(q)
}

// key takes a key if it is the question's. The others are for the focused pane.
func (q *question) key(m *model, key tea.KeyPressMsg) (cmd tea.Cmd, taken bool) {
	name := key.String()
	if q.reason != nil {
		return q.reasonKey(m, key), true
	}
	// After a draft, Enter may be meant to send it. No word begins yy.
	if held := q.held; held != nil && (name == "enter" && !drafting(m) || key.Text == held.Text) {
		return q.decide(m, held.Text), true
	}
	letter, alone := strings.ToLower(key.Text), q.held == nil && q.quiet(m)
	if q.release(m); letter != "" && m.focus != onInput {
		q.lettered = time.Now()
	}
	switch {
	case m.focus == onInput && (!q.atEnd || q.top != spot{}) && q.move(name):
		return nil, true
	case name == "ctrl+y":
		return q.decide(m, "y"), true
	case !q.shown || !alone:
	case letter == "n" && q.call != "":
		q.reason, q.lettered = newField("", "", ""), time.Now()
		return nil, true
	case letter == "y", letter == "n", letter == "a" && q.always && !drafting(m):
		return q.hold(m, key), true
	}
	return nil, false
}

// hold answers with a letter, unless more is typed soon.
func (q *question) hold(m *model, key tea.KeyPressMsg) tea.Cmd {
	wait := quietAfter
	if q.held = &key; strings.EqualFold(key.Text, "a") || drafting(m) {
		wait *= 2
	}
	return after(wait, func(m *model) tea.Cmd {
		if q.held != &key || m.question != q {
			return nil
		}
		return q.decide(m, key.Text)
	})
}

// release makes a held letter text after all.
func (q *question) release(m *model) {
	if q.held != nil && m.focus != onTrace {
		m.input.key(*q.held)
	}
	q.held = nil
}

// quiet reports whether a letter typed now would stand alone.
func (q *question) quiet(m *model) bool {
	if m.focus != onInput {
		return time.Since(q.lettered) >= quietBefore
	}
	return !q.writing(m) && time.Since(m.input.lastTyped) >= quietBefore
}

// drafting reports whether a letter could be part of a message that has been begun.
func drafting(m *model) bool { return m.focus == onInput && !m.input.empty() }

// writing reports whether the user has gone on with a message since the question came. Letters are then text, however slowly typed.
func (q *question) writing(m *model) bool {
	return drafting(m) && m.input.lastTyped.After(q.asked)
}

// decide acts on a letter. Nothing is allowed whose end has not been on the screen.
func (q *question) decide(m *model, letter string) tea.Cmd {
	letter = strings.ToLower(letter)
	switch q.held = nil; {
	case !q.shown:
		return nil
	case letter != "n" && !q.seenEnd:
		q.move("pgdown")
		return nil
	}
	m.question = nil
	return q.answer(m, tools.Answer{Allow: letter != "n", Always: letter == "a"})
}

func (q *question) reasonKey(m *model, key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "enter":
		m.question = nil
		return q.answer(m, tools.Answer{Reason: strings.TrimSpace(q.reason.value())})
	case "esc":
		q.reason = nil
	default:
		if time.Since(q.lettered) < quietAfter && strings.ContainsAny(key.Text, "aeiou") {
			q.reason.set("n") // it began a word, such as "no"
		}
		q.lettered = time.Time{}
		q.reason.line.Focus()
		q.reason.line, _ = q.reason.line.Update(key)
	}
	return nil
}

// view takes as many of the lines on offer as it needs.
func (q *question) view(m *model, width, height int) pane {
	t := m.theme
	body := q.draw(t, width-3, max(height-2, 1))
	q.seenEnd, q.shown = q.seenEnd || q.atEnd, true
	title := t.paint(strong, q.title)
	if q.top != (spot{}) {
		title += t.paint(warn, "  ↑ more above")
	}
	view := pane{lines: []string{t.rule(warn, title, width)}}
	for _, line := range body {
		view.lines = append(view.lines, t.paint(warn, " ▌")+" "+line)
	}
	last := " " + t.keys(width-1, q.hints...)
	switch {
	case q.reason != nil:
		const label = " Why not? (optional; Enter refuses) "
		line, x := q.reason.view(t, max(width-len(label), 1))
		last, view.cursor = t.paint(warn, label)+line, tea.NewCursor(len(label)+x, 0)
	case !q.seenEnd:
		last = t.paint(warn, " ↓ more below: read to the end first. ") + t.keys(width-38, "PgDn", "on", "End", "skip", "n", "no")
	case q.held != nil:
		last = " " + t.paint(chosen, " "+q.held.Text+" ") + t.paint(muted, " unless you type on")
	case q.writing(m):
		last = " " + t.keys(width-1, "Ctrl+Y", q.hints[1], "Tab, or an empty line,", "for the other answers")
	case drafting(m) && q.always:
		last = " " + t.keys(width-1, "y", "once", "n", "refuse", "Tab, or an empty line,", "for always")
	}
	if len(view.lines)+2 < height { // room to breathe
		view.lines = append(view.lines, "")
	}
	if view.cursor != nil {
		view.cursor.Y = len(view.lines)
	}
	view.lines = append(view.lines, last)
	return view
}
