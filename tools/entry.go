package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"sync"
)

// An Entry is a registered tool, with the defaults of its Spec filled in.
type Entry struct {
	Spec
	// Alias is the name that the model calls: Name, or module_name after a clash.
	Alias string

	tool    Tool
	offered func() *offered
}

type offered struct {
	checker *Checker
	json    func() json.RawMessage
}

func newEntry(tool Tool) *Entry {
	s := tool.Spec()
	s.Effect = cmp.Or(s.Effect, Write)
	s.Kind = cmp.Or(s.Kind, KindGo)
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	s.MaxOutput = cmp.Or(s.MaxOutput, DefaultMaxOutput)
	e := &Entry{Spec: s, Alias: alias(s.Name), tool: tool}
	// Lazy, so that a tool costs next to nothing until a model is told of it.
	e.offered = sync.OnceValue(func() *offered {
		schema := offer(e.Schema, e.With)
		return &offered{NewChecker(schema), sync.OnceValue(func() json.RawMessage { return JSON(schema) })}
	})
	return e
}

// ID is the name that no other tool has: name@module.
func (e *Entry) ID() string { return e.Name + "@" + e.Module }

// Declaration is what the model is told.
func (e *Entry) Declaration() Declaration {
	return Declaration{e.Alias, e.Description, e.offered().json()}
}

// Params describes the parameters that the model is offered.
func (e *Entry) Params() []Param { return ParamsOf(e.offered().checker.schema) }

// Check repairs args in place and checks them, as the gate will.
func (e *Entry) Check(args Args) error { return e.offered().checker.Repair(args) }

// complete adds what the author chose to arguments that have been checked.
func (e *Entry) complete(args Args) {
	for name, property := range e.offered().checker.schema.Properties {
		if !args.Has(name) && property.Default != nil && string(property.Default) != "null" {
			args[name] = property.Default
		}
	}
	maps.Copy(args, e.With)
}

// Fix hides parameters from the model and gives them these values, once they
// have been checked. Text is read as the parameter's type.
func (s *Spec) Fix(values Args) error {
	if len(values) == 0 {
		return nil
	}
	schema := offer(s.Schema, nil)
	schema.Required = nil
	values = maps.Clone(values)
	if err := NewChecker(schema).Repair(values); err != nil {
		return err
	}
	fixed := Args{}
	maps.Copy(fixed, s.With)
	maps.Copy(fixed, values)
	s.With = fixed
	return nil
}

const maxAlias = 64

// alias makes a name that every API accepts.
func alias(name string) string {
	clean := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if len(clean) > maxAlias {
		return distinct(clean, name)
	}
	return clean
}

// distinct ends an alias with a hash of key.
func distinct(alias, key string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(key))
	return fmt.Sprintf("%s_%08x", alias[:min(len(alias), maxAlias-9)], hash.Sum32())
}

// ValidName reports whether every API accepts name as it is.
func ValidName(name string) bool { return name != "" && alias(name) == name }

// A Set is a list of tools, such as those in use.
type Set []*Entry

// Find returns the tool that the model knows by this alias, or nil.
func (s Set) Find(alias string) *Entry {
	if at := slices.IndexFunc(s, func(e *Entry) bool { return e.Alias == alias }); at >= 0 {
		return s[at]
	}
	return nil
}

// Filter returns the tools that keep accepts.
func (s Set) Filter(keep func(*Entry) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(e *Entry) bool { return !keep(e) })
}

// Aliases lists the names that the model knows.
func (s Set) Aliases() []string {
	names := make([]string, len(s))
	for i, e := range s {
		names[i] = e.Alias
	}
	return names
}

// Declarations lists what the model is told.
func (s Set) Declarations() []Declaration {
	declarations := make([]Declaration, len(s))
	for i, e := range s {
		declarations[i] = e.Declaration()
	}
	return declarations
}

// Unfixed returns args without the parameters that the author has fixed.
func (e *Entry) Unfixed(args Args) Args {
	args = maps.Clone(args)
	maps.DeleteFunc(args, func(name string, _ json.RawMessage) bool { return e.With.Has(name) })
	return args
}
