package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// call runs one of the server's tools. It is never sent twice if it may have been carried out.
func (s *server) call(ctx context.Context, name string, call *tools.Call) tools.Result {
	for retried := false; ; retried = true {
		l, err := s.connected(ctx)
		if err != nil {
			return tools.Fail(err)
		}
		var forgotten atomic.Bool
		reply, err := l.call(noteForgotten(ctx, &forgotten), name, call)
		switch {
		case err == nil:
			return resultOf(reply)
		case ctx.Err() != nil:
			return tools.Fail(ctx.Err())
		case forgotten.Load() && !retried:
			l.end(errors.New("it has forgotten the session"))
		default:
			return tools.Fail(l.explain(err))
		}
	}
}

func (l *link) call(ctx context.Context, name string, call *tools.Call) (*sdk.CallToolResult, error) {
	token, stop := l.log.follow(call.Output)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	return l.session.CallTool(ctx, &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": token}, Name: name, Arguments: call.Args.JSON()})
}

// explain says why a call got no result.
func (l *link) explain(err error) error {
	if severed(err) {
		l.end(err)
	}
	if l.ctx.Err() == nil {
		return errors.New(reword(err))
	}
	if <-l.done; l.server.ctx.Err() != nil {
		return l.err
	}
	return fmt.Errorf("%w\nThe call may or may not have been carried out. The next call starts the server again", l.err)
}

// resultOf words a reply for a model, which reads only text.
func resultOf(reply *sdk.CallToolResult) tools.Result {
	var parts []string
	var structured json.RawMessage
	if reply.StructuredContent != nil {
		structured = tools.JSON(reply.StructuredContent)
	}
	for _, content := range reply.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			// A server is meant to repeat its data as text, and the model need not read it twice.
			if parts = append(parts, c.Text); structured != nil && repeats(c.Text, structured) {
				structured = nil
			}
		case *sdk.ImageContent:
			parts = append(parts, unseen("image", c.MIMEType, c.Data))
		case *sdk.AudioContent:
			parts = append(parts, unseen("audio", c.MIMEType, c.Data))
		case *sdk.ResourceLink:
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("[link to %s: %s] %s", cmp.Or(c.Title, c.Name, "a resource"), c.URI, c.Description)))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil && r.Blob != nil {
				parts = append(parts, unseen("resource "+r.URI, r.MIMEType, r.Blob))
			} else if r != nil {
				parts = append(parts, "[resource "+r.URI+"]\n"+r.Text)
			}
		default:
			parts = append(parts, "[content of a kind that can't be shown]")
		}
	}
	return tools.Result{Success: !reply.IsError, Message: strings.Join(parts, "\n"), Data: structured}
}

// repeats reports whether text is JSON, or is all that the data holds, as in {"result": text}.
func repeats(text string, data json.RawMessage) bool {
	values := gjson.GetBytes(data, "@values").Array()
	return json.Valid([]byte(text)) || text != "" && len(values) == 1 && values[0].Str == text
}

func unseen(what, mediaType string, data []byte) string {
	return fmt.Sprintf("[%s, %s, %d bytes, not shown]", what, cmp.Or(mediaType, "of unknown type"), len(data))
}
