//go:build unix

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"toolchat/internal/expect"
)

func TestSignalsRestoreTheTerminalAndEndTools(t *testing.T) {
	for _, signal := range []string{"TERM", "HUP", "INT", "QUIT"} {
		t.Run(signal, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, debugged)
			d.write("start", "echo $$ > chat; exec \"$@\"")
			w := d.open(100, 30, d.shell(`stty -g > before; sh start "$0" -i 'call slow'; echo "code $?"; stty -g > after`))
			w.see("step two")
			d.must(d.shell("kill -" + signal + " $(cat chat)").Run())
			w.exits(0)
			w.see("code 130")
			w.seeNo("Trace")
			expect.Equal(t, d.read("after"), d.read("before"))
			expect.Gone(t, d.read("pid"))
		})
	}
}

func TestTheChatEndsWithItsTerminal(t *testing.T) {
	t.Parallel()
	for _, line := range []string{`exec "$0" -i 'call slow'`, `trap '' HUP; "$0" -i 'call slow'; exit $?`} { // in the second, no signal comes
		d := newDesk(t, debugged)
		w := d.open(100, 30, d.shell(line))
		w.see("step two")
		d.must(w.Pty.Close())
		w.exits(130)
		expect.Gone(t, d.read("pid"))
	}
}

func TestSuspend(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	w := d.open(100, 30, d.shell(`set -m; "$0"; echo suspended; read line; fg`))
	w.see("mock-model ·")
	w.press("half typed\x1a")
	w.see("suspended")
	w.press(enter)
	w.see("> half typed")
	w.say("", "heard: half typed")
}

func TestInterruptingAPipe(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	var stdout strings.Builder
	cmd := d.command("call slow")
	cmd.Stdout = &stdout
	d.must(cmd.Start())
	expect.Eventually(d, "the tool", func() bool { return d.read("pid") != "" })
	d.must(cmd.Process.Signal(syscall.SIGINT))
	_ = cmd.Wait()
	expect.Equal(t, cmd.ProcessState.ExitCode(), 130)
	expect.Equal(t, stdout.String(), "")
	expect.Gone(t, d.read("pid"))
	history, _ := d.run("-c", "history")
	expect.Holds(t, history, "tool: Error: cancelled by the user")
}
