package load

import (
	"errors"
	"os"
	"slices"

	"toolchat/agent/provider"
	"toolchat/config"
)

func (s *Snapshot) loadProviders() {
	s.Catalog = &provider.Catalog{OnKey: s.key}
	keys, err := readKeys()
	if err != nil {
		s.problems.Add(config.Pos{File: keysPath()}, err.Error(), "remove the file, and give the key again in the chat")
	}
	for _, stored := range keys.Providers {
		s.Catalog.Configs = append(s.Catalog.Configs, stored.Config())
		s.key(stored.Key)
	}
	if s.Model == "" && os.Getenv("OPENAI_BASE_URL") == "" {
		s.Model = keys.Model // what the user has set since comes first
	}
	for _, p := range s.Providers {
		known := func(c provider.Config) bool { return c.Name == p.Name }
		if p.BaseURL == "" && !p.Broken && !slices.ContainsFunc(slices.Concat(provider.Presets(), s.Catalog.Configs), known) {
			s.mistake("provider", p.Decl, errors.New(`it is no preset, so it needs base_url = "https://…/v1"`))
		}
		s.Catalog.Configs = append(s.Catalog.Configs, provider.Config{
			Name: p.Name, API: p.API, BaseURL: p.BaseURL, APIKeyEnv: p.APIKeyEnv, APIKeyCommand: p.APIKeyCommand, Dir: p.File.Dir(),
			Headers: p.Headers, Body: p.Body, ContextWindow: p.ContextWindow, Model: p.Model,
		})
	}
}
