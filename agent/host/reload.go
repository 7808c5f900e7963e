package host

import (
	"slices"

	"toolchat/agent/load"
	"toolchat/config"
	"toolchat/tools"
)

// A ChangedError says that a project's file was trusted once, and has changed since.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string {
	return e.Path + " or a file that it includes has changed since you trusted it; review it with: toolchat trust"
}

// Inspect reads the files as if the project's were trusted. That is for showing
// and checking them: nothing in the snapshot may be run. With mistakes in the
// files it returns both the snapshot and [config.Problems].
func Inspect(options Options) (*load.Snapshot, error) {
	workspace, err := Workspace()
	if err != nil {
		return nil, err
	}
	h := &Host{Options: options, Workspace: workspace}
	h.Conversation = h.newConversation()
	return h.load(true)
}

func (h *Host) load(inspect bool) (*load.Snapshot, error) {
	return load.Load(load.Options{
		Options: config.Options{Starter: h.Starter, Workspace: h.Workspace, File: h.ToolsFile, Inspect: inspect},
		Go:      h.Go, Scratch: h.Scratch, OnSecret: h.addSecret,
	})
}

func (h *Host) addSecret(value string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.secrets, value) {
		h.secrets = append(h.secrets, value)
		h.Conversation.Secrets.Add(value)
	}
}

// Reload picks up what has changed in the files and on the servers, and reports
// whether the files did. After an error, the last good tools stay.
func (h *Host) Reload() (changed bool, err error) {
	next, err := h.load(false)
	switch last := h.snapshot; {
	case next.Project.Trust == config.Changed && last.Project.Trust == config.Trusted:
		return false, &ChangedError{next.Project.Path} // going on without it would drop its hooks
	case err != nil:
		return false, err
	case next.Digest == last.Digest && next.Project.Trust == last.Project.Trust && next.Model == last.Model:
		return false, h.Refresh()
	}
	return true, h.adopt(next)
}

// Refresh picks up the tools of servers that have come up, or have changed their lists.
func (h *Host) Refresh() error {
	if h.generation == h.pool.Generation() {
		return nil
	}
	return h.adopt(h.snapshot)
}

func (h *Host) adopt(snapshot *load.Snapshot) error {
	if h.Mode == Chat { // there, any granted tool may be switched on
		h.pool.Sync(snapshot.ServersFor([]string{"*"}, true))
	}
	generation := h.pool.Generation()
	box, err := snapshot.Toolbox(h.pool.Tools(), h.With)
	if err != nil {
		return err
	}
	h.Conversation.Scope = tools.Scope{
		Workspace: h.Workspace, Mode: h.Mode, User: snapshot.Identity.User, Role: snapshot.Identity.Role, Environ: snapshot.Environ,
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if snapshot != h.snapshot {
		h.model = nil
	}
	h.snapshot, h.box, h.generation = snapshot, box, generation
	return nil
}
