package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func editorSchema(t *testing.T) *jsonschema.Schema {
	var schema jsonschema.Schema
	content, err := os.ReadFile("../docs/tools.schema.json")
	if err == nil {
		err = json.Unmarshal(content, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &schema
}

// Each key is tried with a value of every shape, and loader and schema must give one verdict.
func TestTheEditorSchemaAgreesWithTheLoader(t *testing.T) {
	root, seen := editorSchema(t), map[reflect.Type]bool{}
	var compare func(reflect.Type, *jsonschema.Schema)
	compare = func(table reflect.Type, schema *jsonschema.Schema) {
		if seen[table] {
			return
		}
		seen[table] = true
		var names, required []string
		for _, k := range keysOf(table) {
			if names = append(names, k.name); k.required {
				required = append(required, k.name)
			}
			property, field := schema.Properties[k.name], table.FieldByIndex(k.index).Type
			if property == nil {
				continue
			}
			if inner := tableIn(field); inner != nil {
				holder := cmp.Or(property.Items, property.AdditionalProperties, property)
				compare(inner, root.Defs[strings.TrimPrefix(holder.Ref, "#/$defs/")])
			} else if fmt.Sprint(property.Enum) != fmt.Sprint(k.enum) {
				t.Errorf("%s.%s allows %v, and the schema %v", table, k.name, k.enum, property.Enum)
			} else if k.name != "ask" { // checked after decoding
				compareValues(t, field, k, property)
			}
		}
		if slices.Sort(names); !slices.Equal(names, slices.Sorted(maps.Keys(schema.Properties))) || !slices.Equal(required, schema.Required) {
			t.Errorf("%s has the keys %v and requires %v; the schema differs", table, names, required)
		}
	}
	compare(reflect.TypeFor[File](), root)
}

func tableIn(field reflect.Type) reflect.Type {
	if field.Kind() == reflect.Slice || field.Kind() == reflect.Pointer {
		field = field.Elem()
	}
	if field.Kind() == reflect.Struct {
		return field
	}
	return nil
}

func compareValues(t *testing.T, field reflect.Type, k key, property *jsonschema.Schema) {
	resolved, err := property.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{`"5s"`, `true`, `3`, `1.5`, `["a"]`, `[1]`, `{ a = "b" }`, `{ a = 1 }`} {
		var problems Problems
		value := parseTOML("v = "+text, Pos{}, &problems).child("v")
		(&decoder{&File{}, &problems}).value(reflect.New(field).Elem(), &k, value)
		if verdict := resolved.Validate(decoded(value)); (verdict == nil) != (problems == nil) {
			t.Errorf("%s = %s: the loader says %v, and the schema %v", k.name, text, problems, verdict)
		}
	}
}

func decoded(n *node) (value any) {
	text, _ := n.json()
	_ = json.Unmarshal(text, &value)
	return value
}

func TestTheExamplesMeetTheEditorSchema(t *testing.T) {
	schema, err := editorSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("../examples/*/tools.toml")
	for _, path := range append(paths, "../tools.toml") {
		content, _ := os.ReadFile(path)
		if err := schema.Validate(decoded(parseTOML(string(content), Pos{}, &Problems{}))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
