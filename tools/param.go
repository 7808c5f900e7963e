package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Type is the type of a parameter.
type Type string

// The types of parameters. A path is a string that must lie inside the tool's root.
const (
	TypeString  Type = "string"
	TypeInteger Type = "integer"
	TypeNumber  Type = "number"
	TypeBoolean Type = "boolean"
	TypeArray   Type = "array"
	TypeObject  Type = "object"
	TypePath    Type = "path"
)

var types = []Type{TypeString, TypeInteger, TypeNumber, TypeBoolean, TypeArray, TypeObject, TypePath}

// A Param describes one parameter of a tool, or one field of a form.
type Param struct {
	Name        string
	Type        Type   // TypeString if empty
	Items       *Param // of an array; strings if nil
	Description string
	Example     json.RawMessage
	Enum        []json.RawMessage
	Min, Max    *float64 // a number's value, a string's length, an array's items
	Pattern     string
	Format      string
	Default     json.RawMessage
	Optional    bool

	Flag      string // in a command: the option to put in front
	AllowDash bool   // in a command: the value may look like an option
}

// Required reports whether the model must give the parameter.
func (p Param) Required() bool { return !p.Optional && p.Default == nil }

// Element is the description of an array's items, or of p itself if it is no array.
func (p Param) Element() Param {
	if p.Type == TypeArray {
		if p.Items == nil {
			return Param{Type: TypeString}
		}
		return p.Items.Element()
	}
	if p.Type == "" {
		p.Type = TypeString
	}
	return p
}

// Check reports a description that no value could meet, or that its own default breaks.
func (p Param) Check() error {
	kind := p.Element().Type
	switch {
	case !slices.Contains(types, kind):
		return fmt.Errorf("unknown type %q; use string, integer, number, boolean, array, object or path", kind)
	case p.Items != nil && p.Type != TypeArray:
		return errors.New(`items needs type = "array"`)
	case p.Enum != nil && len(p.Enum) == 0:
		return errors.New("enum is empty; list the choices, or remove it")
	case p.Min != nil && p.Max != nil && *p.Min > *p.Max:
		return errors.New("min is greater than max")
	case p.Format != "" && formats[p.Format].valid == nil:
		return fmt.Errorf("unknown format %q; use %s", p.Format, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	case (p.Pattern != "" || p.Format != "") && kind != TypeString && kind != TypePath:
		return fmt.Errorf("pattern and format are for strings, and this is of type %s", kind)
	}
	if p.Items != nil {
		if err := p.Items.Check(); err != nil {
			return fmt.Errorf("items: %w", err)
		}
	}
	if p.Pattern != "" {
		if _, err := regexp.Compile(p.Pattern); err != nil {
			return fmt.Errorf("pattern: %w", err)
		}
	}
	for _, value := range p.Enum {
		if !hasType(p.Element().schema(), value) {
			return fmt.Errorf("enum holds %s, which is not of type %s; set type to match", value, kind)
		}
	}
	if p.Default != nil {
		if err := checkDefault(p.schema(), p.Default); err != nil {
			return fmt.Errorf("default: %w", err)
		}
	}
	return nil
}

func (p Param) schema() *Schema {
	s := &Schema{Type: string(p.Type), Description: p.Description, Default: p.Default}
	if p.Example != nil {
		// In the description, as several APIs reject or ignore "examples".
		s.Description = strings.TrimSpace(fmt.Sprintf("%s (example: %s)", p.Description, Text(p.Example)))
	}
	values := s // where the limits on each value go
	switch p.Type {
	case TypeArray:
		items := Param{}
		if p.Items != nil {
			items = *p.Items
		}
		items.Optional = true
		s.Items, s.MinItems, s.MaxItems = items.schema(), count(p.Min), count(p.Max)
		values = s.Items
	case TypeInteger, TypeNumber:
		s.Minimum, s.Maximum = p.Min, p.Max
	case TypeString, TypePath, "":
		s.Type, s.MinLength, s.MaxLength = "string", count(p.Min), count(p.Max)
		if p.Min == nil && p.Required() && p.Enum == nil {
			s.MinLength = new(1)
		}
	}
	if p.Pattern != "" {
		values.Pattern = p.Pattern
	}
	if p.Format != "" {
		values.Format = p.Format
	}
	for _, value := range p.Enum {
		values.Enum = append(values.Enum, Value(value))
	}
	return s
}

func count(limit *float64) *int {
	if limit == nil {
		return nil
	}
	return new(int(min(max(*limit, 0), math.MaxInt32)))
}

// SetParams gives the tool these parameters and no others.
func (s *Spec) SetParams(params []Param) {
	s.Schema = &Schema{Type: "object", Properties: make(map[string]*Schema, len(params)), AdditionalProperties: closed()}
	s.Paths = nil
	for _, p := range params {
		s.Schema.Properties[p.Name] = p.schema()
		s.Schema.PropertyOrder = append(s.Schema.PropertyOrder, p.Name)
		if p.Required() {
			s.Schema.Required = append(s.Schema.Required, p.Name)
		}
		if p.Element().Type == TypePath {
			s.Paths = append(s.Paths, p.Name)
		}
	}
}

// ParamsOf describes the properties of an object's schema, as far as a Param can.
func ParamsOf(schema *Schema) []Param {
	var params []Param
	for _, name := range propertyNames(schema) {
		p := paramOf(schema, schema.Properties[name])
		p.Name, p.Optional = name, !slices.Contains(schema.Required, name)
		params = append(params, p)
	}
	return params
}

func paramOf(root, s *Schema) Param {
	description := s.Description
	s = follow(root, s)
	p := Param{Type: Type(mainType(s)), Description: description, Default: s.Default, Format: s.Format, Pattern: s.Pattern}
	for _, value := range s.Enum {
		p.Enum = append(p.Enum, JSON(value))
	}
	if s.Items != nil {
		items := follow(root, s.Items)
		p.Items = &Param{Type: Type(mainType(items))}
		for _, value := range items.Enum {
			p.Enum = append(p.Enum, JSON(value))
		}
	}
	return p
}

// ParamFor describes a parameter by a value that it has.
func ParamFor(name string, value json.RawMessage) Param {
	p := Param{Name: name, Optional: true}
	for _, p.Type = range types {
		if hasType(&Schema{Type: string(p.Type)}, value) {
			break
		}
	}
	if items := []json.RawMessage(nil); json.Unmarshal(value, &items) == nil && len(items) > 0 {
		p.Items = new(ParamFor("", items[0]))
	}
	return p
}

// Names lists the names of parameters.
func Names(params []Param) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return names
}
