package tools

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"toolchat/internal/spell"
)

// Matches reports whether the tool is named by one of the patterns: name,
// name@module, @module, or a glob in either place.
func (e *Entry) Matches(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		name, module, hasModule := strings.Cut(pattern, "@")
		if hasModule {
			return glob(module, e.Module) && (name == "" || glob(name, e.Name))
		}
		return glob(name, e.Name) || glob(name, e.Alias)
	})
}

func glob(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
	return matched || pattern == name
}

// Select returns the tools that the patterns name, in the set's order. A pattern
// that names nothing is an error, and so is a bare name that several tools have.
func (s Set) Select(patterns ...string) (Set, error) {
	for _, pattern := range patterns {
		found := s.Filter(func(e *Entry) bool { return e.Matches(pattern) })
		if len(found) == 0 && pattern != "*" {
			return nil, s.unknown(pattern)
		}
		if len(found) > 1 && !strings.ContainsAny(pattern, "@*?[") {
			return nil, found.ambiguous(pattern)
		}
	}
	return s.Filter(func(e *Entry) bool { return e.Matches(patterns...) }), nil
}

// Resolve returns the one tool that name stands for.
func (s Set) Resolve(name string) (*Entry, error) {
	found := s.Filter(func(e *Entry) bool { return e.Matches(name) })
	switch len(found) {
	case 0:
		return nil, s.unknown(name)
	case 1:
		return found[0], nil
	}
	return nil, found.ambiguous(name)
}

func (s Set) ambiguous(name string) error {
	ids := make([]string, len(s))
	for i, e := range s {
		ids[i] = e.ID()
	}
	return fmt.Errorf("%q names several tools; say which: %s", name, strings.Join(ids, ", "))
}

// An UnknownError reports a name that stands for no tool in a set.
type UnknownError struct {
	Name    string
	Nearest string // the alias that was probably meant, if any
}

func (e *UnknownError) Error() string {
	if e.Nearest == "" {
		return fmt.Sprintf("no tool is named %q", e.Name)
	}
	return fmt.Sprintf("no tool is named %q; did you mean %q?", e.Name, e.Nearest)
}

func (s Set) unknown(name string) error {
	err := &UnknownError{Name: Shorten(name, 2*maxAlias)}
	if nearest, slip := spell.Nearest(name, s.Aliases()); slip {
		err.Nearest = nearest
	}
	return err
}
