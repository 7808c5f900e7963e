//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"toolchat/internal/expect"
	"toolchat/internal/mock"
)

const crashing = `
starter = false

[tools.look]
command = "echo saw {{what}}"
effect = "read"

[tools.write]
command = "echo {{what}} >> {{file}}; echo wrote {{what}}"
params = { what = "What", file = { type = "path" } }

[agents.helper]
tools = ["write"]

[tools.ask]
agent = "helper"
`

// The server fails the test if any request, before or after a kill, is one that a strict server would reject.
func TestKillAtRandomPoints(t *testing.T) {
	t.Parallel()
	kills := 200
	if testing.Short() {
		kills = 10
	}
	d := newDesk(t, crashing)
	random := rand.New(rand.NewPCG(4, 200))
	const events = 30 // nearly all of a run
	interrupted := 0
	for i := range kills {
		session, file := fmt.Sprint("run", i), fmt.Sprint("writes", i)
		write := func(what string) string { return fmt.Sprintf(`write {"what":%q,"file":%q}`, what, file) }
		prompt := fmt.Sprintf(`call look {"what":"a"} && look {"what":"b"} && %s ;; call ask {"message":%q} && %s ;; call %s`,
			write("first"), "call "+write("inner"), write("second"), write("third"))

		// The kill comes a random time after a random event.
		cmd := d.command("--yes", "--json", "--session", session, prompt)
		stdout, err := cmd.StdoutPipe()
		d.must(err)
		d.must(cmd.Start())
		var finished []string
		begun, at := false, random.IntN(events)
		for lines := bufio.NewScanner(stdout); lines.Scan(); at-- {
			if e := gjson.Parse(lines.Text()); e.Get("type").Str == "tool_end" && e.Get("agent").Str == "" {
				finished = append(finished, e.Get("output").Str)
			}
			if begun = true; at == 0 {
				time.AfterFunc(time.Duration(random.IntN(1500))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
		}
		if _ = cmd.Wait(); !begun {
			t.Fatal("it never began")
		}

		if output, code := d.run("--yes", "-c"); code != 0 && !strings.Contains(output, "nothing pending") {
			t.Fatalf("kill %d: -c gave %d: %s", i, code, output)
		}
		d.run("-c", "history")
		sent := d.lastRequest()
		expect.Equal(t, sent.Messages[0].Content, prompt)
		for _, result := range finished {
			if !slices.ContainsFunc(sent.Messages, func(m mock.Message) bool { return m.Content == result }) {
				t.Errorf("kill %d lost %q:\n%s", i, result, sent.History())
			}
		}
		writes := strings.Fields(d.read(file))
		if len(slices.Compact(slices.Sorted(slices.Values(writes)))) < len(writes) {
			t.Errorf("kill %d: a write ran twice: %s", i, writes)
		}
		if strings.Contains(sent.History(), "interrupted") {
			interrupted++
		} else {
			expect.Equal(t, strings.Join(writes, " "), "first inner second third")
		}
	}
	if t.Logf("%d of %d kills came during a call", interrupted, kills); interrupted == 0 && !testing.Short() {
		t.Error("the kills missed every call")
	}
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	w := d.open(100, 30, d.shell(`trap '' XFSZ; ulimit -f 4; exec "$0" --session full`))
	w.see("mock-model ·")
	w.say("say fits", "^ fits")
	w.paste("say goes on\n" + strings.Repeat("x", 5000))
	w.say("", "not being saved", "^ goes on")
	w.say("say still here", "^ still here")
	expect.Equal(t, len(d.lastRequest().Messages), 5)
	w.press("\x04")
	w.exits(0)
	history, _ := d.run("--session", "full", "history")
	expect.Equal(t, history, "user: say fits\nassistant: fits\nuser: history\n")
}
