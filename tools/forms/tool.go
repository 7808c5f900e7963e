package forms

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolchat/tools"
)

// What a form's tool does.
const (
	Add    = "add"
	Update = "update"
	List   = "list"
)

// Config declares one of a form's tools. Both functions can use [tools.CallFrom].
type Config struct {
	Action string // Add if empty

	Include  []string // the fields to offer; all if nil, none if empty
	Exclude  []string
	Required []string // if nil, those that the form requires of a new entry

	// AfterApply may change the entry, which holds its id and the call's values.
	// It runs inside the transaction, and what it sets is validated.
	AfterApply func(ctx context.Context, entry tools.Args) error
	// OnSave is told of the stored entry. Its error is reported, and the entry stays.
	OnSave func(ctx context.Context, entry json.RawMessage) error
	// Afterwards tells whoever approves a call what those two functions do.
	Afterwards string
}

type tool struct {
	Config
	form    *Form
	offered []tools.Param
}

// Tool is [Form.New] in one call. It panics if the form or config is wrong,
// which is a mistake in the program. An empty description gets a default.
func (f *Form) Tool(name, description string, config Config, options ...tools.Option) tools.Tool {
	tool, err := f.New(tools.Spec{Name: name, Description: description}, config)
	if err != nil {
		panic(fmt.Errorf("tool %s: %w", name, err))
	}
	return tools.Configure(tool, options...)
}

// New checks a declaration and makes its tool. It opens nothing.
func (f *Form) New(spec tools.Spec, config Config) (tools.Tool, error) {
	if err := f.Check(); err != nil {
		return nil, fmt.Errorf("form %s: %w", f.Name, err)
	}
	t := &tool{Config: config, form: f}
	t.Action = cmp.Or(t.Action, Add)
	if err := t.offer(spec.With); err != nil {
		return nil, err
	}
	var params []tools.Param
	var description string
	prepare := t.prepareSave
	switch t.Action {
	case Add:
		params, description = t.fields(), "Add a new %s entry, and get it back with its id"
	case Update:
		params = append([]tools.Param{{Name: "id", Type: tools.TypeInteger, Description: "The entry to change"}}, t.fields()...)
		description = "Change a %s entry. Fields that are left out keep their values"
	case List:
		if t.AfterApply != nil || t.OnSave != nil {
			return nil, errors.New("a list saves nothing; take out after_apply and on_save")
		}
		params, prepare = t.listParams(), t.prepareList
		description = "List %s entries, newest first. Give fields only to narrow the list"
		spec.Effect = cmp.Or(spec.Effect, tools.Read)
	default:
		return nil, fmt.Errorf(`unknown action %q; use "add", "update" or "list"`, t.Action)
	}
	if description = fmt.Sprintf(description, f.Name); f.Description != "" {
		description += ". Each entry is: " + f.Description
	}
	spec.Kind, spec.Description = "form", cmp.Or(spec.Description, description)
	spec.SetParams(params)
	return tools.Planned(spec, prepare), nil
}

// offer picks the fields that a call may set. Those that the author fixed are
// among them, though the model is not told.
func (t *tool) offer(fixed tools.Args) error {
	for _, list := range []struct {
		key   string
		names []string
	}{{"include", t.Include}, {"exclude", t.Exclude}, {"required", t.Required}} {
		for _, name := range list.names {
			if _, ok := t.form.field(name); !ok {
				return fmt.Errorf("%s: the form %s has no field %q; it has %s", list.key, t.form.Name, name, strings.Join(tools.Names(t.form.Fields), ", "))
			}
		}
	}
	for _, field := range t.form.Fields {
		stamped := t.Action != List && slices.Contains(t.form.stamped, field.Name)
		switch {
		case stamped && slices.Contains(t.Include, field.Name):
			return fmt.Errorf("include: %q is filled in by toolchat; take it out", field.Name)
		case !stamped && (t.includes(field.Name) || fixed.Has(field.Name)):
			t.offered = append(t.offered, field)
		case slices.Contains(t.Required, field.Name):
			return fmt.Errorf("required: the tool does not offer %q; include it, or take it out of required", field.Name)
		}
	}
	return nil
}

func (t *tool) includes(name string) bool {
	return (t.Include == nil || slices.Contains(t.Include, name)) && !slices.Contains(t.Exclude, name)
}

// fields describes the offered fields as this tool's parameters.
func (t *tool) fields() []tools.Param {
	params := slices.Clone(t.offered)
	for i, field := range params {
		switch {
		case slices.Contains(t.Required, field.Name):
			params[i].Optional, params[i].Default = false, nil
		case t.Action != Add, t.Required != nil && field.Required():
			params[i] = optional(field)
		}
	}
	return params
}
