package template

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolchat/internal/spell"
	"toolchat/tools"
)

// Declare is [Params] that also gives spec its schema, unless it has one, and its paths.
func Declare(spec *tools.Spec, declared []tools.Param, hasTable bool, texts ...string) ([]tools.Param, error) {
	if spec.Schema != nil && len(declared) == 0 {
		declared, hasTable = tools.ParamsOf(spec.Schema), true
	}
	params, err := Params(declared, hasTable, spec.With, texts...)
	if err != nil {
		return nil, err
	}
	if spec.Schema == nil {
		spec.SetParams(params)
	}
	for _, p := range params {
		if p.Element().Type == tools.TypePath && !slices.Contains(spec.Paths, p.Name) {
			spec.Paths = append(slices.Clip(spec.Paths), p.Name)
		}
	}
	return params, nil
}

// Params returns the parameters of a tool whose declaration holds these texts.
// With no table, each placeholder is a required parameter. With one, each must be declared, or fixed by with.
func Params(declared []tools.Param, hasTable bool, with tools.Args, texts ...string) ([]tools.Param, error) {
	params := slices.Clone(declared)
	for _, text := range texts {
		parts, err := Parse(text)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			if part.Name == "" {
				continue
			}
			at := slices.IndexFunc(params, func(p tools.Param) bool { return p.Name == part.Name })
			switch {
			case at < 0 && hasTable && !with.Has(part.Name):
				return nil, undeclared(part.Name, params)
			case at < 0:
				params = append(params, tools.Param{Name: part.Name, Type: part.Type})
			case part.Type == "" || part.Type == params[at].Type:
			case params[at].Type == "", params[at].Type == tools.TypeString && part.Type == tools.TypePath:
				params[at].Type = part.Type
			default:
				return nil, fmt.Errorf("{{%s:%s}} is of type %s elsewhere; give the type once, and write {{%[1]s}} here",
					part.Name, part.Type, params[at].Type)
			}
		}
	}
	for i := range params {
		holds := func(part string) bool { return strings.Contains(strings.Join(texts, " "), part) }
		if name := params[i].Name; isGoWord(name) && holds("{{"+name+"}}") && !holds("{{"+name+":") {
			return nil, fmt.Errorf("{{%s}} is left as it is, for Go templates; for the parameter, write {{%[1]s:%s}}", name, cmp.Or(params[i].Type, tools.TypeString))
		}
		if p := params[i]; p.Type == "" && with.Has(p.Name) && i >= len(declared) {
			params[i] = tools.ParamFor(p.Name, with[p.Name])
		} else if p.Type == "" {
			params[i].Type = tools.TypeString
		}
	}
	return params, nil
}

func undeclared(name string, params []tools.Param) error {
	if nearest, slip := spell.Nearest(name, tools.Names(params)); slip {
		return fmt.Errorf("{{%s}} is not in params; did you mean {{%s}}? If not, declare it", name, nearest)
	}
	return fmt.Errorf(`{{%s}} is not in params; declare it, or write \{{ for literal braces`, name)
}
