//go:build unix

package e2e

import (
	"encoding/base64"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/internal/mock"
)

func TestNewLinesPastesAndHistory(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	w := d.chat()
	w.say("one\ntwo\x1b\rthree\x1b[13;2ufour", "heard: one")
	expect.Equal(t, d.lastRequest().Prompt(), "one\ntwo\nthree\nfour")

	pasted := "say fine\n" + strings.Repeat("\tindented é\n", 20_000)
	w.paste(strings.ReplaceAll(pasted, "\n", "\r"))
	w.see(`\[paste 1: \d+ lines\]`)
	w.say("and this", "^ fine")
	expect.Equal(t, d.lastRequest().Prompt() == pasted+"and this", true)

	w.say("say the last", "^ the last")
	w.press("\x04")
	w.exits(0)
	w.see("toolchat -c")

	w = d.chat()
	w.press(up)
	w.see("> say the last")
}

func TestWhatIsTypedDuringATurnIsQueued(t *testing.T) {
	t.Parallel()
	d, pause := newDesk(t, ""), make(chan struct{})
	d.serve(mock.Script(mock.Reply{Reasoning: "pondering", Text: "first ", Pause: pause}, mock.Text("second")))
	w := d.chat("-i", "one")
	w.see("┊ pondering", "first")
	w.press("two", enter)
	w.see("queued: two")
	close(pause)
	w.see("second")
	expect.Equal(t, d.lastRequest().History(), "user: one\nassistant: first\nuser: two")
}

func TestACancelGivesBackPromptsButNoCommand(t *testing.T) {
	t.Parallel()
	w := newDesk(t, debugged).chat("-i", "call slow")
	w.see("step two")
	w.press("/new", enter, "a question", enter)
	w.see("queued: a question")
	w.press(escape)
	w.see("Not run: /new", "^ > a question")
}

func TestAFailedPromptIsNotLost(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	busy := mock.Error(429, "slow down")
	busy.Header = map[string][]string{"Retry-After": {"1"}}
	d.serve(mock.Script(mock.Error(401, "bad key"), busy, mock.Text("better")))
	w := d.chat()
	w.say("my long question", "bad key", "> my long question")
	w.press(enter)
	w.see("retrying in .*slow down", "better")
	expect.Equal(t, d.lastRequest().History(), "user: my long question")
}

func TestCompletionAndEditor(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.write("docs/my plan.md", "the plan")
	d.write("editor", "#!/bin/sh\necho ' and more' >> \"$1\"")
	d.env = append(d.env, "EDITOR=./editor")
	w := d.chat()
	w.press("say ok @plan")
	w.see(`› @"docs/my plan.md"`)
	w.press(tab, "\x07")
	w.see("and more")
	w.say("", `\+ docs/my plan.md`, "^ ok")
	expect.Holds(t, d.lastRequest().Prompt(), "and more\n\n<file name=\"docs/my plan.md\">\nthe plan")

	w.press("/hel")
	w.see("› /help")
	w.press(enter)
	w.see("Ctrl\\+G")
	w.press(escape, "/nwe", enter)
	w.see(`did you mean "/new"`)
}

func (w window) copied(text string) {
	w.Helper()
	expect.Eventually(w, "a copy of "+text, func() bool {
		return strings.Contains(w.Raw(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(text))+"\a")
	})
}

func TestCopying(t *testing.T) {
	t.Parallel()
	w := newDesk(t, "").chat()
	w.say(`say first\n\nsecond`, "^ second")
	w.say("/copy")
	w.copied("first\n\nsecond")

	// A drag keeps to its pane.
	w.press("\x1b[<0;4;4M", "\x1b[<32;99;6M", "\x1b[<0;99;6m")
	w.copied("rst\n\nsecond")
}

func TestInteractiveTakesPipedInput(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	w := d.open(100, 30, d.shell(`echo piped | "$0" -i first`))
	w.see("heard: first", "piped")
	w.say("second", "heard: second")
}

func TestImages(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.write("shot.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	output, err := d.shell(`"$0" -f shot.png history < shot.png`).Output()
	d.must(err)
	expect.Equal(t, string(output), "user: history <2 images>\n")
}
