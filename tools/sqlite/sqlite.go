// Package sqlite makes tools of SQL statements, run on a SQLite file.
//
// An argument is always a bound value, and never part of a statement's text.
// Each call has a connection of its own, so nothing carries over to the next.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// Config declares a sql tool.
type Config struct {
	Database string // absolute
	SQL      string // one or more statements, with :name for each parameter

	Params    []tools.Param
	HasParams bool // a params table or a whole schema was given
}

// New checks a declaration and makes its tool. It opens nothing. Unless the
// spec's effect is [tools.Write], the tool cannot change the database.
func New(spec tools.Spec, config Config) (tools.Tool, error) {
	if spec.Schema != nil && len(config.Params) == 0 {
		config.Params, config.HasParams = tools.ParamsOf(spec.Schema), true
	}
	script, err := parse(config.SQL)
	if err != nil {
		return nil, err
	}
	params, err := script.params(config.Params, config.HasParams, spec.With)
	if err != nil {
		return nil, err
	}
	script = split(spread(config.SQL, params)).withoutTransaction()
	script.noteUntyped(params)
	if spec.Schema == nil {
		spec.SetParams(params)
	}
	spec.Kind, spec.Effect = "sql", cmp.Or(spec.Effect, tools.Read)
	spec.Description = cmp.Or(spec.Description, strings.TrimSpace(config.SQL))
	mode := ReadOnly
	if spec.Effect == tools.Write {
		if mode = ReadWrite; script.has("CREATE") {
			mode = Create
		}
	}
	return tools.Planned(spec, func(_ context.Context, call *tools.Call) (tools.Plan, error) {
		return script.plan(call, config.Database, mode), nil
	}), nil
}

// Query returns the built-in sql_query, which runs the model's own SQL and can
// only read. Fix its database parameter to choose the file.
func Query() tools.Tool {
	spec := tools.Spec{
		Name: "sql_query", Kind: "builtin", Effect: tools.Read,
		Description: "Run one read-only SQLite query and get its rows as JSON. To see the tables: SELECT sql FROM sqlite_schema",
	}
	spec.SetParams([]tools.Param{
		{Name: "query", Description: "The SQL statement"},
		{Name: "database", Type: tools.TypePath, Description: "The SQLite file"},
	})
	return tools.Planned(spec, func(_ context.Context, call *tools.Call) (tools.Plan, error) {
		script := split(call.Args.String("query"))
		if len(script.statements) != 1 {
			return tools.Plan{}, fmt.Errorf("query: holds %d statements; send exactly one", len(script.statements))
		}
		if variables := script.variables(); len(variables) > 0 {
			return tools.Plan{}, fmt.Errorf("query: %s has no value; write the value in the statement", tools.Shorten(variables[0], 60))
		}
		database := call.Args.String("database")
		if !filepath.IsAbs(database) {
			inside, err := tools.Inside(call.Root(), database)
			if err != nil {
				return tools.Plan{}, fmt.Errorf("database: %w", err)
			}
			database = filepath.Join(call.Root(), inside)
		}
		return script.plan(call, database, ReadOnly), nil
	})
}

// spread makes IN (:ids) mean the items of an array, which is bound as JSON text.
func spread(text string, params []tools.Param) string {
	return list().ReplaceAllStringFunc(text, func(match string) string {
		variable := list().FindStringSubmatch(match)[1]
		if slices.ContainsFunc(params, func(p tools.Param) bool { return p.Name == variable[1:] && p.Type == tools.TypeArray }) {
			return "IN (SELECT value FROM json_each(" + variable + "))"
		}
		return match
	})
}

// parse splits an author's SQL, and refuses the ways of naming a value that would not work.
func parse(text string) (*script, error) {
	s := split(text).withoutTransaction()
	if len(s.statements) == 0 {
		return nil, errors.New("it holds no statement")
	}
	if match := placeholder().FindStringSubmatch(text); match != nil {
		return nil, fmt.Errorf("%s is not filled in here; write :%s, outside any quotes", match[0], match[1])
	}
	for _, variable := range s.variables() {
		if !named().MatchString(variable) {
			return nil, fmt.Errorf("%s can't be a parameter; write :name, beginning with a letter", variable)
		}
	}
	return s, nil
}

// params returns the tool's parameters. With no table, each variable is a required one.
func (s *script) params(declared []tools.Param, hasTable bool, with tools.Args) ([]tools.Param, error) {
	params := slices.Clone(declared)
	for _, name := range s.names() {
		at := slices.IndexFunc(params, func(p tools.Param) bool { return p.Name == name })
		switch {
		case at >= 0:
			params[at].Type = s.infer(params[at])
		case with.Has(name):
			params = append(params, tools.ParamFor(name, with[name]))
		case hasTable:
			return nil, fmt.Errorf(":%s is not in params; declare it", name)
		default:
			params = append(params, tools.Param{Name: name, Type: s.infer(tools.Param{Name: name})})
		}
	}
	for _, p := range declared {
		quoted := slices.ContainsFunc(s.words, func(w word) bool { return w.text[0] == '\'' && strings.Contains(w.text, ":"+p.Name) })
		if quoted && !slices.Contains(s.names(), p.Name) {
			return nil, fmt.Errorf(":%s is inside quotes, where it is only text; join it on, as in '%%' || :%[1]s || '%%'", p.Name)
		}
	}
	return params, nil
}

func (s *script) plan(call *tools.Call, database string, mode Mode) tools.Plan {
	preview := []string{"-- " + database, strings.TrimSpace(s.text)}
	var values []any
	for _, name := range s.names() {
		values = append(values, sql.Named(name, Bind(call.Args[name])))
		preview = append(preview, fmt.Sprintf("-- :%s = %s", name, cmp.Or(string(call.Args[name]), "null")))
	}
	return tools.Plan{
		Preview: tools.Preview{Text: strings.Join(preview, "\n")},
		Run: func(ctx context.Context) tools.Result {
			data, err := s.adapted(call.Args).run(ctx, database, mode, values, call.Tool.MaxOutput)
			if err != nil {
				return tools.Fail(Explain(database, err))
			}
			return tools.Result{Success: true, Data: data}
		},
	}
}
