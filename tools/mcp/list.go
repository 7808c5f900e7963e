package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/tools"
)

// A server whose list has no end is refused at one of these.
const maxPages, maxTools = 1000, 10_000

// list asks for every page of the server's tools, and publishes them.
func (l *link) list() error {
	var list []tools.Tool
	var leftOut []error
	seen := map[string]bool{}
	cursor := ""
	for range maxPages {
		page, err := l.session.ListTools(l.ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return err
		}
		for _, declared := range page.Tools {
			if declared == nil || declared.Name == "" || seen[declared.Name] {
				continue
			}
			if seen[declared.Name] = true; len(seen) > maxTools {
				return fmt.Errorf("it lists more than %d tools", maxTools)
			}
			if tool, err := l.server.tool(declared); err != nil {
				l.log.line(fmt.Sprintf("the tool %q is left out: %v", declared.Name, err))
				leftOut = append(leftOut, fmt.Errorf("the tool %q of the MCP server %q is left out: %w", declared.Name, l.server.Name, err))
			} else {
				list = append(list, tool)
			}
		}
		if cursor = page.NextCursor; cursor == "" {
			l.leftOut.Store(&leftOut)
			l.server.publish(l, list)
			return nil
		}
	}
	return errors.New("its list of tools has no end")
}

func (s *server) tool(declared *sdk.Tool) (tools.Tool, error) {
	text := tools.JSON(usable(declared.InputSchema))
	if declared.InputSchema == nil {
		text = []byte("{}")
	}
	schema, err := tools.ParseSchema(text)
	if err != nil {
		return nil, err
	}
	name, description := declared.Name, cmp.Or(declared.Description, declared.Title, declared.Name)
	spec := tools.Spec{
		Name: name, Module: s.Name, Kind: "mcp", Description: description, Schema: schema, Effect: tools.Write,
		Timeout: s.Timeout, MaxOutput: s.MaxOutput, Source: s.Source,
		// A tool that the server has changed is asked about afresh.
		Version: fmt.Sprintf("%s+%.8x", s.Version, sha256.Sum256(tools.JSON([]string{name, description, string(text)}))),
	}
	if (&tools.Entry{Spec: spec, Alias: name}).Matches(s.Read...) {
		spec.Effect = tools.Read
	}
	return tools.New(spec, func(ctx context.Context, call *tools.Call) tools.Result { return s.call(ctx, name, call) }), nil
}

// usable takes out of a decoded schema the patterns that Go can't compile, such
// as those that look ahead, and the booleans of old drafts. The server still checks them.
func usable(schema any) any {
	switch v := schema.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = usable(v[i])
		}
		return list
	case map[string]any:
		object := maps.Clone(v)
		for key, value := range v {
			if pattern, ok := value.(string); ok && key == "pattern" {
				if _, err := regexp.Compile(pattern); err != nil {
					delete(object, key)
				}
			} else if _, ok := value.(bool); ok && (key == "required" || strings.HasPrefix(key, "exclusiveM")) {
				delete(object, key)
			} else if key != "default" && key != "const" && key != "enum" { // which hold values, not schemas
				object[key] = usable(value)
			}
		}
		return object
	}
	return schema
}
