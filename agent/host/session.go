package host

import (
	"errors"
	"fmt"

	"toolchat/agent/event"
	"toolchat/agent/session"
	"toolchat/tools"
)

func (h *Host) header() session.Header { return session.Header{Folder: h.Workspace, Mode: h.Mode} }

func (h *Host) openFirstSession() error {
	if h.Mode != Chat && h.Mode != Pipe {
		var log *session.Log
		if !h.NoSave {
			log = h.Store.Calls()
		}
		h.enter(log, nil)
		return nil
	}
	id := h.Session
	if h.Continue && id == "" {
		var err error
		if id, err = h.Store.Last(h.Workspace, h.Mode); err != nil && !errors.Is(err, session.ErrNone) {
			return err
		}
	}
	if id == "" {
		h.NewSession()
		return nil
	}
	return h.Resume(id)
}

// NewSession starts an empty conversation.
func (h *Host) NewSession() {
	var log *session.Log
	if !h.NoSave {
		log = h.Store.Create(h.header())
	}
	h.enter(log, nil)
}

// Resume goes on with the session of that id or name, or starts one under that name.
func (h *Host) Resume(id string) error {
	if h.log != nil && h.log.ID() == id {
		return nil
	}
	if h.NoSave {
		found, past, err := h.Store.Read(id)
		if err == nil && found.ID != id {
			err = fmt.Errorf("%w %q", session.ErrNone, id)
		} else if err == nil {
			h.enter(nil, past)
		}
		return err
	}
	log, past, err := h.Store.Open(id, h.header())
	if err == nil {
		h.enter(log, past)
	}
	return err
}

// Fork goes on in a copy of the session, and leaves the original as it stands.
func (h *Host) Fork() error {
	if h.NoSave {
		return errors.New("nothing is saved under --no-save, so there is nothing to fork")
	}
	choices, past := h.choices, h.Conversation.Events()
	log, err := h.Store.Fork(h.header(), past)
	if err == nil {
		h.enter(log, past)
		h.choose(choices)
	}
	return err
}

// Saved is the id of the session, or "" while nothing of it is on disk.
func (h *Host) Saved() string {
	if h.log == nil || !h.log.Saved() {
		return ""
	}
	return h.log.ID()
}

func (h *Host) enter(log *session.Log, past []event.Event) {
	if h.log != nil {
		_ = h.log.Close() // each event was written, or reported, as it came
	}
	if h.log = log; log == nil {
		h.Conversation.Open(nil, past) // a nil pointer would not be a nil interface
	} else {
		h.Conversation.Open(log, past)
	}
	choices := h.flagChoices(h.Conversation.State().Choices)
	if _, err := h.snapshot.Agent(choices.TalkTo); err != nil && choices.TalkTo != "" {
		choices.TalkTo, choices.Use = "", []string{"-*"} // it is gone, and must not give way to more tools than it had
	}
	h.choose(choices)
}

// Unanswered reports whether the conversation stops short of an answer, so that a turn can go on with no prompt.
func (h *Host) Unanswered() bool {
	state := h.Conversation.State()
	if state.Pending > 0 || len(state.Messages) == 0 {
		return state.Pending > 0
	}
	last := state.Messages[len(state.Messages)-1]
	return last.Role != tools.RoleAssistant && !last.Note
}

// Find returns the tool that a user means by name, whether it is in use or not.
func (v View) Find(name string) (*tools.Entry, error) {
	if tool, err := v.InUse.Resolve(name); err == nil {
		return tool, nil
	}
	return v.Box.All.Resolve(name)
}
