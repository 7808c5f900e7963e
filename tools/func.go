package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// KindGo is the kind of a tool that the program itself supplies.
const KindGo = "go"

// Func makes a tool of a function. The schema comes from A, a struct whose
// fields take these tags:
//
//	json:"name,omitempty"   the name; omitempty makes it optional
//	jsonschema:"Text"       the description
//	default:"10"            makes it optional too
//	min:"1" max:"50"        a number's value, a string's length, an array's items
//	enum:"a,b" pattern:"^x" format:"email"
//	type:"path"             must lie inside the workspace
//
// A string result is the message, a [Result] is itself, and any other is the data.
// Func panics if A cannot be a schema, which is a mistake in the program.
func Func[A, R any](name, description string, run func(context.Context, A) (R, error), options ...Option) Tool {
	return PlanFunc(name, description, func(_ context.Context, args A) (Plan, error) {
		return Plan{Run: func(ctx context.Context) Result { return resultOf(run(ctx, args)) }}, nil
	}, options...)
}

// PlanFunc is [Func] for a tool that prepares each call, to show a preview.
func PlanFunc[A any](name, description string, prepare func(context.Context, A) (Plan, error), options ...Option) Tool {
	spec, err := specOf(name, description, reflect.TypeFor[A]())
	if err != nil {
		panic(err)
	}
	return Planned(spec.with(options), func(ctx context.Context, call *Call) (Plan, error) {
		args, err := Decode[A](call.Args)
		if err != nil {
			return Plan{}, err
		}
		return prepare(ctx, args)
	})
}

func resultOf[R any](value R, err error) Result {
	if err != nil {
		return Fail(err)
	}
	switch v := any(value).(type) {
	case Result:
		return v
	case string:
		return OK(v)
	}
	return Data(value)
}

func specOf(name, description string, args reflect.Type) (Spec, error) {
	spec := Spec{Name: name, Description: description}
	if args.Kind() != reflect.Struct {
		return spec, fmt.Errorf("tool %s: its arguments must be a struct, not %s", name, args)
	}
	var err error
	spec.Schema, err = jsonschema.ForType(args, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*Schema{
		reflect.TypeFor[time.Time](): {Type: "string", Format: "date-time"},
	}})
	if err != nil {
		return spec, fmt.Errorf("tool %s: %w", name, err)
	}
	for _, field := range reflect.VisibleFields(args) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" {
			key = field.Name
		}
		if spec.Schema.Properties[key] == nil || !field.IsExported() {
			continue
		}
		if err := spec.applyTags(key, field.Tag); err != nil {
			return spec, fmt.Errorf("tool %s: field %s: %w", name, field.Name, err)
		}
	}
	return spec, nil
}

func (s *Spec) applyTags(key string, tag reflect.StructTag) error {
	property := s.Schema.Properties[key]
	if kind := mainType(property); kind != "" {
		property.Type, property.Types = kind, nil // some APIs reject a list of types
	}
	values := property
	if property.Items != nil {
		values = property.Items
	}
	typed := func(schema *Schema, text string) json.RawMessage { return repair(schema, schema, JSON(text)) }
	if text, ok := tag.Lookup("enum"); ok {
		for choice := range strings.SplitSeq(text, ",") {
			values.Enum = append(values.Enum, Value(typed(values, choice)))
		}
	}
	if text, ok := tag.Lookup("format"); ok {
		values.Format = text
	}
	values.Pattern = tag.Get("pattern")
	for _, limit := range []struct {
		tag           string
		value         **float64
		length, items **int
	}{
		{"min", &property.Minimum, &property.MinLength, &property.MinItems},
		{"max", &property.Maximum, &property.MaxLength, &property.MaxItems},
	} {
		text, ok := tag.Lookup(limit.tag)
		if !ok {
			continue
		}
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", limit.tag, err)
		case property.Type == "string":
			*limit.length = count(&number)
		case property.Type == "array":
			*limit.items = count(&number)
		default:
			*limit.value = &number
		}
	}
	if tag.Get("type") == string(TypePath) {
		s.Paths = append(s.Paths, key)
	}
	if text, ok := tag.Lookup("default"); ok {
		property.Default = typed(property, text)
		s.Schema.Required = slices.DeleteFunc(s.Schema.Required, func(name string) bool { return name == key })
		if err := checkDefault(property, property.Default); err != nil {
			return fmt.Errorf("default: %w", err)
		}
	}
	return nil
}
