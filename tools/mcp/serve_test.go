//go:build unix

package mcp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/internal/expect"
	"toolchat/tools"
)

type callFunc = func(ctx context.Context, name string, args tools.Args) (string, bool)

func served(t *testing.T) (tools.Set, callFunc) {
	type args struct {
		N int `json:"n"`
	}
	double := func(_ context.Context, a args) (int, error) { return 2 * a.N, nil }
	var registry tools.Registry
	if err := registry.Register(tools.Func("double", "Twice n", double, tools.ReadOnly), tools.Func("change", "", double)); err != nil {
		t.Fatal(err)
	}
	gate := &tools.Gate{Tools: registry.List()}
	return gate.Tools, func(ctx context.Context, name string, args tools.Args) (string, bool) {
		result := gate.Call(ctx, name, args)
		return result.Text(), result.Success
	}
}

// connect serves until ctx or the test ends, and gives a client's session.
func connect(ctx context.Context, t *testing.T, version string, set tools.Set, call callFunc) *sdk.ClientSession {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Serve(ctx, in, out, "1.0", set, call)
		out.Close()
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: replies, Writer: requests}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
		session.Close()
	})
	return session
}

func ask(ctx context.Context, session *sdk.ClientSession, name, args string) string {
	reply, err := session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: tools.Value([]byte(args))})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(!reply.IsError, " ", resultOf(reply).Message)
}

func TestServe(t *testing.T) {
	set, call := served(t)
	for _, version := range []string{"2024-11-05", handshake, "2026-07-28"} {
		session := connect(t.Context(), t, version, set, call)
		list, err := session.ListTools(t.Context(), nil)
		if err != nil || len(list.Tools) != 2 || !list.Tools[0].Annotations.ReadOnlyHint || list.Tools[1].Annotations.ReadOnlyHint {
			t.Fatalf("%s: %s, %v", version, tools.JSON(list), err)
		}
		expect.Holds(t, ask(t.Context(), session, "double", `{"n":"21"}`), "true 42")
		expect.Holds(t, ask(t.Context(), session, "double", `{}`), "false Error: invalid arguments: n: missing")
		expect.Holds(t, ask(t.Context(), session, "double", `[1]`), "false Error: the arguments must be a JSON object")
		expect.Holds(t, ask(t.Context(), session, "change", `{"n":1}`), "false Error:")
		expect.Holds(t, ask(t.Context(), session, "other", `{}`), `false Error: the tool "other" is not available`)
	}
	expect.Holds(t, string(Declare(set[0])), `"description":"Twice n","inputSchema":{"type":"object","properties":{"n":{"type":"integer"}}`)
}

func TestServeAnswersAScript(t *testing.T) {
	set, call := served(t)
	var out transcript
	err := Serve(t.Context(), strings.NewReader("\uFEFF"+`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}

hello?
{"jsonrpc":"2.0","id":2,"method":"tools/call"}
{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"double","arguments":{"n":4}}}`), &out, "", set, call)
	if err != nil {
		t.Error(err)
	}
	expect.Holds(t, out.String(), `"code":-32700`)
	expect.Holds(t, out.String(), `"id":2,"error"`)
	expect.Holds(t, out.String(), `"id":"last","result":{"content":[{"type":"text","text":"8"}]`)
}

func TestServeRunsWritesAloneAndReadsTogether(t *testing.T) {
	set, _ := served(t)
	var running atomic.Int32
	met := make(chan struct{})
	session := connect(t.Context(), t, "", set, func(_ context.Context, name string, _ tools.Args) (string, bool) {
		company := running.Add(1) - 1
		defer running.Add(-1)
		if name == "double" {
			select { // only another read can end this
			case met <- struct{}{}:
			case <-met:
			}
			return "", true
		}
		_, _ = tools.ParseArgs(string(tools.Args{"x": tools.JSON(make([]int, 20000))}.JSON())) // some work to overlap with
		return "", company == 0 && running.Load() == 1
	})
	for name, count := range map[string]int{"double": 2, "change": 20} {
		var calls sync.WaitGroup
		for range count {
			calls.Go(func() { expect.Holds(t, ask(t.Context(), session, name, "{}"), "true") })
		}
		calls.Wait()
	}
}

func TestServeCancels(t *testing.T) {
	set, _ := served(t)
	var log transcript
	serving, stop := context.WithCancel(t.Context())
	defer stop()
	session := connect(serving, t, handshake, set, func(ctx context.Context, _ string, args tools.Args) (string, bool) {
		fmt.Fprintln(&log, "began", args.String("n"))
		<-ctx.Done()
		fmt.Fprintln(&log, "ended", args.String("n"))
		return "", false
	})
	request, cancel := context.WithCancel(t.Context())
	defer cancel()
	go ask(request, session, "double", `{"n":1}`)
	go ask(t.Context(), session, "double", `{"n":2}`)
	log.await(t, "began 1")
	log.await(t, "began 2")
	cancel()
	log.await(t, "ended 1")
	stop()
	log.await(t, "ended 2")
}
