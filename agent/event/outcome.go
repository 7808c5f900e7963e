package event

import "toolchat/tools"

// Status says how a turn ended.
type Status string

// The ways a turn ends. Only a finished one has an answer.
const (
	Finished  Status = "finished"
	Failed    Status = "failed"   // the provider, or the tool that the user ran
	Denied    Status = "denied"   // by a before_turn hook, or a budget that was already spent
	Deferred  Status = "deferred" // by a hook; calls are pending
	Capped    Status = "capped"   // by a budget, or the model's length limit
	Stopped   Status = "stopped"  // by a hook, or for repeating a failing call
	Cancelled Status = "cancelled"
)

// Outcome is how a turn ended. Exit codes, a sub-agent's failure and the chat's
// status line all derive from it.
type Outcome struct {
	Status Status      `json:"status"`
	Answer string      `json:"answer"`
	Reason string      `json:"reason,omitempty"` // why it did not finish, with the cure
	Usage  tools.Usage `json:"usage"`            // of this turn, sub-agents included
	// Unapproved says that a call at some depth needed approval, and nobody could be asked.
	Unapproved bool `json:"unapproved,omitempty"`
}
