package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// wires are the APIs that a provider may speak.
var wires = map[string]*wire{
	"chat":      &chatWire,
	"responses": &responsesWire,
	"anthropic": &anthropicWire,
}

// A wire is one API's way to write a request and read a reply.
type wire struct {
	path      string // below the base URL
	history   string // the field that holds the conversation
	limit     string // the field that caps a reply, if servers are known to hide that it was reached
	authorize func(header http.Header, key string)
	declare   func(tools.Declaration) json.RawMessage
	// fields returns the top of a request, without model, tools and history.
	fields func(*Request, dialect) object
	// system, if set, returns the system prompt as the history's first item.
	system    func(prompt string) json.RawMessage
	user      func(text string, images []tools.Image) json.RawMessage
	assistant func(step, dialect) []json.RawMessage
	decoder   func(*draft) decoder
}

// A decoder reads one reply into a draft.
type decoder interface {
	// event takes valid JSON: an event of a stream, or a whole reply.
	event(data gjson.Result) error
	// state returns what must go back with the message, if anything.
	state() json.RawMessage
}

func wireNamed(api string) (*wire, error) {
	if api == "openai" {
		api = "chat"
	}
	if w := wires[api]; w != nil {
		return w, nil
	}
	return nil, fmt.Errorf("unknown api %q; use one of %s", api, strings.Join(slices.Sorted(maps.Keys(wires)), ", "))
}

// Declare returns a tool as the named API is sent it: "openai" or "chat", "responses", "anthropic".
func Declare(api string, d tools.Declaration) (json.RawMessage, error) {
	w, err := wireNamed(api)
	if err != nil {
		return nil, err
	}
	return w.tool(d)
}

func (w *wire) tool(d tools.Declaration) (json.RawMessage, error) {
	if len(d.Schema) == 0 {
		d.Schema = json.RawMessage("{}")
	}
	if !isObject(string(d.Schema)) {
		return nil, fmt.Errorf("the schema of the tool %s is not a JSON object", d.Name)
	}
	d.Schema = json.RawMessage(completeSchema(gjson.ParseBytes(d.Schema), 0))
	return w.declare(d), nil
}

// completeSchema spells out the defaults that strict servers insist on. The
// meaning and the order of the keys stay as they are.
func completeSchema(schema gjson.Result, depth int) string {
	const deepest = 32
	if depth > deepest || schema.Type != gjson.JSON {
		return schema.Raw
	}
	complete := func(_ string, inner gjson.Result) string { return completeSchema(inner, depth+1) }
	if schema.IsArray() {
		return rewrite(schema, complete)
	}
	var added []string
	kind := schema.Get("type").Raw
	if depth == 0 && kind == "" {
		kind, added = `"object"`, append(added, `"type":"object"`)
	}
	if strings.Contains(kind, `"object"`) && !schema.Get("properties").Exists() {
		added = append(added, `"properties":{}`)
	}
	if strings.Contains(kind, `"array"`) && !schema.Get("items").Exists() {
		added = append(added, `"items":{}`)
	}
	return rewrite(schema, func(key string, value gjson.Result) string {
		switch key {
		case "properties", "patternProperties", "$defs", "definitions":
			if !value.IsObject() {
				return "{}"
			}
			return rewrite(value, complete)
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
			return complete(key, value)
		}
		return value.Raw
	}, added...)
}

// rewrite maps the values of an object or array, and adds members at its end.
func rewrite(parent gjson.Result, change func(key string, value gjson.Result) string, added ...string) string {
	var members []string
	for key, value := range parent.ForEach {
		member := change(key.Str, value)
		if parent.IsObject() {
			member = key.Raw + ":" + member
		}
		members = append(members, member)
	}
	inside := strings.Join(append(members, added...), ",")
	if parent.IsObject() {
		return "{" + inside + "}"
	}
	return "[" + inside + "]"
}

func isObject(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && json.Valid([]byte(text))
}

// An object is a JSON object whose values are encoded already.
type object map[string]json.RawMessage

// merge lays other over o. Objects are merged in turn, and null removes a field.
func (o object) merge(other object) {
	for key, value := range other {
		var below, above object
		switch {
		case string(value) == "null":
			delete(o, key)
		case json.Unmarshal(o[key], &below) == nil && below != nil && json.Unmarshal(value, &above) == nil:
			below.merge(above)
			o[key] = tools.JSON(below)
		default:
			o[key] = value
		}
	}
}

func bearer(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}
