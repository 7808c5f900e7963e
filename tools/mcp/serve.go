package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/tools"
)

// Declare returns a tool's declaration in the protocol's shape.
func Declare(entry *tools.Entry) json.RawMessage { return tools.JSON(declare(entry)) }

func declare(entry *tools.Entry) *sdk.Tool {
	d := entry.Declaration()
	return &sdk.Tool{
		Name: d.Name, Description: d.Description, InputSchema: d.Schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: entry.Effect == tools.Read},
	}
}

// Serve offers a set of tools until in or ctx ends, which is no error.
//
// Every request for a tool goes to call unchecked, even one for a name that is
// not in the set: the gate is the judge. Reads run side by side, and a write alone.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, set tools.Set,
	call func(ctx context.Context, name string, args tools.Args) (text string, ok bool),
) error {
	var turn sync.RWMutex
	run := func(request context.Context, params *sdk.CallToolParamsRaw) (text string, ok bool) {
		args, err := tools.ParseArgs(string(params.Arguments))
		if err != nil {
			return tools.Fail(err).Text(), false
		}
		request, cancel := context.WithCancel(request)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		if tool := set.Find(params.Name); tool != nil && tool.Effect != tools.Read {
			turn.Lock()
			defer turn.Unlock()
		} else {
			turn.RLock()
			defer turn.RUnlock()
		}
		return call(request, params.Name, args)
	}

	server := sdk.NewServer(&sdk.Implementation{Name: "toolchat", Version: cmp.Or(version, "dev")},
		&sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	// The SDK's own table of tools would sort them, and answer for unknown names.
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if r, ok := request.(*sdk.CallToolRequest); ok && r.Params != nil {
				text, ok := run(ctx, r.Params)
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: !ok}, nil
			}
			result, err := next(ctx, method, request)
			if list, ok := result.(*sdk.ListToolsResult); ok && err == nil {
				for _, entry := range set {
					list.Tools = append(list.Tools, declare(entry))
				}
			}
			return result, err
		}
	})
	if err := server.Run(ctx, listen(in, out)); ctx.Err() == nil {
		return err
	}
	return nil
}
