package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// ErrNoModel is in the chain of an error that says no model is set and none was found.
var ErrNoModel = errors.New("no model found")

// A Catalog finds models among the presets and the user's own providers. Its
// zero value knows the presets. It is safe for concurrent use once its fields are set.
type Catalog struct {
	// Configs are the user's providers. Of several with one name, later fields win.
	Configs []Config
	// OnKey, if set, is told of each key that an APIKeyCommand prints, before it is used.
	OnKey func(key string)

	presets []preset // in place of the real ones

	mu        sync.Mutex
	endpoints map[string]*endpoint
	clients   map[string]*Client
}

// Open is [Catalog.Open] with the presets alone.
func Open(ctx context.Context, name string) (*Client, error) {
	return new(Catalog).Open(ctx, name)
}

// Open returns the client for "[PROVIDER/]MODEL", "PROVIDER/" or "", and finds
// what the name leaves out. It uses the network only for that.
func (c *Catalog) Open(ctx context.Context, name string) (*Client, error) {
	c.mu.Lock()
	client := c.clients[name]
	c.mu.Unlock()
	if client != nil {
		return client, nil
	}
	client, err := c.open(ctx, name)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clients == nil {
		c.clients = map[string]*Client{}
	}
	client = cmp.Or(c.clients[client.name], client)
	c.clients[name], c.clients[client.name] = client, client
	return client, nil
}

func (c *Catalog) open(ctx context.Context, name string) (*Client, error) {
	provider, model, prefixed := strings.Cut(name, "/")
	if prefixed && slices.Contains(c.names(), provider) {
		return c.openAt(ctx, provider, model)
	}
	var client *Client
	var err error
	if provider = c.choose(name); provider != "" {
		client, err = c.openAt(ctx, provider, name)
	} else {
		client, err = c.openLocal(ctx, name)
	}
	if err == nil && name != "" {
		client.name = name
	}
	return client, err
}

func (c *Catalog) openAt(ctx context.Context, provider, model string) (*Client, error) {
	e, err := c.endpoint(provider)
	if err != nil {
		return nil, err
	}
	if model = cmp.Or(model, e.Model); model != "" {
		return newClient(e, listing{id: model})
	}
	usual := presetNamed(c.known(), provider).Model
	models, err := e.list(ctx, listTimeout)
	switch {
	case len(models) > 0:
		return newClient(e, e.pick(ctx, models, usual))
	case usual != "": // a proxy need not list what it passes on
		return newClient(e, listing{id: usual})
	case err != nil:
		return nil, fmt.Errorf("can't find a model; name one with -m %s/MODEL: %w", provider, err)
	}
	return nil, fmt.Errorf("%w: %s lists no chat model; load one there, or name one with -m %s/MODEL", ErrNoModel, e.address(), provider)
}

// choose returns the provider for a model with no prefix, or "" if only a local server is left to try.
func (c *Catalog) choose(model string) string {
	var declared, keyed []string
	for _, name := range c.names() {
		p := presetNamed(c.known(), name)
		switch config, isDeclared := c.config(name); {
		case !c.usable(name):
		case isDeclared && (p.Name == "" || p.local() || config.BaseURL != ""):
			declared = append(declared, name)
		case p.family != "" && strings.HasPrefix(model, p.family) && !strings.Contains(model, ":") && len(declared) == 0 && environmentURL("openai") == "":
			return name
		case isDeclared:
			declared = append(declared, name)
		default:
			keyed = append(keyed, name)
		}
	}
	if slices.Contains(keyed, "openai") || slices.Contains(declared, "openai") && os.Getenv("OPENAI_API_KEY")+environmentURL("openai") != "" {
		return "openai"
	}
	// A provider of the user's that lacks its key comes last, and then says so.
	for _, config := range c.Configs {
		if presetNamed(c.known(), config.Name).Name == "" {
			keyed = append(keyed, config.Name)
		}
	}
	return cmp.Or(append(declared, keyed...)...)
}

// usable reports whether a provider has its key, or was pointed at a server that may need none.
func (c *Catalog) usable(name string) bool {
	p := presetNamed(c.known(), name)
	_, declared := c.config(name)
	if !declared && (p.local() || os.Getenv(p.APIKeyEnv)+environmentURL(name) == "") {
		return false
	}
	e, err := c.endpoint(name)
	return err != nil || e.checkKey() == nil // a mistake is to be reported, not passed over
}

// KeyVars returns the environment variables that hold providers' keys.
func (c *Catalog) KeyVars() []string {
	var names []string
	for _, config := range append(Presets(), c.Configs...) {
		if config.APIKeyEnv != "" && !slices.Contains(names, config.APIKeyEnv) {
			names = append(names, config.APIKeyEnv)
		}
	}
	return names
}

func (c *Catalog) known() []preset {
	if c.presets != nil {
		return c.presets
	}
	return presets
}

// names lists every provider, the user's first.
func (c *Catalog) names() (names []string) {
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, config := range c.Configs {
		add(config.Name)
	}
	for _, p := range c.known() {
		add(p.Name)
	}
	return names
}

func (c *Catalog) config(name string) (merged Config, declared bool) {
	merged.Name = name
	for _, config := range c.Configs {
		if config.Name != name {
			continue
		}
		if config.BaseURL != "" && config.BaseURL != merged.BaseURL {
			merged.APIKey, merged.APIKeyEnv, merged.APIKeyCommand, merged.Headers = "", "", "", nil // they were for another server
		}
		merged, declared = config.over(merged), true
	}
	return merged, declared
}

func (c *Catalog) endpoint(name string) (*endpoint, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.endpoints[name]; e != nil {
		return e, nil
	}
	config, _ := c.config(name)
	e, err := newEndpoint(c.known(), config, environmentURL(name))
	if err != nil {
		return nil, err
	}
	e.key.notify = c.OnKey
	if c.endpoints == nil {
		c.endpoints = map[string]*endpoint{}
	}
	c.endpoints[name] = e
	return e, nil
}
