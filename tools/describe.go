package tools

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// describe says in words which values a schema takes: "an integer, at least 1".
func describe(s *Schema) string {
	if s.Const != nil {
		return string(JSON(*s.Const))
	}
	if s.Enum != nil {
		choices := make([]string, len(s.Enum))
		for i, choice := range s.Enum {
			choices[i] = string(JSON(choice))
		}
		return "one of " + strings.Join(choices, ", ")
	}
	if format, ok := formats[s.Format]; ok {
		return format.want
	}
	noun := cmp.Or(s.Type, strings.Join(s.Types, " or "), "value")
	parts := []string{"a " + noun}
	if strings.ContainsAny(noun[:1], "aio") {
		parts[0] = "an " + noun
	}
	limit := func(words string, value *float64) {
		if value != nil {
			parts = append(parts, words+" "+strconv.FormatFloat(*value, 'f', -1, 64))
		}
	}
	size := func(words string, value *int, unit string) {
		if value != nil && *value == 1 && words == "at least" {
			parts = append(parts, "not empty")
		} else if value != nil {
			parts = append(parts, fmt.Sprintf("%s %d %s", words, *value, unit))
		}
	}
	limit("at least", s.Minimum)
	limit("above", s.ExclusiveMinimum)
	limit("at most", s.Maximum)
	limit("below", s.ExclusiveMaximum)
	size("at least", s.MinLength, "characters")
	size("at most", s.MaxLength, "characters")
	size("at least", s.MinItems, "items")
	size("at most", s.MaxItems, "items")
	if s.Pattern != "" {
		parts = append(parts, "matching "+s.Pattern)
	}
	return strings.Join(parts, ", ")
}
