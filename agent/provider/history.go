package provider

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"toolchat/tools"
)

// A step is an assistant's message with the results of its calls, made fit to
// send: every call is well formed and has one result, and all state is the server's own.
type step struct {
	text  string
	state json.RawMessage
	calls []exchange
}

type exchange struct {
	tools.Request
	result string
	failed bool
}

// encodeTurn encodes the first turn of messages: all that the user says before
// the next answer, or an answer with its results. It returns how many messages
// that took, and the role that spoke last.
func (d dialect) encodeTurn(messages []*tools.Message, before tools.Role) (items []json.RawMessage, taken int, last tools.Role) {
	if !speaks(messages[0]) {
		taken = runLength(messages, func(m *tools.Message) bool { return !speaks(m) })
		text, images := joinUser(messages[:taken])
		if text == "" && len(images) == 0 {
			return nil, taken, before
		}
		if len(images) > 0 && d.has(noImages) {
			text, images = "(An image was attached, which you cannot see.)\n"+text, nil
		}
		if before == tools.RoleTool && d.has(strictTurns) {
			items = d.wire.assistant(step{text: "Noted."}, d)
		}
		return append(items, d.wire.user(text, images)), taken, tools.RoleUser
	}
	if before == "" || before == tools.RoleAssistant {
		items = append(items, d.wire.user("Go on.", nil)) // many servers insist on taking turns
	}
	taken = 1 + runLength(messages[1:], func(m *tools.Message) bool { return m.Role == tools.RoleTool })
	last = tools.RoleAssistant
	if len(messages[0].Calls) > 0 {
		last = tools.RoleTool
	}
	return append(items, d.wire.assistant(d.step(messages[0], messages[1:taken]), d)...), taken, last
}

// speaks reports whether m is an assistant's message with something in it.
func speaks(m *tools.Message) bool {
	return m.Role == tools.RoleAssistant && (len(m.Calls) > 0 || !blank(m.Content))
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func runLength(messages []*tools.Message, holds func(*tools.Message) bool) int {
	n := 0
	for n < len(messages) && holds(messages[n]) {
		n++
	}
	return n
}

// joinUser makes one message of several. Empty answers and stray results drop out.
func joinUser(messages []*tools.Message) (text string, images []tools.Image) {
	var texts []string
	spoke := false
	for _, m := range messages {
		if m.Role != tools.RoleUser {
			continue
		}
		spoke, images = true, append(images, m.Images...)
		if !blank(m.Content) {
			texts = append(texts, m.Content)
		}
	}
	if spoke && len(texts)+len(images) == 0 {
		return "(empty)", nil
	}
	return strings.Join(texts, "\n\n"), images
}

func (d dialect) step(m *tools.Message, results []*tools.Message) step {
	own := m.Origin == d.origin
	s := step{state: d.unseal(m.State, own)}
	if !blank(m.Content) {
		s.text = m.Content
	}
	results = slices.Clone(results)
	for i, call := range m.Calls {
		e := exchange{Request: call, result: "The call did not finish.", failed: true}
		if at := slices.IndexFunc(results, func(r *tools.Message) bool { return r.CallID == call.ID }); at >= 0 {
			e.result, e.failed = results[at].Content, results[at].Failed
			results = slices.Delete(results, at, at+1)
		}
		if blank(e.result) {
			e.result = "(no output)"
		}
		if !isObject(e.Arguments) {
			e.Arguments = "{}"
		}
		e.ID, e.Name, e.State = d.fitID(call.ID, own), fitName(call.Name), d.unseal(call.State, own)
		if slices.ContainsFunc(s.calls, func(other exchange) bool { return other.ID == e.ID }) {
			e.ID = hashID(call.ID + "#" + strconv.Itoa(i))
		}
		s.calls = append(s.calls, e)
	}
	return s
}

// fitID returns an id that the server accepts, and always the same one.
func (d dialect) fitID(id string, own bool) string {
	const longest = 40
	fits := id != "" && (own || len(id) <= longest && fitName(id) == id)
	if d.has(shortIDs) {
		fits = len(id) == 9 && fitName(id) == id && !strings.ContainsAny(id, "_-")
	}
	if fits {
		return id
	}
	return hashID(id)
}

func hashID(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:9]
}

func fitName(name string) string {
	const longest = 64
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(name[:min(len(name), longest)], "unnamed")
}

// sealed is state with the server that it is for.
type sealed struct {
	Server string          `json:"server"`
	Data   json.RawMessage `json:"data"`
}

func (d dialect) seal(state json.RawMessage) json.RawMessage {
	if !json.Valid(state) {
		return nil
	}
	return tools.JSON(sealed{d.server, state})
}

func (d dialect) unseal(state json.RawMessage, own bool) json.RawMessage {
	var s sealed
	if len(state) == 0 || !own || d.has(noState) || json.Unmarshal(state, &s) != nil || s.Server != d.server {
		return nil
	}
	return s.Data
}

func dataURL(image tools.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
