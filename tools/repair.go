package tools

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// repair puts right the slips whose meaning is beyond doubt: a number, boolean,
// array or object sent as text, 5.0 for 5, and null for an optional value.
func repair(root, s *Schema, value json.RawMessage) json.RawMessage {
	s = follow(root, s)
	kind := mainType(s)
	if value[0] == '"' && kind != "string" && kind != "" {
		inner := json.RawMessage(strings.TrimSpace(Text(value)))
		if kind == "boolean" {
			inner = json.RawMessage(strings.ToLower(string(inner)))
		}
		if !json.Valid(inner) || !hasType(s, inner) {
			return value
		}
		value = inner
	}
	switch {
	case kind == "integer" && hasType(s, value) && strings.ContainsAny(string(value), ".eE"):
		if number, _ := strconv.ParseFloat(string(value), 64); math.Abs(number) <= 1<<53 {
			return strconv.AppendInt(nil, int64(number), 10)
		}
	case kind == "array" && s.Items != nil && value[0] == '[':
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // known to be an array
		for i := range items {
			items[i] = repair(root, s.Items, items[i])
		}
		return JSON(items)
	case len(s.Properties) > 0 && value[0] == '{':
		var fields Args
		_ = json.Unmarshal(value, &fields) // known to be an object
		repairFields(root, s, fields)
		return fields.JSON()
	}
	return value
}

func repairFields(root, s *Schema, fields Args) {
	for name, value := range fields {
		property := s.Properties[name]
		switch {
		case property == nil:
		case string(value) == "null" && !slices.Contains(s.Required, name) && !nullable(property):
			delete(fields, name)
		default:
			fields[name] = repair(root, property, value)
		}
	}
}

func nullable(s *Schema) bool {
	return s.Type == "null" || slices.Contains(s.Types, "null") || slices.ContainsFunc(s.AnyOf, nullable)
}

// hasType reports whether a valid JSON value is of the schema's main type.
func hasType(s *Schema, value json.RawMessage) bool {
	switch mainType(s) {
	case "string":
		return value[0] == '"'
	case "boolean":
		return value[0] == 't' || value[0] == 'f'
	case "array":
		return value[0] == '['
	case "object":
		return value[0] == '{'
	case "number", "integer":
		number, err := strconv.ParseFloat(string(value), 64)
		return err == nil && (mainType(s) == "number" || number == math.Trunc(number))
	}
	return true
}
