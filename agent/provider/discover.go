package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	probeTimeout = 700 * time.Millisecond
	listTimeout  = 10 * time.Second
)

var errNothingFound = fmt.Errorf("%w: set OPENAI_API_KEY, ANTHROPIC_API_KEY or another provider's key; set OPENAI_BASE_URL; "+
	"start Ollama, llama.cpp or LM Studio; or declare [providers.NAME] in tools.toml and pass -m NAME/MODEL", ErrNoModel)

// A survey is what one provider said when asked for its models.
type survey struct {
	provider string
	probe    bool // nobody said that the server is there
	endpoint *endpoint
	models   []listing
	err      error
}

// ask fills in the surveys, side by side.
func (c *Catalog) ask(ctx context.Context, surveys []survey) {
	var group sync.WaitGroup
	for i := range surveys {
		s := &surveys[i]
		group.Go(func() {
			timeout := listTimeout
			if s.probe {
				timeout = probeTimeout
			}
			if s.endpoint, s.err = c.endpoint(s.provider); s.err == nil {
				s.models, s.err = s.endpoint.list(ctx, timeout)
			}
		})
	}
	group.Wait()
}

// openLocal uses the first local server that has the model, or else the first that has any.
func (c *Catalog) openLocal(ctx context.Context, model string) (*Client, error) {
	var surveys []survey
	for _, p := range c.known() {
		if p.local() {
			surveys = append(surveys, survey{provider: p.Name, probe: true})
		}
	}
	c.ask(ctx, surveys)
	running := slices.DeleteFunc(surveys, func(s survey) bool { return s.err != nil })
	for _, s := range running {
		for _, m := range s.models {
			if m.id == model || m.id == model+":latest" {
				return newClient(s.endpoint, m)
			}
		}
	}
	for _, s := range running {
		if model != "" {
			return newClient(s.endpoint, listing{id: model})
		} else if len(s.models) > 0 {
			return newClient(s.endpoint, s.endpoint.pick(ctx, s.models, ""))
		}
	}
	if len(running) > 0 {
		return nil, fmt.Errorf("%w: %s is running but has no chat model; load one there (for Ollama: `ollama pull MODEL`), or set a provider's key, such as OPENAI_API_KEY",
			ErrNoModel, running[0].provider)
	}
	return nil, errNothingFound
}

// Models lists a provider's chat models as PROVIDER/MODEL. With "" it asks every
// provider that has a key, is declared, or is running locally. If only some fail,
// it returns the models of the others along with the error.
func (c *Catalog) Models(ctx context.Context, provider string) ([]string, error) {
	provider = strings.TrimSuffix(provider, "/")
	var surveys []survey
	for _, name := range c.names() {
		p := presetNamed(c.known(), name)
		if wanted := provider == name || provider == "" && (p.Name == "" || c.usable(name)); wanted || provider == "" && p.local() {
			surveys = append(surveys, survey{provider: name, probe: !wanted})
		}
	}
	if provider != "" && len(surveys) == 0 {
		return nil, fmt.Errorf("unknown provider %q; use one of %s", provider, strings.Join(c.names(), ", "))
	}
	c.ask(ctx, surveys)
	var names []string
	var errs []error
	for _, s := range surveys {
		for _, m := range s.models {
			names = append(names, s.provider+"/"+m.id)
		}
		if !s.probe {
			errs = append(errs, s.err)
		}
	}
	if len(names)+len(errs) == 0 {
		errs = append(errs, errNothingFound)
	}
	return names, cmp.Or(ctx.Err(), errors.Join(errs...))
}
