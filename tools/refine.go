package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Refine changes what a tool says of parameters that it already has, and the values that it accepts for them.
func (s *Spec) Refine(params []Param) error {
	if len(params) == 0 {
		return nil
	}
	s.Schema = offer(s.Schema, nil)
	for _, p := range params {
		old := s.Schema.Properties[p.Name]
		if old == nil {
			return fmt.Errorf("there is no parameter %s; it has: %s", p.Name, cmp.Or(strings.Join(propertyNames(s.Schema), ", "), "none"))
		}
		p.Type = cmp.Or(p.Type, Type(mainType(old)))
		given := p.schema()
		if given.Type != mainType(old) || p.Flag != "" || p.Optional && p.Default == nil && slices.Contains(s.Schema.Required, p.Name) {
			return fmt.Errorf("%s must stay of type %s, with no flag, and can be left out only with a default", p.Name, mainType(old))
		}
		old.Description, old.Pattern, old.Format = cmp.Or(given.Description, old.Description), cmp.Or(given.Pattern, old.Pattern), cmp.Or(given.Format, old.Format)
		old.Minimum, old.Maximum = cmp.Or(given.Minimum, old.Minimum), cmp.Or(given.Maximum, old.Maximum)
		old.MinItems, old.MaxItems, old.MaxLength = cmp.Or(given.MinItems, old.MinItems), cmp.Or(given.MaxItems, old.MaxItems), cmp.Or(given.MaxLength, old.MaxLength)
		if p.Min != nil {
			old.MinLength = given.MinLength
		}
		if p.Enum != nil {
			cmp.Or(old.Items, old).Enum = cmp.Or(given.Items, given).Enum
		}
		if p.Default != nil {
			old.Default, s.Schema.Required = p.Default, slices.DeleteFunc(s.Schema.Required, func(name string) bool { return name == p.Name })
		}
		if p.Element().Type == TypePath && !slices.Contains(s.Paths, p.Name) {
			s.Paths = append(slices.Clip(s.Paths), p.Name)
		}
	}
	return nil
}
