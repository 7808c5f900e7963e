package load

import (
	"fmt"
	"slices"

	"toolchat/config"
	"toolchat/tools"
)

// A grant is what the matching [[start]] rules of one file add up to.
type grant struct {
	use, offer []string
	named      []string // by any rule, matching or not
	suggest    []config.Suggestion
}

func (s *Snapshot) loadRules() {
	s.rules = map[*config.File]*grant{}
	for _, file := range s.Files {
		if !file.Has("start") {
			continue
		}
		g := &grant{}
		for _, rule := range file.Start {
			matches, err := s.when(rule.When)
			if err != nil {
				s.mistake("rule", rule.Decl, fmt.Errorf("when: %w", err), "when")
			}
			g.named = slices.Concat(g.named, rule.Use, rule.Offer)
			if matches {
				g.use, g.offer, g.suggest = append(g.use, rule.Use...), append(g.offer, rule.Offer...), append(g.suggest, rule.Suggest...)
			}
		}
		g.named = slices.DeleteFunc(g.named, func(pattern string) bool { return pattern == "*" })
		s.rules[file] = g
	}
}

// permits says whether a tool of the file is granted, and on from the start. It
// answers to the rules of its file, of those that include it, and of any that name it.
func (s *Snapshot) permits(file *config.File, matches func(patterns ...string) bool) (granted, on bool) {
	granted, on = true, true
	for owner, g := range s.rules {
		if includes(owner, file) || slices.Index(s.Files, file) < slices.Index(s.Files, owner) && matches(g.named...) {
			used := matches(g.use...)
			granted, on = granted && (used || matches(g.offer...)), on && used
		}
	}
	return granted, on
}

func includes(owner, file *config.File) bool {
	return file != nil && (file == owner || includes(owner, file.Parent))
}

// A Suggestion is a call that the chat offers to run without the model.
type Suggestion struct {
	Label string
	Tool  *tools.Entry
	Args  tools.Args
}

func (s *Snapshot) suggestions(granted tools.Set) (list []Suggestion) {
	for _, file := range s.Files {
		if s.rules[file] == nil {
			continue
		}
		for _, suggested := range s.rules[file].suggest {
			if tool, err := granted.Resolve(suggested.Tool); err == nil {
				if suggested.Label == "" {
					suggested.Label = tool.Alias
				}
				list = append(list, Suggestion{suggested.Label, tool, suggested.Args})
			}
		}
	}
	return list
}
