//go:build unix

package e2e

import (
	"strings"
	"testing"

	"toolchat/internal/expect"
)

const noting = `
[tools.note]
command = "echo {{text}} >> notes"

[agents.helper]
tools = ["note"]

[tools.ask]
agent = "helper"
`

func TestOnceAlwaysAndRefuse(t *testing.T) {
	t.Parallel()
	d := newDesk(t, noting)
	w := d.chat()
	w.press(`call note {"text":"one"} && note {"text":"two"} && note {"text":"three"} && note {"text":"four"}`, enter)
	w.answer("▌.*echo one", "y")
	w.answer("▌.*echo two(?s:.*)y once", "n")
	w.press("not that", enter)
	w.answer("▌.*echo three", "a")
	w.see("got: ")
	expect.Equal(t, d.read("notes"), "one\nthree\nfour\n")
	expect.Holds(t, d.lastRequest().Results()[1], "not that")

	// "Always" ends with a change to the tool, and a sub-agent's question says who asks.
	d.write(userFile, strings.Replace(noting, ">> notes", ">> other", 1))
	w.press(`call ask {"message":"call note {\"text\":\"five\"}"}`, enter)
	w.see("Reloaded", "Approve note for the agent helper", "echo five >> other")
	w.press(escape)
	w.see("Cancelled")
	expect.Equal(t, d.read("other"), "")
}

func TestASentenceApprovesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, noting)
	w := d.chat()
	w.press(`call note {"text":"one"}`, enter, "yo")
	w.see("Approve note")
	w.press("u may say anything")
	w.see("> you may say anything", "Approve note")
	w.press("y")
	w.see("> you may say anythingy", `Ctrl\+Y once`)
	expect.Equal(t, d.read("notes"), "")
	w.answer("Approve note", "\x19")
	w.see("got: ", "> you may say anythingy")
}

func TestALongCommandIsApprovedOnlyOnceItsEndWasShown(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	w := d.chat()
	w.press("\x1b[O") // the window loses focus
	w.paste(`call shell {"command":"` + strings.Repeat(`true\n`, 30) + `touch the-end"}`)
	w.press(enter)
	w.see("read to the end first")
	expect.Eventually(w, "a bell", func() bool { return strings.Count(w.Raw(), "\a") > strings.Count(w.Raw(), "\x1b]") })
	w.answer("read to the end first", "y")
	w.see("▌ touch the-end", "Approve shell")
	w.answer("Approve shell", "y")
	w.see("got: ")
}

func TestTheChatAsksForTrust(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.write("tools.toml", noting)
	w := d.open(100, 30, d.command())
	w.see("echo {{text}} >> notes")
	w.answer("Trust this folder", "n")
	w.say("tools", "tools: calculate")
	expect.Holds(t, strings.Join(d.lastRequest().Tools, " "), "shell")
	expect.Equal(t, strings.Contains(strings.Join(d.lastRequest().Tools, " "), "note"), false)

	w.press("/trust", enter)
	w.answer("Trust this folder", "y")
	w.say("tools", "tools: ask")

	d.write("tools.toml", noting+"\n[tools.extra]\ncommand = 'true'\n")
	w.press("say after", enter)
	w.answer("has changed", "y")
	w.see("^ after")
	expect.Holds(t, strings.Join(d.lastRequest().Tools, " "), "extra")
}

func TestPipeModeAsksOnTheTerminal(t *testing.T) {
	t.Parallel()
	d := newDesk(t, noting)
	w := d.open(80, 24, d.shell(`echo input | "$0" 'call note {"text":"one"} ;; say **done**' > answer`))
	w.see("echo one >> notes", `Approve\?`)
	w.press("y", enter)
	w.exits(0)
	w.see("✓ note")
	expect.Equal(t, d.read("notes")+d.read("answer"), "one\n**done**\n")

	w = d.open(80, 24, d.command("say **done**"))
	w.exits(0)
	expect.Equal(t, w.Screen(), "done\n")
}
