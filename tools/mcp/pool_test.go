//go:build unix

package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func TestToolsAndResults(t *testing.T) {
	config := program("fake", "usual")
	config.Read = []string{"get_*", "echo"}
	b := up(t, config)
	var reads []string
	for _, tool := range b.set().Filter(func(e *tools.Entry) bool { return e.Effect == tools.Read && e.Kind == "mcp" }) {
		reads = append(reads, tool.ID())
	}
	expect.Holds(t, fmt.Sprint(len(b.set()), reads), "11 [echo@fake get_env@fake get_pid@fake]")
	expect.Holds(t, b.call("echo", `{"n":"9007199254740993"}`), `{"n":9007199254740993}`)
	expect.Holds(t, b.call("echo", `{"n":"x"}`), "Error: invalid arguments: n:")
	expect.Holds(t, b.call("fail", ""), "Error: no such city")
	expect.Holds(t, b.call("structured", ""), `{"n":9007199254740993}`)
	expect.Holds(t, b.call("media", ""), "[image, image/png, 3 bytes, not shown]\n[link to log: file:///log]\n[resource note:1]\nhello")
	b.stderr.await(t, "fake: Listening on stdio {")
}

func TestStructuredContentIsGivenOnce(t *testing.T) {
	for _, c := range [][3]string{
		{"Found 1 row", `{"rows":[12]}`, "Found 1 row\n" + `{"rows":[12]}`},
		{`{ "n": 1 }`, `{"n":1}`, `{ "n": 1 }`},
		{"hello", `{"result":"hello"}`, "hello"},
		{"", `{"rows":[12]}`, `{"rows":[12]}`},
	} {
		reply := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: c[0]}}, StructuredContent: json.RawMessage(c[1])}
		expect.Equal(t, resultOf(reply).Text(), c[2])
	}
}

func TestChangingList(t *testing.T) {
	for _, kind := range []string{"usual", "modern"} {
		b := up(t, program("fake", kind))
		before := b.Generation()
		// A modern server's subscription begins a moment after its session. Changes in quick succession are not announced.
		var grown time.Time
		expect.Eventually(t, "the new tool of the "+kind+" server", func() bool {
			if time.Since(grown) > 200*time.Millisecond {
				expect.Holds(t, b.call("grow", ""), "ok")
				grown = time.Now()
			}
			return b.Generation() != before
		})
		b.stderr.await(t, "now 12 tools")
		expect.Holds(t, b.call("grown", ""), "new")
	}
}

func TestOldServerWithOddTools(t *testing.T) {
	b := newBench(t)
	b.Sync([]Config{program("old", "old")})
	expect.Holds(t, fmt.Sprint(b.Wait(t.Context(), "old")), `[the tool "far" of the MCP server "old" is left out`)
	expect.Holds(t, fmt.Sprint(b.set().Aliases()), "[a_b bare draft4]")
	expect.Holds(t, b.call("a_b", `{"pattern":"y"}`), "called")
	expect.Holds(t, b.call("a_b", `{"n":"2"}`), "matching ^1")
	expect.Holds(t, b.call("bare", ""), "called")
	b.stderr.await(t, `the tool "far" is left out`)
}

func TestProcessSetting(t *testing.T) {
	t.Setenv("PROVIDER_KEY", "hidden")
	t.Setenv("MY_TOKEN", "abc")
	config, b := program("fake", "usual"), newBench(t)
	config.Base, config.Command[0] = filepath.Dir(config.Command[0]), "./"+filepath.Base(config.Command[0])
	config.Dir, _ = filepath.EvalSymlinks(t.TempDir())
	config.Env["TOKEN"] = "t-${MY_TOKEN}"
	b.Environ = []string{"PATH=" + os.Getenv("PATH")}
	expect.Holds(t, b.use(config), "[]")
	expect.Holds(t, b.call("get_env", ""), "t-abc||"+config.Dir)
}

