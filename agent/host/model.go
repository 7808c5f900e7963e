package host

import (
	"cmp"
	"context"
	"os"
	"strings"

	"toolchat/agent/demo"
	"toolchat/agent/load"
	"toolchat/agent/provider"
)

// OpenModel returns the session's model, finding it if need be. The error holds
// [provider.ErrNoModel] if none is set and none was found.
func (h *Host) OpenModel(ctx context.Context) (provider.Model, error) {
	h.mu.Lock()
	model, snapshot, choices, isDemo := h.model, h.snapshot, h.choices, h.Demo
	h.mu.Unlock()
	if model != nil {
		return model, nil
	}
	if model = (demo.Model{}); !isDemo {
		name := choices.Model
		if a, err := snapshot.Agent(choices.TalkTo); err == nil {
			name = cmp.Or(name, a.Model)
		}
		var err error
		if model, err = snapshot.Catalog.Open(ctx, cmp.Or(name, strings.TrimSpace(os.Getenv("TOOLCHAT_MODEL")), snapshot.Model)); err != nil {
			return nil, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.snapshot == snapshot && h.choices.Model == choices.Model && h.choices.TalkTo == choices.TalkTo && h.Demo == isDemo {
		h.model = model
	}
	return model, nil
}

// SetModel goes on with another model, which [provider.Catalog.Open] has given for that name.
func (h *Host) SetModel(name string) {
	h.setDemo(false)
	choices := h.choices
	choices.Model, h.Model = name, name
	h.choose(choices)
}

// StartDemo goes on with the scripted stand-in.
func (h *Host) StartDemo() { h.setDemo(true) }

func (h *Host) setDemo(on bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.Demo, h.model = on, nil
}

// SetUp stores a provider, and goes on with one of its models, named PROVIDER/MODEL.
func (h *Host) SetUp(stored load.Stored, model string) error {
	if err := load.StoreKey(stored, model); err != nil {
		return err
	}
	snapshot, err := h.load(false)
	if err != nil {
		return err
	}
	if snapshot.Project.Trust != h.snapshot.Project.Trust {
		return &ChangedError{snapshot.Project.Path}
	}
	h.SetModel(model)
	return h.adopt(snapshot)
}
