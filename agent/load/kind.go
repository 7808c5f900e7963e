package load

import (
	"errors"
	"fmt"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/builtin"
	"toolchat/tools/command"
	"toolchat/tools/sqlite"
	"toolchat/tools/web"
)

const sqlQuery = "sql_query"

// build makes a tool of any kind. A nil tool with no error means that its mistake was reported.
func (s *Snapshot) build(decl *config.Tool, spec tools.Spec, params []tools.Param) (tools.Tool, error) {
	hasParams := decl.Has("params") || decl.Has("schema")
	switch decl.Kind() {
	case "command", "script":
		return command.New(spec, commandConfig(decl, params, hasParams))
	case "url":
		return web.New(spec, web.Config{
			URL: decl.URL, Method: decl.Method, Headers: decl.Headers, Body: decl.Body, JQ: decl.JQ, Params: params, HasParams: hasParams,
		})
	case "sql":
		if decl.Database == "" {
			return nil, errors.New(`it names no database; add database = "shop.db"`)
		}
		return sqlite.New(spec, sqlite.Config{Database: decl.File.Resolve(decl.Database), SQL: decl.SQL, Params: params, HasParams: hasParams})
	case "form":
		return s.formTool(decl, spec)
	case "agent":
		return s.agentTool(decl)
	}
	return s.builtin(decl)
}

func commandConfig(decl *config.Tool, params []tools.Param, hasParams bool) command.Config {
	c := command.Config{
		Line: decl.Command, Params: params, HasParams: hasParams, Stdin: decl.Stdin, Env: decl.Env,
		Base: decl.File.Dir(), Dir: decl.File.Resolve(decl.Dir),
		RunsCode: decl.RunsCode, Context: decl.Context, Terminal: decl.Terminal, ResultJSON: decl.Output == "result",
	}
	if decl.Script {
		c.Script = decl.File.Path
	}
	for _, code := range decl.OKExit {
		c.OKExit = append(c.OKExit, int(code))
	}
	return c
}

func (s *Snapshot) builtin(decl *config.Tool) (tools.Tool, error) {
	known := append(builtin.Names(), sqlQuery)
	for _, tool := range s.options.Go {
		if tool.Spec().Name == decl.Builtin {
			return tool, nil
		}
		known = append(known, tool.Spec().Name)
	}
	if decl.Builtin == sqlQuery {
		if decl.With["database"] == nil {
			return nil, errors.New(`sql_query needs with = { database = "shop.db" }`)
		}
		return sqlite.Query(), nil
	}
	if tool, ok := builtin.Named(decl.Builtin, s.Owns); ok {
		return tool, nil
	}
	return nil, fmt.Errorf("there is no built-in %q; %s", decl.Builtin, config.Suggest(decl.Builtin, known))
}
