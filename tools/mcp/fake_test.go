//go:build unix

package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/internal/expect"
	"toolchat/tools"
)

// TestMain lets the test program stand in for a server, of the kind that FAKE_SERVER names.
func TestMain(m *testing.M) {
	var options sdk.ServerOptions
	switch kind := os.Getenv("FAKE_SERVER"); kind {
	case "":
		os.Exit(m.Run())
	case "broken":
		fmt.Fprintln(os.Stderr, "no token given")
		os.Exit(3)
	case "silent":
		fmt.Fprintln(os.Stderr, "downloading")
		_, _ = io.ReadAll(os.Stdin)
		return
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Hour)
	case "modern":
		options.SupportedProtocolVersions = []string{"2026-07-28"}
	case "old", "endless":
		byHand(kind)
		return
	}
	fmt.Println("Listening on stdio {")
	_ = fake(options).Run(context.Background(), &sdk.StdioTransport{})
}

// byHand is a server with no SDK, which dies of any request it does not know.
func byHand(kind string) {
	list := `{"tools":[
		{"name":"a.b","inputSchema":{"type":"object","properties":{"pattern":{"type":"string","pattern":"^(?!x)"},"n":{"type":"string","pattern":"^1"}}}},
		{"name":"a.b","inputSchema":{}}, {"name":"bare"},
		{"name":"draft4","inputSchema":{"properties":{"n":{"type":"number","minimum":0,"exclusiveMinimum":true,"required":true}}}},
		{"name":"far","inputSchema":{"$ref":"other.json"}}]}`
	if kind == "endless" {
		list = `{"tools":[],"nextCursor":"again"}`
	}
	results := map[string]string{
		"initialize": `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"old","version":"1"}}`,
		"tools/list": string(tools.JSON(json.RawMessage(list))),
		"tools/call": `{"content":[{"type":"text","text":"called"}]}`,
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request, _ := tools.ParseArgs(lines.Text())
		if result, known := results[request.String("method")]; known {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\r\n", request["id"], result)
		} else if request.Has("id") {
			return
		}
	}
}

func fake(options sdk.ServerOptions) *sdk.Server {
	options.PageSize = 2
	server := sdk.NewServer(&sdk.Implementation{Name: "fake", Version: "1"}, &options)
	add := func(name string, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer"}}}`)},
			func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return run(ctx, request), nil
			})
	}
	say := func(text string) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	}
	give := func(name string, result func() *sdk.CallToolResult) {
		add(name, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { return result() })
	}
	add("echo", func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		return say(string(r.Params.Arguments))
	})
	add("wait", func(ctx context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		fmt.Fprintln(os.Stderr, "waiting")
		_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 4})
		<-ctx.Done()
		fmt.Fprintln(os.Stderr, "cancelled")
		return say("late")
	})
	give("get_pid", func() *sdk.CallToolResult { return say(strconv.Itoa(os.Getpid())) })
	give("get_env", func() *sdk.CallToolResult {
		dir, _ := os.Getwd()
		return say(os.Getenv("TOKEN") + "|" + os.Getenv("PROVIDER_KEY") + "|" + dir)
	})
	give("fail", func() *sdk.CallToolResult {
		return &sdk.CallToolResult{IsError: true, Content: say("no such city").Content}
	})
	give("structured", func() *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: json.RawMessage(`{"n":9007199254740993}`)}
	})
	give("media", func() *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{
			&sdk.ImageContent{MIMEType: "image/png", Data: []byte("png")},
			&sdk.ResourceLink{Name: "log", URI: "file:///log"},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "note:1", Text: "hello"}},
		}}
	})
	give("huge", func() *sdk.CallToolResult {
		_, _ = os.Stdout.Write(make([]byte, maxMessage+1))
		return say("")
	})
	give("grow", func() *sdk.CallToolResult {
		give("grown", func() *sdk.CallToolResult { return say("new") })
		return say("ok")
	})
	give("die", func() *sdk.CallToolResult {
		fmt.Fprintln(os.Stderr, "out of memory")
		os.Exit(7)
		return nil
	})
	give("fork", func() *sdk.CallToolResult {
		child := exec.Command("sleep", "60")
		child.Stdout = os.Stdout
		_ = child.Start()
		return say(strconv.Itoa(child.Process.Pid))
	})
	return server
}

func program(name, kind string) Config {
	self, _ := os.Executable()
	return Config{Name: name, Command: []string{self}, Env: map[string]string{"FAKE_SERVER": kind, "GORACE": "atexit_sleep_ms=0"}}
}

// A bench is a pool, and all that was said to it.
type bench struct {
	Pool
	t            *testing.T
	stderr, live transcript
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *transcript) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *transcript) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

func (r *transcript) await(t *testing.T, text string) {
	t.Helper()
	expect.Eventually(t, text, func() bool { return strings.Contains(r.String(), text) })
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t}
	b.Stderr = func(server, line string) { fmt.Fprintf(&b.stderr, "%s: %s\n", server, line) }
	b.Changed = func() { fmt.Fprintf(&b.stderr, "now %d tools\n", len(b.Tools())) }
	t.Cleanup(b.Close)
	return b
}

// use gives what went wrong with the one server.
func (b *bench) use(config Config) string {
	b.Sync([]Config{config})
	return fmt.Sprint(b.Wait(b.t.Context(), config.Name))
}

func up(t *testing.T, config Config) *bench {
	t.Helper()
	b := newBench(t)
	if errs := b.use(config); errs != "[]" {
		t.Fatal(errs)
	}
	return b
}

func (b *bench) set() tools.Set {
	var registry tools.Registry
	if err := registry.Register(b.Tools()...); err != nil {
		b.t.Error(err)
	}
	return registry.List()
}

func (b *bench) callWith(ctx context.Context, name, args string) string {
	gate := tools.Gate{Tools: b.set(), Typed: true, Watcher: b}
	endings, _ := gate.CallAll(ctx, []tools.Request{{Name: name, Arguments: args}})
	return endings[0].Text
}

func (b *bench) call(name, args string) string { return b.callWith(b.t.Context(), name, args) }

func (b *bench) Started(tools.Request, *tools.Entry, tools.Args, tools.Preview) {}
func (b *bench) Running(*tools.Call, string, func()) io.Writer                  { return &b.live }
func (b *bench) Ended(tools.Request, tools.Ending)                              {}
func (b *bench) Warn(error)                                                     {}
