package tools

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A Registry holds tools by name and module. Its zero value is empty, and it is
// safe for concurrent use.
type Registry struct {
	mu      sync.Mutex
	entries Set
	ids     map[string]bool
	listed  Set // entries with their final aliases; nil after a change
}

// Register adds tools. Two may share a name if their modules differ.
func (r *Registry) Register(tools ...Tool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ids == nil {
		r.ids = map[string]bool{}
	}
	r.listed = nil
	for _, tool := range tools {
		e := newEntry(tool)
		if e.Name == "" {
			return errors.New("a tool has no name")
		}
		if r.ids[e.ID()] {
			return fmt.Errorf("tool %q is registered twice; rename one, or give it another module", e.Name)
		}
		r.ids[e.ID()] = true
		r.entries = append(r.entries, e)
	}
	return nil
}

// Remove takes out the tools that the patterns name, and returns how many.
func (r *Registry) Remove(patterns ...string) int {
	gone := r.List().Filter(func(e *Entry) bool { return e.Matches(patterns...) })
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range gone {
		delete(r.ids, e.ID())
	}
	r.entries, r.listed = r.entries.Filter(func(e *Entry) bool { return r.ids[e.ID()] }), nil
	return len(gone)
}

// Resolve returns the one tool that name or name@module stands for.
func (r *Registry) Resolve(name string) (*Entry, error) { return r.List().Resolve(name) }

// List returns the tools in the order they were registered. Later changes to
// the registry do not affect it.
func (r *Registry) List() Set {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listed == nil {
		r.listed = slices.Clone(r.entries)
		r.listed.rename(func(e *Entry) string {
			if e.Module == "" {
				return e.Alias
			}
			return alias(e.Module + "_" + e.Name)
		})
		// a_b in one module may still meet b in module a.
		r.listed.rename(func(e *Entry) string { return distinct(e.Alias, e.ID()) })
	}
	return slices.Clip(r.listed)
}

// rename gives a new alias to each tool that shares one.
func (s Set) rename(to func(*Entry) string) {
	uses := make(map[string]int, len(s))
	for _, e := range s {
		uses[e.Alias]++
	}
	for i, e := range s {
		if uses[e.Alias] > 1 {
			renamed := *e
			renamed.Alias = to(e)
			s[i] = &renamed
		}
	}
}
