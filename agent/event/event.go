// Package event holds what a turn reports as it goes. The chat, pipe mode and
// the session log all read the same events.
package event

import (
	"time"

	"toolchat/tools"
)

// An Event is a pointer to one of this package's structs.
type Event interface {
	Header() *Head
}

// Head is the part that all events have.
type Head struct {
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// Agent is empty for the top-level model. For a sub-agent it is the path of
	// agents that leads to it, such as "researcher/checker".
	Agent string `json:"agent"`
	// Parent is the id of the call that a sub-agent is answering.
	Parent string `json:"parent,omitempty"`
	// Thread names a sub-agent's conversation: its Agent, unless a fresh one is on the path.
	Thread string `json:"thread,omitempty"`
}

// Header returns the common part.
func (h *Head) Header() *Head { return h }

// Text is a piece of what the model is saying. The whole follows as a [Message].
type Text struct {
	Head
	Text string `json:"text"`
}

// Reasoning is a piece of the model's reasoning, which is never the answer.
type Reasoning struct {
	Head
	Text string `json:"text"`
}

// Retry says that a request failed and is sent again after WaitMS. Any [Text]
// and [Reasoning] since the last [Message] is void.
type Retry struct {
	Head
	Reason string `json:"reason"`
	WaitMS int64  `json:"wait_ms"`
}

// Notice is a warning for the user.
type Notice struct {
	Head
	Text string `json:"text"`
}

// Message adds what the user or the model said to the conversation.
type Message struct {
	Head
	Message *tools.Message `json:"message"`
	// For the model's messages: who answered, and what the request cost.
	Model string      `json:"model,omitempty"`
	Usage tools.Usage `json:"usage,omitzero"`
}

// ToolStart says that a call has reached the gate. It may yet be refused. A
// deferred call starts again, with the same id, when it is resumed.
type ToolStart struct {
	Head
	ID      string        `json:"id"` // unique in the session
	Tool    string        `json:"tool"`
	Args    tools.Args    `json:"args"`             // as the model gave them, repaired
	Broken  string        `json:"broken,omitempty"` // the start of arguments that could not be read
	Effect  tools.Effect  `json:"effect,omitempty"`
	Preview tools.Preview `json:"preview,omitzero"`
	Source  tools.Source  `json:"source,omitzero"`
}

// Approval asks the user about a call. The turn waits until Reply is called, once,
// or until it is cancelled, when the call's [ToolEnd] follows.
type Approval struct {
	Head
	Question tools.Question     `json:"-"`
	Reply    func(tools.Answer) `json:"-"`
}

// Terminal asks for the terminal on behalf of a tool. The reader steps aside,
// calls Use, which returns when the tool is done, and takes the terminal back.
type Terminal struct {
	Head
	Use func() `json:"-"`
}

// ToolRun says that a call passed the gate and is running.
type ToolRun struct {
	Head
	ID      string `json:"id"`
	Allowed string `json:"allowed"` // why, such as "you approved it"
	Stop    func() `json:"-"`       // ends this call alone; nil in a replay
}

// Past is the event without Stop, which would keep the whole turn in memory.
func (e ToolRun) Past() *ToolRun {
	e.Stop = nil
	return &e
}

// ToolOutput is live output of a running call. Of a flood, parts are left out.
type ToolOutput struct {
	Head
	ID   string `json:"id"`
	Text string `json:"text"`
}

// ToolEnd is a call's one result.
type ToolEnd struct {
	Head
	ID         string  `json:"id"`
	Tool       string  `json:"tool"`
	OK         bool    `json:"ok"`
	Output     string  `json:"output"` // exactly what the model is given
	DurationMS float64 `json:"duration_ms"`
	Refused    bool    `json:"refused,omitempty"` // it never ran
	// Needs is the flag that would have allowed a call that nobody could be asked about.
	Needs string `json:"needs,omitempty"`
}

// Compact replaces the first Drop messages of a conversation with a summary.
type Compact struct {
	Head
	Summary string `json:"summary"`
	Drop    int    `json:"drop"`
	// KeepPrompt says that the user's last message stays, even if it is among them.
	KeepPrompt bool `json:"keep_prompt,omitempty"`
	// Clip, if set, is the most bytes that each result which stays may keep. Drop may then be 0.
	Clip int `json:"clip,omitempty"`
}

// Spend counts a request whose reply is no message, such as one for a summary.
type Spend struct {
	Head
	Model string      `json:"model"`
	Usage tools.Usage `json:"usage"`
}

// Undo takes a conversation, and those of its sub-agents, back to before its last prompt.
type Undo struct{ Head }

// Choices is what the user chose for a session, from now on.
type Choices struct {
	Head
	// Use lists changes to the tools in use, oldest first: "+pattern" or "-pattern".
	Use    []string `json:"use,omitempty"`
	Model  string   `json:"model,omitempty"`
	TalkTo string   `json:"talk_to,omitempty"` // a declared agent
	System string   `json:"system,omitempty"`
	// Flags are the last turn's --tools and --with. They are not applied again, only asked for.
	Flags []string `json:"flags,omitempty"`
}

// AgentDone is the last event of a sub-agent's turn.
type AgentDone struct {
	Head
	Outcome
}

// Done is the last event of a top-level turn.
type Done struct {
	Head
	Outcome
	Session string `json:"session"`
}
