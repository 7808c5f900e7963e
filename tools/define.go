package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// A Definition is a tool whose parameters are being described one by one. Each
// method returns a new one, so several tools can grow from the same start.
type Definition struct {
	spec    Spec
	options []Option
	params  []Param
}

// Define begins a tool. [Definition.Run] ends it.
func Define(name, description string, options ...Option) Definition {
	return Definition{spec: Spec{Name: name, Description: description}, options: options}
}

// Param adds a parameter of any type.
func (d Definition) Param(p Param, options ...ParamOption) Definition {
	for _, option := range options {
		option(&p)
	}
	d.params = append(slices.Clip(d.params), p)
	return d
}

// String adds a parameter, which is required unless an option says otherwise.
func (d Definition) String(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypeString, Description: description}, options...)
}

// Integer adds a whole number.
func (d Definition) Integer(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypeInteger, Description: description}, options...)
}

// Number adds a number.
func (d Definition) Number(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypeNumber, Description: description}, options...)
}

// Boolean adds true or false.
func (d Definition) Boolean(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypeBoolean, Description: description}, options...)
}

// Strings adds an array of strings.
func (d Definition) Strings(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypeArray, Description: description}, options...)
}

// Path adds a path, which must lie inside the tool's root.
func (d Definition) Path(name, description string, options ...ParamOption) Definition {
	return d.Param(Param{Name: name, Type: TypePath, Description: description}, options...)
}

// Run makes the tool. It panics if a parameter is described twice or in a way
// that no value could meet, which is a mistake in the program.
func (d Definition) Run(run func(ctx context.Context, args Args) Result) Tool {
	for i, p := range d.params {
		if p.Name == "" || slices.ContainsFunc(d.params[:i], func(earlier Param) bool { return earlier.Name == p.Name }) {
			panic(fmt.Errorf("tool %s: parameter %q needs a name of its own", d.spec.Name, p.Name))
		}
		if err := p.Check(); err != nil {
			panic(fmt.Errorf("tool %s: parameter %s: %w", d.spec.Name, p.Name, err))
		}
	}
	d.spec.SetParams(d.params)
	return New(d.spec.with(d.options), func(ctx context.Context, call *Call) Result { return run(ctx, call.Args) })
}

// A ParamOption changes a parameter's description.
type ParamOption func(*Param)

// Optional is the [ParamOption] for a parameter that the model may leave out.
func Optional(p *Param) { p.Optional = true }

// Default is the value when the model gives none.
func Default[T any](value T) ParamOption { return func(p *Param) { p.Default = JSON(value) } }

// OneOf allows only these values, or in an array only these items.
func OneOf[T any](values ...T) ParamOption {
	return func(p *Param) {
		p.Enum = make([]json.RawMessage, len(values))
		for i, value := range values {
			p.Enum[i] = JSON(value)
		}
	}
}

// Between limits a number's value, a string's length or an array's items.
func Between(least, most float64) ParamOption {
	return func(p *Param) { p.Min, p.Max = &least, &most }
}
