package load

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/command"
	"toolchat/tools/template"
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

// Missing lists the programs, databases and variables that the files need and this machine lacks.
func (s *Snapshot) Missing() (missing config.Problems) {
	programs := func(d config.Decl, key string, names ...string) {
		for _, name := range names {
			if _, err := exec.LookPath(name); err != nil {
				missing.Add(d.At(key), fmt.Sprintf("the program %s was not found", name), "install it, or check its path and that it is executable")
			}
		}
	}
	line := func(d config.Decl, key, text string) { programs(d, key, command.Programs(text, d.File.Dir())...) }
	variables := func(d config.Decl, url string, tables ...map[string]string) {
		for _, table := range append(tables, map[string]string{"": url}) {
			for _, name := range template.EnvNames(strings.Join(slices.Sorted(maps.Values(table)), " ")) {
				if _, set := os.LookupEnv(name); !set {
					missing.Add(d.At(), fmt.Sprintf("the variable %s is not set", name), "")
				}
			}
		}
	}
	for _, d := range s.declared {
		t := d.decl
		if t == nil {
			continue
		}
		line(t.Decl, "command", t.Command)
		line(t.Decl, "on_save", t.OnSave)
		variables(t.Decl, t.URL, t.Env, t.Headers)
		for _, name := range template.EnvNames(string(tools.Args(t.Body).JSON())) {
			missing.Add(t.At("body"), fmt.Sprintf("${%s} is sent as it is written", name), "only url, headers and env read the environment")
		}
		if spec := d.tool.Spec(); t.Database != "" && spec.Effect == tools.Read {
			if _, err := os.Stat(t.File.Resolve(t.Database)); err != nil {
				missing.Add(t.At("database"), fmt.Sprintf("the database %s was not found", t.Database), "its path is relative to this file")
			}
		}
	}
	for _, hook := range s.Config.Hooks {
		line(hook.Decl, "command", hook.Command)
	}
	for _, server := range s.Servers {
		line(server.Decl, "command", command.Quote(server.Command...))
		variables(server.Decl, server.URL, server.Env, server.Headers)
	}
	return missing
}
