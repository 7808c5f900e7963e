package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// An identity tells a call that is sent again from one that is made twice.
type identity struct{ id, index, name, arguments string }

func (a identity) repeats(b identity) bool {
	switch {
	case a.name != b.name || a.arguments != b.arguments:
		return false
	case a.id != "" && b.id != "":
		return a.id == b.id
	}
	return a.index == b.index || a.index == "" || b.index == ""
}

// finish returns each call once, and stops at the first one over the limit.
// cut says that the model was stopped midway.
func (a *assembler) finish(cut bool) (calls []tools.Request) {
	var seen []identity
	for i, p := range a.parts {
		all := p.objects(cut)
		switch {
		case all != nil:
		case len(bytes.TrimSpace(p.arguments)) > 0:
			all = []string{string(p.arguments)}
		case p.name == "":
		case cut && i == len(a.parts)-1:
			all = []string{"{"} // they had not begun, which is not the same as having none
		default:
			all = []string{"{}"}
		}
		key, state := identity{p.id, p.index, p.name, ""}, []byte(p.state)
		for _, arguments := range all {
			if len(a.parts) > 1 || len(all) > 1 {
				key.arguments = canonical(arguments)
			}
			at := slices.IndexFunc(seen, key.repeats)
			if at < 0 {
				at, seen = len(calls), append(seen, key)
				calls = append(calls, tools.Request{ID: p.id, Name: strings.TrimSpace(p.name), Arguments: arguments})
			}
			if len(calls) > maxCalls {
				return calls
			}
			if len(state) > 0 {
				calls[at].State, state = state, nil
			}
			key.id, key.index = "", "" // they were the first object's
		}
	}
	return calls
}

// objects returns the arguments of the one or more calls in p, or nil if they are broken.
func (p *part) objects(cut bool) []string {
	all := splitObjects(string(p.arguments))
	if all == nil && p.restated && !cut {
		return splitObjects(string(p.arguments[p.latest:]))
	}
	return all
}

// splitObjects reads objects that are run together, or encoded once too often.
func splitObjects(text string) []string {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, `"`) && gjson.Valid(text) {
		text = cmp.Or(strings.TrimSpace(gjson.Parse(text).Str), "{}")
	}
	if text == "null" {
		return []string{"{}"}
	}
	var all []string
	for text != "" && len(all) <= 2*maxCalls {
		values := json.NewDecoder(strings.NewReader(text))
		var value json.RawMessage
		if text[0] != '{' || values.Decode(&value) != nil {
			return nil
		}
		rest := strings.TrimLeft(text[len(value):], ", \t\r\n")
		// Some servers open or close a call with an empty object.
		if string(value) != "{}" || rest == "" && all == nil {
			all = append(all, text[:len(value)])
		}
		text = rest
	}
	return all
}

// longNumber has more digits than a float keeps.
var longNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9.]{16}`) })

// canonical is the same for arguments that differ only in spacing, escapes, the order of keys, or as 1 and 1.0 do.
func canonical(arguments string) string {
	decoder := json.NewDecoder(strings.NewReader(arguments))
	if longNumber().MatchString(arguments) {
		decoder.UseNumber()
	}
	var value any
	if decoder.Decode(&value) != nil {
		return arguments
	}
	return string(tools.JSON(value))
}