func TestFailuresToStart(t *testing.T) {
	unset := program("s", "usual")
	unset.Env["TOKEN"] = "${NOT_SET_ANYWHERE}"
	for want, config := range map[string]Config{
		"the MCP server \"s\" did not start: exit status 3; it last printed:\n  no token given": program("s", "broken"),
		"its list of tools has no end":                            program("s", "endless"),
		`the program "no-such-program" was not found`:             {Name: "s", Command: []string{"no-such-program"}},
		"the environment variable NOT_SET_ANYWHERE is not":        unset,
		"did not start: exit status 0; it last printed:\n  usage": {Name: "s", Command: []string{"echo", "usage"}},
	} {
		b := newBench(t)
		if expect.Holds(t, b.use(config), want); len(b.Tools()) > 0 {
			t.Error("it has tools")
		}
	}
}

func TestALateServerHoldsUpNoOther(t *testing.T) {
	b := newBench(t)
	b.Sync([]Config{program("slow", "silent"), program("fake", "usual")})
	expect.Holds(t, fmt.Sprint(b.Wait(t.Context(), "fake")), "[]")
	b.stderr.await(t, "slow: downloading")
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	expect.Holds(t, fmt.Sprint(b.Wait(ctx, "slow", "fake")), "[the MCP server \"slow\" is still starting; it last printed:\n  downloading]")
}

func TestCancellation(t *testing.T) {
	b := up(t, program("fake", "usual"))
	pid := b.call("get_pid", "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan string, 1)
	go func() { result <- b.callWith(ctx, "wait", "") }()
	b.live.await(t, "waiting\n")
	b.live.await(t, "progress 1 of 4\n")
	cancel()
	if got := <-result; got != "Error: cancelled by the user" {
		t.Error(got)
	}
	b.stderr.await(t, "fake: cancelled")
	expect.Holds(t, b.call("get_pid", ""), pid)
}

func TestRestart(t *testing.T) {
	b := up(t, program("fake", "usual"))
	generation := b.Generation()
	for tool, want := range map[string]string{
		"die":  "stopped: exit status 7; it last printed:",
		"huge": "stopped: a message is larger than 16 MiB",
	} {
		pid, child := b.call("get_pid", ""), b.call("fork", "")
		expect.Holds(t, b.call(tool, ""), want)
		expect.Gone(t, pid)
		expect.Gone(t, child)
		expect.Holds(t, b.call("echo", `{"n":1}`), `{"n":1}`)
	}
	if b.Generation() != generation {
		t.Error("the same tools count as a change")
	}
}

func TestSync(t *testing.T) {
	config := program("fake", "usual")
	b := up(t, config)
	pid := b.call("get_pid", "")
	config.Source.Line++
	b.use(config)
	expect.Holds(t, b.call("get_pid", ""), pid)

	old := tools.Gate{Tools: b.set(), Typed: true}
	config.Version = "edited"
	b.use(config)
	expect.Gone(t, pid)
	expect.Holds(t, old.Call(t.Context(), "echo", nil).Text(), "is no longer in use")

	pid, generation := b.call("get_pid", ""), b.Generation()
	b.Sync(nil)
	if expect.Gone(t, pid); len(b.Tools()) > 0 || b.Generation() == generation {
		t.Error("the tools stayed")
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	for _, kind := range []string{"usual", "stubborn"} {
		b := up(t, program("fake", kind))
		pid, child := b.call("get_pid", ""), b.call("fork", "")
		result := make(chan string, 1)
		go func() { result <- b.call("wait", "") }()
		b.live.await(t, "waiting")
		b.Close()
		expect.Gone(t, pid)
		expect.Gone(t, child)
		if got := <-result; !strings.Contains(got, "was shut down") || strings.Contains(got, "next call") {
			t.Error(got)
		}
		if b.use(program("again", "usual")); len(b.Tools()) > 0 {
			t.Error("a closed pool started a server")
		}
	}
}
