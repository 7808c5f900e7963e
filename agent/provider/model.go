// Package provider talks to model servers. Messages go in, deltas come out, and
// the quirks of each wire stop here.
package provider

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"toolchat/tools"
)

// A Model answers requests. It is safe for concurrent use.
type Model interface {
	// Name is the model's name as the user would write it.
	Name() string
	// Generate returns a whole reply or an error, never part of one. It reports
	// progress to watch, on the calling goroutine.
	Generate(ctx context.Context, request *Request, watch func(Delta)) (*Reply, error)
}

// A Request is a conversation for the model to go on with.
type Request struct {
	System   string
	Messages []*tools.Message
	Tools    []tools.Declaration
	// Schema, if set, is a JSON Schema that the answer should meet. The caller checks that it does.
	Schema json.RawMessage
	// Cache, if set, is the same for every request of one conversation.
	Cache *Cache
}

// A Delta is progress. One field is set.
type Delta struct {
	Text      string
	Reasoning string
	Retry     *Retry // voids the deltas before it
	Warning   string
}

// A Retry is a failed attempt that will be made again.
type Retry struct {
	Reason string
	Wait   time.Duration
}

// A Reply is the model's whole answer to one request.
type Reply struct {
	// Message's calls are each there once, in order. Their ids may be empty or
	// shared, and their arguments may be broken.
	Message *tools.Message
	Usage   tools.Usage // estimated, if the server leaves it out
	Cut     bool        // it ended at the model's length limit
}

// ErrOverflow is in the chain of an error that says the conversation is too long for the model.
var ErrOverflow = errors.New("the conversation is too long for the model")
