package load

import (
	"fmt"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
)

// checkNames reports the places that name a tool or an agent which is not there.
func (s *Snapshot) checkNames() {
	if len(s.rules)+len(s.Agents)+len(s.Config.Hooks) == 0 || slices.ContainsFunc(s.Files, func(f *config.File) bool { return f.Broken && len(f.Tools) == 0 }) {
		return
	}
	box, err := s.Toolbox(nil, nil)
	if err != nil {
		return // each caller meets it again
	}
	hasStarter := slices.ContainsFunc(s.Files, func(f *config.File) bool { return f.Path == "" })
	// The user's file is read in every folder, so it may name what is only in some.
	report := func(d config.Decl, key string, elsewhere bool, err error) {
		if top := topOf(d.File); top.Module == "user" && elsewhere {
			s.Warnings.Add(d.At(key), key+": "+err.Error(), "")
		} else {
			s.problems.Add(d.At(key), key+": "+err.Error(), "")
		}
	}
	check := func(d config.Decl, key string, elsewhere bool, patterns ...string) {
		for _, pattern := range patterns {
			broken := slices.ContainsFunc(s.Tools, func(t *config.Tool) bool { return t.Name == pattern }) && len(s.problems) > 0
			if _, err := box.All.Select(pattern); err != nil && !broken && !s.ServerMayHave(pattern) {
				report(d, key, elsewhere || !hasStarter, err)
			}
		}
	}
	for _, a := range s.Agents {
		check(a.Decl, "tools", false, a.Tools...)
	}
	for _, hook := range s.Config.Hooks {
		check(hook.Decl, "tools", true, hook.Tools...)
		for _, name := range hook.Agents {
			if _, err := s.Agent(name); err != nil && name != "" && !strings.ContainsAny(name, "*?[") {
				report(hook.Decl, "agents", true, err)
			}
		}
	}
	for _, file := range s.Files {
		for _, rule := range file.Start {
			check(rule.Decl, "use", false, rule.Use...)
			check(rule.Decl, "offer", false, rule.Offer...)
			for _, suggested := range rule.Suggest {
				check(rule.Decl, "suggest", false, suggested.Tool)
				if tool, err := box.All.Resolve(suggested.Tool); err == nil {
					for name := range suggested.Args { // those that are missing are asked for
						if known := tools.Names(tool.Params()); !slices.Contains(known, name) {
							report(rule.Decl, "suggest", false, fmt.Errorf("%s has no parameter %s; %s", tool.Alias, name, config.Suggest(name, known)))
						}
					}
				}
			}
		}
	}
}

func topOf(file *config.File) *config.File {
	if file.Parent == nil {
		return file
	}
	return topOf(file.Parent)
}
