// Package host puts the parts together for one run of toolchat: the tools
// files, the servers, the model and the session. The chat, pipe mode and the
// other commands all drive a [Host].
package host

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"toolchat/agent"
	"toolchat/agent/event"
	"toolchat/agent/load"
	"toolchat/agent/provider"
	"toolchat/agent/session"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/mcp"
)

// The modes that toolchat runs in.
const (
	Chat = "chat"
	Pipe = "pipe"
	Call = "call"
	MCP  = "mcp"
)

// Options are the program's choices and the user's flags.
type Options struct {
	Version   string
	Starter   string       // the text of the first layer
	Go        []tools.Tool // the program's own
	ToolsFile string
	Scratch   string // see [load.Options]
	Mode      string
	Attended  bool          // someone answers approvals
	Pace      time.Duration // see [agent.Conversation]
	Demo      bool

	Model, Agent, System string
	Use, Allow, With     []string
	NoTools, Yes         bool
	MaxSteps             int
	TokenBudget          int
	Schema               *tools.Schema

	Continue bool
	Session  string
	NoSave   bool

	// OnServerLog and OnServerChange hear from MCP servers, on any goroutine.
	OnServerLog    func(server, line string)
	OnServerChange func()
}

// A Host has one turn at a time. During one, only [Host.View] and the
// conversation's own readers may be called.
type Host struct {
	Options
	Workspace    string
	Conversation *agent.Conversation
	Store        session.Store

	log    *session.Log
	pool   mcp.Pool
	waited map[string]bool // by server and version

	mu         sync.Mutex
	snapshot   *load.Snapshot
	box        *load.Toolbox
	generation int // of the pool, when box was made
	choices    event.Choices
	model      provider.Model // nil until first needed
	secrets    []string
}

// Open loads the files and the session. It waits for no server and no model.
func Open(options Options) (*Host, error) {
	workspace, err := Workspace()
	if err != nil {
		return nil, err
	}
	h := &Host{Options: options, Workspace: workspace, Store: session.Store{Dir: config.DataDir()}, waited: map[string]bool{}}
	h.Conversation = h.newConversation()
	snapshot, err := h.load(false)
	if err != nil {
		return nil, err
	}
	if snapshot.Project.Trust == config.Changed && h.Mode != Chat {
		return nil, &ChangedError{snapshot.Project.Path}
	}
	h.pool.Environ, h.pool.Version, h.pool.Stderr, h.pool.Changed = snapshot.Environ, h.Version, h.OnServerLog, h.OnServerChange
	if err = h.adopt(snapshot); err == nil {
		err = h.checkFlags(false)
	}
	if trust := snapshot.Project.Trust; err != nil && (trust == config.Untrusted || trust == config.Changed) {
		err = fmt.Errorf("%w\n./%s was skipped, as it is not trusted; review it with: toolchat trust", err, config.FileName)
	} else if err == nil {
		err = h.openFirstSession()
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Close ends the servers and frees the session.
func (h *Host) Close() {
	h.pool.Close()
	if h.log != nil {
		_ = h.log.Close() // each event was written, or reported, as it came
	}
}

// Workspace is the folder that toolchat was started in.
func Workspace() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("the current folder cannot be used: %w", err)
	}
	return filepath.EvalSymlinks(dir)
}

func (h *Host) newConversation() *agent.Conversation {
	return &agent.Conversation{
		Attended: h.Attended,
		Live:     h.Mode == Chat,
		Pace:     h.Pace,
		Yes:      func(*tools.Entry) bool { return h.Yes },
		Allow:    func(tool *tools.Entry) bool { return tool.Matches(h.Allow...) },
	}
}

// A View is how things stand, for showing. None of it changes afterwards.
type View struct {
	*load.Snapshot
	Box   *load.Toolbox
	InUse tools.Set
	Agent string         // the declared agent that is being talked to
	Model provider.Model // nil until it has been opened
}

// View may be called at any time.
func (h *Host) View() View {
	h.mu.Lock()
	defer h.mu.Unlock()
	return View{h.snapshot, h.box, h.inUse(), h.choices.TalkTo, h.model}
}
