package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"toolchat/agent/event"
	"toolchat/tools"
)

const serverWait = 10 * time.Second

// inUse applies the user's choices to what is on from the start. Only granted tools can come of it.
func (h *Host) inUse() tools.Set {
	if len(h.choices.Use) == 0 && h.choices.TalkTo == "" {
		return h.box.On
	}
	start := func(tool *tools.Entry) bool { return slices.Contains(h.box.On, tool) }
	if a, err := h.snapshot.Agent(h.choices.TalkTo); err == nil {
		start = func(tool *tools.Entry) bool { return tool.Matches(a.Tools...) }
	}
	return h.box.Granted.Filter(func(tool *tools.Entry) bool {
		for _, change := range slices.Backward(h.choices.Use) {
			if change != "" && tool.Matches(change[1:]) {
				return change[0] == '+'
			}
		}
		return start(tool)
	})
}

// flagChoices lays the flags over what a session had chosen.
func (h *Host) flagChoices(c event.Choices) event.Choices {
	c.Model, c.TalkTo, c.System = cmp.Or(h.Model, c.Model), cmp.Or(h.Agent, c.TalkTo), cmp.Or(h.System, c.System)
	switch {
	case h.NoTools || len(h.Use) > 0:
		c.Use = changed([]string{"-*"}, '+', h.Use)
	case h.Agent != "":
		c.Use = nil
	}
	return c
}

func changed(changes []string, sign byte, patterns []string) []string {
	for _, pattern := range patterns {
		overruled := func(change string) bool { return pattern == "*" || change == "+"+pattern || change == "-"+pattern }
		changes = append(slices.DeleteFunc(slices.Clone(changes), overruled), string(sign)+pattern)
	}
	return changes
}

// Switch turns granted tools on or off for the rest of the session.
func (h *Host) Switch(on bool, patterns ...string) error {
	if err := h.checkGranted(patterns); err != nil {
		return err
	}
	choices, sign := h.choices, byte('-')
	if on {
		sign = '+'
	}
	choices.Use = changed(choices.Use, sign, patterns)
	h.choose(choices)
	return nil
}

// choose makes choices the session's.
func (h *Host) choose(choices event.Choices) {
	h.mu.Lock()
	if choices.Model != h.choices.Model || choices.TalkTo != h.choices.TalkTo {
		h.model = nil
	}
	h.choices = choices
	h.mu.Unlock()
	last := h.Conversation.State().Choices
	if !slices.Equal(last.Use, choices.Use) || !slices.Equal(last.Flags, choices.Flags) ||
		last.Model != choices.Model || last.TalkTo != choices.TalkTo || last.System != choices.System {
		_ = h.Conversation.Record(&choices) // the next turn reports a log that cannot be written
	}
}

// checkGranted refuses, and logs, a pattern that names only tools which the session was not granted.
func (h *Host) checkGranted(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := h.box.Granted.Select(pattern); err == nil {
			continue
		} else if !slices.ContainsFunc(h.box.All, func(e *tools.Entry) bool { return e.Matches(pattern) && !slices.Contains(h.box.Granted, e) }) {
			return err
		}
		err := fmt.Errorf("%s is not granted to this session (role %s); a [[start]] rule in its tools file decides that", pattern, h.snapshot.Identity.Role)
		if refusal := (&event.ToolEnd{Tool: pattern, Refused: true, Output: tools.Fail(err).Text()}); !h.NoSave {
			event.Stamp(refusal)
			log := h.Store.Calls()
			_, _ = log.Append(refusal), log.Close() // the user is told either way
		}
		return err
	}
	return nil
}

// checkFlags reports a flag that names what is not there. Until servers are up, what may be theirs passes.
func (h *Host) checkFlags(serversUp bool) error {
	if h.Agent != "" {
		if _, err := h.snapshot.Agent(h.Agent); err != nil {
			return fmt.Errorf("--agent: %w", err)
		}
	}
	known := func(patterns []string) []string {
		return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return !serversUp && h.snapshot.ServerMayHave(pattern) })
	}
	if err := h.checkGranted(known(h.Use)); err != nil {
		return fmt.Errorf("--use: %w", err)
	}
	for _, pattern := range h.Allow {
		if !h.snapshot.ServerMayHave(pattern) { // its server need not be in use
			if _, err := h.box.All.Select(pattern); err != nil {
				return fmt.Errorf("--allow: %w", err)
			}
		}
	}
	return nil
}

// Connect starts the servers whose tools may be in use, or only those that may
// have one of the named tools. It waits for each once, for up to 10 s, and
// returns a warning for each that failed or is late.
func (h *Host) Connect(ctx context.Context, only ...string) (warnings []error, err error) {
	patterns, byDefault := only, false
	if only == nil {
		a, err := h.snapshot.Agent(h.choices.TalkTo)
		if byDefault = err != nil; err == nil {
			patterns = a.Tools
		}
		for _, change := range h.choices.Use {
			if change == "-*" {
				patterns, byDefault = nil, false
			} else if change != "" && change[0] == '+' {
				patterns = append(slices.Clip(patterns), change[1:])
			}
		}
	}
	servers := h.snapshot.ServersFor(patterns, byDefault)
	if h.Mode != Chat {
		h.pool.Sync(servers)
	}
	var names []string
	for _, server := range servers {
		if key := server.Name + "\x00" + server.Version; !h.waited[key] {
			h.waited[key], names = true, append(names, server.Name)
		}
	}
	if len(names) > 0 {
		ctx, cancel := context.WithTimeout(ctx, serverWait)
		defer cancel()
		warnings = h.pool.Wait(ctx, names...)
	}
	if err := h.Refresh(); err != nil || len(names) == 0 || len(warnings) > 0 || only != nil || h.Mode == Chat {
		return warnings, err
	}
	return nil, h.checkFlags(true)
}
