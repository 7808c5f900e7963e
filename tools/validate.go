package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Checker checks values against one schema, and words the mistakes for a model.
type Checker struct {
	schema   *Schema
	resolved func() (*jsonschema.Resolved, error)
}

// NewChecker is cheap: the schema is compiled when it is first needed.
func NewChecker(schema *Schema) *Checker {
	return &Checker{schema, sync.OnceValues(func() (*jsonschema.Resolved, error) { return resolve(schema) })}
}

// Check reports every mistake in a valid JSON value, each with the field it is in.
func (c *Checker) Check(value json.RawMessage) error {
	resolved, err := c.resolved()
	if err != nil {
		return fmt.Errorf("the schema is not usable: %w", err)
	}
	decoded := Value(value)
	verdict := resolved.Validate(decoded)
	// The validator stops at one mistake and skips formats, so a walk adds the rest.
	d := diagnosis{root: c.schema, invalid: verdict != nil}
	d.walk("", c.schema, decoded)
	if verdict != nil && len(d.mistakes) == 0 {
		d.mistakes = []string{lastCause(verdict)}
	}
	if len(d.mistakes) == 0 {
		return nil
	}
	return errors.New(strings.Join(d.mistakes, "; "))
}

// Repair puts right, in place, the slips in args whose meaning is beyond doubt,
// such as "5" for an integer, and then checks them.
func (c *Checker) Repair(args Args) error {
	repairFields(c.schema, c.schema, args)
	return c.Check(args.JSON())
}

func checkDefault(s *Schema, value json.RawMessage) error {
	if !hasType(s, value) {
		return fmt.Errorf("got %s, want %s", Shorten(string(value), 60), describe(s))
	}
	return NewChecker(s).Check(value)
}

const maxMistakes = 20

type diagnosis struct {
	root     *Schema
	invalid  bool // the validator found something, so it is worth looking for
	mistakes []string
}

func (d *diagnosis) add(path, text string) {
	if path != "" {
		text = path + ": " + text
	}
	d.mistakes = append(d.mistakes, text)
}

func (d *diagnosis) walk(path string, s *Schema, value any) {
	if len(d.mistakes) >= maxMistakes || value == nil && nullable(s) {
		return
	}
	s = follow(d.root, s)
	number, _ := value.(float64) // the validator lets an infinity pass any limit
	if text, ok := value.(string); ok && !validFormat(s.Format, text) || math.IsInf(number, 0) || d.invalid && !fits(s, value) {
		got, err := encode(value)
		if err != nil {
			got = []byte("a number out of range")
		}
		d.add(path, fmt.Sprintf("got %s, want %s", Shorten(string(got), 60), describe(s)))
		return
	}
	switch v := value.(type) {
	case []any:
		for i := 0; s.Items != nil && s.PrefixItems == nil && i < len(v); i++ {
			d.walk(fmt.Sprintf("%s[%d]", path, i), s.Items, v[i])
		}
	case map[string]any:
		d.walkFields(path, s, v)
	}
}

func (d *diagnosis) walkFields(path string, s *Schema, fields map[string]any) {
	if path != "" {
		path += "."
	}
	for _, name := range s.Required {
		if _, given := fields[name]; !given {
			d.add(path+name, "missing, want "+describe(follow(d.root, orAnything(s.Properties[name]))))
		}
	}
	closed := s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil && s.PatternProperties == nil
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch property := s.Properties[name]; {
		case property != nil:
			d.walk(path+name, property, fields[name])
		case !closed || len(d.mistakes) >= maxMistakes:
		case len(s.Properties) == 0:
			d.add(path+Shorten(name, 60), "unknown, there are no parameters")
		default:
			d.add(path+Shorten(name, 60), "unknown, use only "+strings.Join(propertyNames(s), ", "))
		}
	}
}

func orAnything(s *Schema) *Schema {
	if s == nil {
		return &Schema{}
	}
	return s
}

// fits checks the limits on the value itself, and none on its parts.
func fits(s *Schema, value any) bool {
	own := Schema{
		Type: s.Type, Types: s.Types, Enum: s.Enum, Const: s.Const, Pattern: s.Pattern,
		Minimum: s.Minimum, Maximum: s.Maximum, ExclusiveMinimum: s.ExclusiveMinimum, ExclusiveMaximum: s.ExclusiveMaximum,
		MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems,
	}
	resolved, err := own.Resolve(nil)
	return err != nil || resolved.Validate(value) == nil
}

// lastCause drops the validator's trail through the schema, but for its last step.
func lastCause(err error) string {
	text := err.Error()
	if at := strings.LastIndex(text, "validating "); at >= 0 {
		text = strings.TrimPrefix(text[at+len("validating "):], "root: ")
	}
	return Shorten(text, 400)
}
