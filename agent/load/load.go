// Package load turns tools files into tools, hooks, agents and grants. It is
// the only place that knows every kind of tool.
package load

import (
	"errors"

	"toolchat/agent"
	"toolchat/agent/provider"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/forms"
	"toolchat/tools/mcp"
)

// Options say what to load.
type Options struct {
	config.Options
	// Go are the program's own tools. A file can map to one through builtin;
	// those that none maps to are in use under their own names.
	Go []tools.Tool
	// OnSecret is told of each value that must be masked, before it is used.
	OnSecret func(value string)
	// Scratch, if set, is a folder whose database takes the place of every form's.
	Scratch string
}

// A Snapshot is the files as they stood at one moment. Loading runs nothing.
type Snapshot struct {
	*config.Config
	Identity Identity
	Catalog  *provider.Catalog
	Hooks    tools.Hooks
	Forms    map[string]*forms.Form
	Environ  []string // for child processes: without provider keys
	// Warnings are doubts that do not stop the files from working.
	Warnings config.Problems

	options  Options
	declared []declared
	agents   map[string]*agent.Agent
	servers  []mcp.Config
	rules    map[*config.File]*grant
	problems config.Problems
}

type declared struct {
	tool tools.Tool
	decl *config.Tool // nil for the program's own
}

// Load reads the files and builds what they declare. The error is
// [config.Problems], with every mistake; the snapshot is then only for looking at.
func Load(options Options) (*Snapshot, error) {
	go account()
	c, err := config.Load(options.Options)
	s := &Snapshot{Config: c, options: options, Identity: identify(c.AdminGroups, options.Workspace)}
	s.problems, _ = errors.AsType[config.Problems](err)
	s.loadProviders()
	s.loadSecrets()
	s.loadForms()
	s.loadAgents()
	s.loadServers()
	s.loadTools()
	s.loadHooks()
	s.loadRules()
	s.checkNames()
	return s, s.problems.Err()
}

// mistake reports err at a key of a table, such as "tool weather".
func (s *Snapshot) mistake(noun string, d config.Decl, err error, keys ...string) {
	cause := err.Error()
	if d.Name != "" {
		cause = noun + " " + d.Name + ": " + cause
	}
	s.problems.Add(d.At(keys...), cause, "")
}
