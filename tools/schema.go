package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// ParseSchema reads a JSON Schema, and refuses one that values cannot be checked against.
func ParseSchema(text []byte) (*Schema, error) {
	var schema Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, fmt.Errorf("not a JSON Schema: %w", err)
	}
	_, err := resolve(&schema)
	visit(&schema, func(s *Schema) {
		known := []string{"string", "integer", "number", "boolean", "array", "object", "null"}
		for _, name := range append([]string{s.Type}, s.Types...) {
			if name != "" && !slices.Contains(known, name) {
				err = fmt.Errorf("unknown type %q; use %s", Shorten(name, 40), strings.Join(known, ", "))
			}
		}
	})
	if err != nil {
		return nil, fmt.Errorf("not a usable JSON Schema: %w", err)
	}
	return &schema, nil
}

func resolve(schema *Schema) (*jsonschema.Resolved, error) {
	s := *schema
	// The validator knows two drafts, and the others differ little from them.
	if strings.Contains(s.Schema, "draft-0") {
		s.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		s.Schema = ""
	}
	return s.Resolve(nil)
}

// nothing is the schema false.
func nothing() *Schema { return &Schema{Not: &Schema{}} }

// closed is shared by all tools, since a Schema is large. It is cloned before use.
var closed = sync.OnceValue(nothing)

// offer returns the schema that the model is sent: without the fixed
// parameters, and with the parts that strict servers insist on.
func offer(schema *Schema, fixed Args) *Schema {
	if schema == nil {
		schema = &Schema{AdditionalProperties: nothing()}
	}
	s := schema.CloneSchemas()
	s.Type, s.Types = "object", nil
	if s.Properties == nil {
		s.Properties = map[string]*Schema{}
	}
	maps.DeleteFunc(s.Properties, func(name string, _ *Schema) bool { return fixed.Has(name) })
	s.Required = slices.DeleteFunc(slices.Clone(s.Required), fixed.Has)
	s.PropertyOrder = slices.DeleteFunc(slices.Clone(s.PropertyOrder), fixed.Has)
	if len(s.Required) == 0 {
		s.Required = nil
	}
	visit(s, func(s *Schema) {
		if mainType(s) == "array" && s.Items == nil && s.ItemsArray == nil {
			s.Items = &Schema{Description: "any value"} // an empty schema would be written as true
		}
	})
	return s
}

// visit calls do for a schema, and for those inside it.
func visit(s *Schema, do func(*Schema)) {
	if s == nil {
		return
	}
	do(s)
	for _, group := range []map[string]*Schema{s.Properties, s.Defs, s.Definitions} {
		for _, child := range group {
			visit(child, do)
		}
	}
	for _, child := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf, []*Schema{s.Items, s.AdditionalProperties}) {
		visit(child, do)
	}
}

// propertyNames lists properties as they were declared, or else by name.
func propertyNames(s *Schema) []string {
	if len(s.PropertyOrder) == len(s.Properties) {
		return s.PropertyOrder
	}
	return slices.Sorted(maps.Keys(s.Properties))
}

// follow looks through a local reference, and through "this or null".
func follow(root, s *Schema) *Schema {
	for range 8 { // references may form a cycle
		var next *Schema
		if name, ok := strings.CutPrefix(s.Ref, "#/$defs/"); ok {
			next = root.Defs[name]
		} else if name, ok := strings.CutPrefix(s.Ref, "#/definitions/"); ok {
			next = root.Definitions[name]
		} else if len(s.AnyOf) == 2 && s.AnyOf[1].Type == "null" {
			next = s.AnyOf[0]
		}
		if next == nil {
			break
		}
		s = next
	}
	return s
}

// mainType is the schema's one type besides null, or "" if it has none or several.
func mainType(s *Schema) string {
	if len(s.Types) == 0 {
		return s.Type
	}
	if rest := slices.DeleteFunc(slices.Clone(s.Types), func(t string) bool { return t == "null" }); len(rest) == 1 {
		return rest[0]
	}
	return ""
}

// Value decodes JSON for libraries that work on Go's generic values, such as
// expression languages. Whole numbers become int64, so that ids stay exact.
func Value(text json.RawMessage) any {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // nil stands for what is not JSON
	return exact(value)
}

func exact(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		number, _ := v.Float64() // out of range gives an infinity
		return number
	case []any:
		for i := range v {
			v[i] = exact(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = exact(v[key])
		}
	}
	return value
}
