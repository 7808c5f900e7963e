package load

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"toolchat/agent"
	"toolchat/agent/provider"
	"toolchat/config"
	"toolchat/tools"
)

func (s *Snapshot) loadAgents() {
	s.agents = map[string]*agent.Agent{}
	for _, decl := range s.Agents {
		if !tools.ValidName(decl.Name) {
			s.mistake("agent", decl.Decl, fmt.Errorf("use only letters, digits, _ and - in its name"))
		}
		a := &agent.Agent{Name: decl.Name, System: decl.System, MaxSteps: decl.MaxSteps, TokenBudget: decl.TokenBudget}
		if decl.Model != "" {
			a.Model = &lazyModel{catalog: s.Catalog, name: decl.Model}
		}
		s.agents[decl.Name] = a
	}
}

// Agent returns the declaration of the agent of that name.
func (s *Snapshot) Agent(name string) (*config.Agent, error) {
	if at := slices.IndexFunc(s.Agents, func(a *config.Agent) bool { return a.Name == name }); at >= 0 {
		return s.Agents[at], nil
	}
	return nil, fmt.Errorf("there is no agent %q; %s", name, config.Suggest(name, slices.Sorted(maps.Keys(s.agents))))
}

func (s *Snapshot) agentTool(decl *config.Tool) (tools.Tool, error) {
	if _, err := s.Agent(decl.Agent); err != nil {
		return nil, err
	}
	a, description := s.agents[decl.Agent], cmp.Or(decl.Description, "Ask the agent "+decl.Agent)
	if decl.Fresh {
		return a.FreshTool(decl.Name, description), nil
	}
	return a.Tool(decl.Name, description), nil
}

// A lazyModel is opened when it is first asked something.
type lazyModel struct {
	catalog *provider.Catalog
	name    string
	client  atomic.Pointer[provider.Client]
}

func (m *lazyModel) Name() string { return m.name }

func (m *lazyModel) Generate(ctx context.Context, request *provider.Request, watch func(provider.Delta)) (*provider.Reply, error) {
	client, err := m.catalog.Open(ctx, m.name)
	if err != nil {
		return nil, err
	}
	m.client.Store(client)
	return client.Generate(ctx, request, watch)
}

func (m *lazyModel) ContextWindow() int {
	if client := m.client.Load(); client != nil {
		return client.ContextWindow()
	}
	return 0
}
