//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/internal/mock"
)

const granting = `
starter = false

[[start]]
use = ["greet"]
offer = ["note"]
suggest = [{ tool = "greet", label = "Wave", args = { name = "all" } }, { tool = "secret", label = "Hidden" }]

[tools.greet]
command = "echo hello {{name}}"
effect = "read"

[tools.note]
command = "echo {{text}} {{mood}} >> notes"
params = { text = "What to note", mood = { enum = ["calm", "cross"] } }

[tools.secret]
command = "touch ran"
`

func TestChoosingAndRunningTools(t *testing.T) {
	t.Parallel()
	d := newDesk(t, granting)
	w := d.chat()
	w.see(`^ \[Wave\]$`)
	w.press("\x1b1")
	w.see("^ +hello all")
	w.say("so?", "heard: I ran the tool greet")

	w.say("/use note", "In use: greet, note")
	w.press("/run note text=hi", enter)
	w.see("Run note", "What to note")
	w.press("\x1b[C", enter)
	w.see("✓ note")
	expect.Equal(t, d.read("notes"), "hi calm\n")

	w.say("/drop greet", "In use: note")
	w.say("and now?", "^ and now")
	expect.Equal(t, strings.Join(d.lastRequest().Tools, " "), "note")
	w.say("/clear-tools", "No tools are in use")
	w.press("\x1b1")
	w.see("greet is switched off", "⊘ greet")
	w.seeNo("Esc cancels")
	w.press("/tools", enter)
	w.see("○ greet", "○ note")
	w.press(enter)
	w.see("● greet")
	w.press(escape)
	w.see("1 tool ·")

	w.say("/use secret", "secret is not granted")
	w.say("/run secret", "⊘ secret")
	if _, err := os.Stat(d.path("ran")); err == nil {
		t.Error("a tool that was not granted ran")
	}
	stats, _ := d.run("stats", "--json")
	expect.Holds(t, strings.Join(strings.Fields(stats), ""), `"tool":"secret","calls":2,"failures":2,"refused":2`)
}

func TestSessionCommands(t *testing.T) {
	t.Parallel()
	d := newDesk(t, noting)
	w := d.chat("--yes", "--session", "first")
	w.say("keep this", "heard: keep this")
	w.say(`call note {"text":"once"}`, "got: ")
	w.say("/retry", "cannot be taken back", "note  once")
	expect.Eventually(d, "the second write", func() bool { return d.read("notes") == "once\nonce\n" })
	w.see("got: ")
	w.say("/undo", "Took back")
	w.say("say next", "^ next")
	expect.Equal(t, d.lastRequest().History(), "user: keep this\nassistant: heard: keep this\nuser: say next")

	w.say("/fork", "Forked")
	w.say("say only in the fork", "^ only in the fork")
	w.say("/export out.md", "Wrote out.md")
	expect.Holds(t, d.read("out.md"), "only in the fork")
	w.say("/compact", "Summarised 6 messages")
	w.say("/model other", "The model is now other")
	w.say("go on", "heard: Summary")
	expect.Equal(t, d.lastRequest().Model, "other")
	expect.Holds(t, d.lastRequest().Messages[0].Content, "Summary of the conversation")

	w.press("/request", enter)
	w.see("The last request", "/v1/chat/completions")
	expect.Equal(t, strings.Contains(w.Screen(), "mock-key"), false)
	w.press(escape)
	w.say("/new", "Add your own")
	w.press("/sessions first", enter)
	w.see("› keep this")
	w.press(enter)
	w.see("^ next")
	w.seeNo("only in the fork")
	w.press("/quit", enter)
	w.exits(0)
}

func TestResumingRestoresTheTraceAndTheTools(t *testing.T) {
	t.Parallel()
	d := newDesk(t, debugged)
	w := d.chat()
	w.say("/drop shell", "In use")
	w.say(`call ask {"message":"call greet {\"name\":\"x\"}"}`, "got: got: hello x")
	w.press("\x03", "\x03")
	w.exits(0)
	w = d.chat("-c")
	w.see("got: got: hello x", "└ ✓ greet", "14 tools")
}

func TestSetup(t *testing.T) {
	t.Parallel()
	// The one provider lists no model, so no server on this machine is looked for.
	empty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[]}`) }))
	defer empty.Close()
	d := newDesk(t, "[providers.empty]\nbase_url = '"+empty.URL+"/v1'")
	d.env = append(d.env, "OPENAI_BASE_URL=", "OPENAI_API_KEY=", "TOOLCHAT_MODEL=")
	output, code := d.run("hello")
	expect.Holds(t, fmt.Sprint(code, " ", output), "2 toolchat: no model")

	w := d.open(100, 30, d.command())
	w.see("› Try the demo")
	w.press(enter)
	w.see("not a real model")
	w.say("what is 6 times 7?", "✓ calculate", "42")

	w.say("/setup", "Set up a model")
	w.press("URL", enter)
	w.see("up to the version")
	w.press(d.server.URL, enter, "my-secret-key", enter)
	w.see("› server/" + mock.Model)
	w.press(enter)
	w.see("server/mock-model ·")
	w.say("hello", "heard: hello")
	expect.Equal(t, d.lastRequest().Header.Get("Authorization"), "Bearer my-secret-key")
	expect.Equal(t, strings.Contains(w.Raw(), "my-secret"), false)

	info, err := os.Stat(d.path("../.local/share/toolchat/keys.json"))
	d.must(err)
	expect.Equal(t, info.Mode().Perm(), 0o600)
	output, _ = d.run("again")
	expect.Equal(t, output, "heard: again\n")
}

func TestTheStarterAddsLittleToARequestAndCanBeCached(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.run("one")
	d.run("-c", "two")
	first, second := d.server.Requests()[0], d.server.Requests()[1]
	if size := len(first.Body) - len(d.work); size > 4000 {
		t.Errorf("the first request is %d bytes", size)
	}
	prefix, _, _ := strings.Cut(string(first.Body), `"one"`)
	expect.Holds(t, prefix, "fetch_url")
	expect.Equal(t, strings.HasPrefix(string(second.Body), prefix), true)
}

func TestPullingAModel(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/pull" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, `{"status":"pulling layer","completed":250000000,"total":1000000000}`)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-finish:
			fmt.Fprintln(w, `{"status":"success"}`)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(ollama.Close)
	d := newDesk(t, "")
	d.write("bin/ollama", "#!/bin/sh")
	d.env = append(d.env, "OLLAMA_HOST="+ollama.URL, "PATH="+d.path("bin"))
	w := d.chat()
	w.say("/setup", "Pull a model")
	w.press("pull", enter, enter)
	w.see("pulling layer", "█+░+ +25% +250 of 1000 MB")
	close(finish)
	w.see("ollama/qwen3:4b ·")
}
