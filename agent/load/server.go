package load

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/mcp"
)

func (s *Snapshot) loadServers() {
	for _, decl := range s.Servers {
		if (len(decl.Command) == 0) == (decl.URL == "") && !decl.Broken {
			s.mistake("server", decl.Decl, errors.New(`give either command = ["program", "argument"] or url = "https://…"`))
		}
		at := decl.At()
		s.servers = append(s.servers, mcp.Config{
			Name: decl.Name, Command: decl.Command, Env: decl.Env, URL: decl.URL, Headers: decl.Headers, Read: decl.Read,
			Base: decl.File.Dir(), Dir: cmp.Or(decl.File.Resolve(decl.Dir), s.options.Workspace),
			Timeout: decl.Timeout, MaxOutput: decl.MaxOutput, Source: tools.Source{File: at.File, Line: at.Line}, Version: decl.Digest(),
		})
	}
}

// ServersFor returns the granted servers that may have a tool which the patterns
// name, directly or through an agent. If byDefault, so do those that are on from the start.
func (s *Snapshot) ServersFor(patterns []string, byDefault bool) (servers []mcp.Config) {
	for _, t := range s.Tools {
		if a, err := s.Agent(t.Agent); t.Agent != "" && err == nil && (byDefault || len(patterns) > 0) {
			patterns = slices.Concat(patterns, a.Tools)
		}
	}
	for i, decl := range s.Servers {
		could := func(patterns ...string) bool { return s.couldName(patterns, decl.Name) }
		if granted, on := s.permits(decl.File, could); granted && (byDefault && on || could(patterns...)) {
			servers = append(servers, s.servers[i])
		}
	}
	return servers
}

// couldName reports whether a pattern may name one of a server's tools, which are not known yet.
func (s *Snapshot) couldName(patterns []string, server string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if _, module, ok := strings.Cut(pattern, "@"); ok {
			return anyGlob([]string{module}, server)
		}
		return !slices.ContainsFunc(s.Tools, func(t *config.Tool) bool { return t.Name == pattern })
	})
}
