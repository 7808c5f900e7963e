//go:build unix

package e2e

import (
	"strings"
	"testing"

	"toolchat/internal/expect"
)

const debugged = `
[tools.slow]
command = "echo $$ > pid; echo step one; echo step two; sleep 600"
effect = "read"

[tools.greet]
command = "echo hello {{name}}"
effect = "read"

[agents.helper]
tools = ["greet", "slow"]

[tools.ask]
agent = "helper"
`

func TestStoppingOneCall(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	w := d.chat("-i", "call slow")
	w.see("slow +running", "│ +step two")
	w.press(tab, "x")
	w.see("got: Error: stopped by the user")
	expect.Gone(t, d.read("pid"))
}

func TestEscapeCancelsEveryLevel(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	w := d.chat("-i", `call ask {"message":"call slow"}`)
	w.see("└ . slow", "step two")
	w.press(escape)
	w.see("Cancelled")
	expect.Gone(t, d.read("pid"))
	w.say("history", "tool: Error: cancelled")

	w.press(tab, up, " ")
	w.see("▸ 1 call")
	w.press("\x14")
	w.seeNo("Trace")
}

func TestFixingAToolWithoutLeaving(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	d.write("editor", "#!/bin/sh\necho \"$1\" > line; sed 's/echo hello/echo howdy/' \"$2\" > new; cat new > \"$2\"")
	d.env = append(d.env, "EDITOR=./editor")
	w := d.chat()
	w.say(`call greet {"name":"a b"} ;; say done`, "^ done")
	w.press(tab, enter)
	w.see(`tools.toml:6`, "Allowed +because it only reads", "name: a b", "echo hello 'a b'", "^ +hello a b")
	w.press("/absent", enter)
	w.see("Not found: absent")
	w.press("c")
	w.copied("echo hello 'a b'")

	w.press("o")
	expect.Eventually(d, "the editor", func() bool { return strings.Contains(d.read(userFile), "howdy") })
	expect.Equal(t, d.read("line"), "+6\n")
	w.see("Allowed")
	w.press("r")
	w.see("Reloaded", "^ +howdy a b", "mock-model ·")
	w.seeNo("Esc cancels")

	w.press(tab, "e")
	w.see("Run greet", "› a b")
	w.press("c", enter)
	w.see("^ +howdy a bc")
}

func TestBrokenArgumentsAreShown(t *testing.T) {
	t.Parallel()
	w := newDesk(t, debugged).chat()
	w.say(`call greet {"name":oops ;; say done`, "^ done")
	w.press(tab, enter)
	w.see(`as the model sent them\s+{"name":oops`)
}

func TestABrokenSaveKeepsTheLastGoodTools(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	w := d.chat()
	d.write(userFile, debugged+"\n[tools.oops\n")
	w.say(`call greet {"name":"still"}`, `tools.toml:\d+`, "last good tools", "got: hello still")
}

func TestAToolThatNeedsTheTerminal(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `
[tools.unlock]
command = "printf 'Passphrase: ' > /dev/tty; read word < /dev/tty; echo got $word"
terminal = true
ask = false`)
	w := d.open(100, 30, d.command("-i", "call unlock"))
	w.see("^Passphrase:")
	w.press("\x1a") // Ctrl+Z must not leave it stopped
	w.see(`\^Z`)
	w.press("sesame", enter)
	w.see("got: got sesame", "✓ unlock")
}

func TestAServersStderrGoesToTheTrace(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.write("served.toml", debugged)
	d.write("client.toml", "[mcp.other]\ncommand = ['sh', '-c', 'echo $$ > pid; echo warming up >&2; exec \"$0\" mcp --tools served.toml', '"+d.command().Path+"']\nread = ['*']")
	w := d.chat("--tools", "client.toml")
	w.see("≡ @other +stderr")
	w.say(`call greet {"name":"you"}`, "got: hello you")
	w.press("\x04")
	w.exits(0)
	expect.Gone(t, d.read("pid"))
}
