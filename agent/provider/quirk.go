package provider

import (
	"net/http"
	"strings"

	"toolchat/tools"
)

// A quirk is a way in which a server departs from its API. Presets know some,
// and a client learns others from what its server rejects.
type quirk uint32

const (
	noStreamOptions quirk = 1 << iota
	noSchema              // no structured output
	noState               // takes no reasoning state back
	staleState            // takes none of the state so far, which was bound to another prompt or key
	noEncryption          // has no encrypted reasoning to give
	noCacheControl
	shortReplies    // allows only a small max_tokens
	shortIDs        // call ids are nine letters or digits
	strictTurns     // a user's message may not follow a tool's
	needsReasoning  // every assistant message has reasoning_content
	needsSignatures // every round of calls has a thought signature
	noImages        // is never learned, so that a new image is not dropped unseen
)

// A dialect is all that a conversation's encoding depends on.
type dialect struct {
	wire   *wire
	origin string // for Message.Origin
	server string // API and host: one provider's name may stand for several in turn
	quirks quirk
	stale  *tools.Message // the last message whose state is left out
}

func (d dialect) has(q quirk) bool { return d.quirks&q != 0 }

// with returns the dialect that allows for q in a conversation.
func (d dialect) with(q quirk, messages []*tools.Message) dialect {
	if q != staleState {
		d.quirks |= q
	} else if len(messages) > 0 {
		d.stale = messages[len(messages)-1]
	}
	return d
}

// remedies returns the quirks that might explain a rejection, likeliest first.
func (f *fault) remedies(r *Request) []quirk {
	rejected := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	says := func(words ...string) bool { return containsAny(f.body, words...) }
	if rejected && says("max_tokens") && says("is too large") { // vLLM words this as an overflow
		return []quirk{shortReplies}
	}
	if f.refusesImages() && !promptHasImages(r) {
		return []quirk{noImages}
	}
	if f.overflow || f.quota || !rejected && f.status < http.StatusInternalServerError {
		return nil
	}
	var found []quirk
	add := func(q quirk, when bool) {
		if when {
			found = append(found, q)
		}
	}
	missing := says("missing", "must be passed", "required")
	add(noStreamOptions, says("stream_options", "include_usage"))
	add(noCacheControl, says("cache_control"))
	add(shortReplies, says("max_tokens"))
	add(shortIDs, says("length of 9", "length 9", "9 char", "nine "))
	add(strictTurns, says("after role 'tool'", "must alternate"))
	add(needsReasoning, says("reasoning_content") && missing)
	add(needsSignatures, says("thought_signature", "thought signature") && missing)
	add(noEncryption, says("encrypted") && says("not supported", "unsupported", "include"))
	add(staleState, says("signature", "encrypted", "`thinking`", "type 'reasoning'"))
	add(noState, says("reasoning_content", "reasoning_details", "thinking_blocks", "extra_content"))
	// Servers reject a schema in too many ways to list.
	add(noSchema, rejected || says("response_format", "json_schema", "grammar"))
	return found
}

func (f *fault) refusesImages() bool {
	return containsAny(f.body, "image", "vision", "multimodal") && containsAny(f.body, "support")
}

// promptHasImages reports whether the last thing that the user wrote has any.
func promptHasImages(r *Request) bool {
	at := tools.LastPrompt(r.Messages)
	return at >= 0 && len(r.Messages[at].Images) > 0
}

// modelQuirks returns what a model's chat template demands wherever it is served.
func modelQuirks(model string) quirk {
	if containsAny(strings.ToLower(model), "mistral", "mixtral", "ministral", "magistral", "codestral", "devstral", "pixtral") {
		return shortIDs | strictTurns
	}
	return 0
}
