package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"toolchat/config"
	"toolchat/tools"
)

// What each kind of expression can see. The language works on Go's generic values.
type (
	ruleScope struct {
		Identity
		Env map[string]string `expr:"env"`
	}
	askScope struct {
		Identity
		Args map[string]any `expr:"args"`
	}
	entryScope struct {
		Identity
		Entry map[string]any `expr:"entry"`
	}
)

// compile checks an expression. Of the variable called table, only the given
// members may be read: a misspelt one would quietly be nil.
func compile[Scope any](source, table string, members []string, options ...expr.Option) (*vm.Program, error) {
	var scope Scope
	program, err := expr.Compile(source, append(options, expr.Env(scope))...)
	if err != nil {
		return nil, oneLine(source, err)
	}
	stray := ast.Find(program.Node(), func(node ast.Node) bool {
		name, ok := memberOf(node, table)
		return ok && !slices.Contains(members, name)
	})
	if name, ok := memberOf(stray, table); ok {
		return nil, fmt.Errorf("there is no %s.%s; %s", table, name, config.Suggest(name, members))
	}
	return program, nil
}

func memberOf(node ast.Node, table string) (string, bool) {
	if member, ok := node.(*ast.MemberNode); ok {
		owner, _ := member.Node.(*ast.IdentifierNode)
		if name, ok := member.Property.(*ast.StringNode); ok && owner != nil && owner.Value == table {
			return name.Value, true
		}
	}
	return "", false
}

func oneLine(source string, err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s, in: %s", located.Message, source)
	}
	return err
}

func holds[Scope any](program *vm.Program, scope Scope) (bool, error) {
	value, err := expr.Run(program, scope)
	if err != nil {
		return false, oneLine(program.Source().String(), err)
	}
	truth, ok := value.(bool)
	if !ok {
		return false, fmt.Errorf("it gives %#v, not true or false", value)
	}
	return truth, nil
}

func generic(args tools.Args) map[string]any {
	values, _ := tools.Value(args.JSON()).(map[string]any)
	return values
}

// when evaluates the condition of a [[start]] rule.
func (s *Snapshot) when(source string) (bool, error) {
	if source == "" {
		return true, nil
	}
	program, err := compile[ruleScope](source, "", nil)
	if err != nil {
		return false, err
	}
	scope := ruleScope{s.Identity, map[string]string{}}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		scope.Env[name] = value
	}
	return holds(program, scope)
}

// askIf makes the function behind ask = 'CONDITION'.
func (s *Snapshot) askIf(source string, params []string) (func(tools.Args) (bool, error), error) {
	program, err := compile[askScope](source, "args", params)
	if err != nil {
		return nil, err
	}
	if _, isText := program.Node().(*ast.BoolNode); isText && !strings.ContainsAny(source, " <>=") {
		return nil, fmt.Errorf("write ask = %s without quotes", source)
	}
	return func(args tools.Args) (bool, error) { return holds(program, askScope{s.Identity, generic(args)}) }, nil
}

// afterApply makes the function that sets fields from expressions, which all see the same entry.
func (s *Snapshot) afterApply(sources map[string]string, fields []tools.Param) (func(context.Context, tools.Args) error, error) {
	names, programs := tools.Names(fields), map[string]*vm.Program{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the form has no field %q; %s", name, config.Suggest(name, names))
		}
		var err error
		if programs[name], err = compile[entryScope](sources[name], "entry", append(names, "id")); err != nil {
			return nil, fmt.Errorf("%s: %w; text needs quotes of its own, as in '\"done\"'", name, err)
		}
	}
	return func(_ context.Context, entry tools.Args) error {
		scope := entryScope{s.Identity, generic(entry)}
		for _, field := range fields {
			if programs[field.Name] == nil {
				continue
			}
			value, err := expr.Run(programs[field.Name], scope)
			if err != nil {
				return fmt.Errorf("%s: %w", field.Name, oneLine(sources[field.Name], err))
			}
			if moment, ok := value.(time.Time); ok {
				value = moment.Format(timeLayout(field.Format))
			}
			if entry[field.Name], err = json.Marshal(value); err != nil {
				return fmt.Errorf("%s: %w", field.Name, err)
			}
			if value == nil {
				delete(entry, field.Name)
			}
		}
		return nil
	}, nil
}

func timeLayout(format string) string {
	switch format {
	case "date":
		return time.DateOnly
	case "time":
		return time.TimeOnly
	}
	return time.RFC3339
}
