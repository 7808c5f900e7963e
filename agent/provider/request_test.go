package provider

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"toolchat/internal/expect"
	"toolchat/tools"
)

// Each file under testdata/requests is the whole body for one API.
func TestRequests(t *testing.T) {
	look := user("What is this?")
	look.Images = []tools.Image{{MediaType: "image/png", Data: []byte("png")}}
	failed := result("b", "No clock")
	failed.Failed = true
	request := &Request{System: "Be brief.", Tools: testTools, Messages: []*tools.Message{
		look,
		assistant("Looking.", tools.Request{ID: "a", Name: "echo", Arguments: `{"n":1}`}, tools.Request{ID: "b", Name: "now"}),
		result("a", "1"), failed,
		assistant("A dot."),
		user("Thanks"),
	}}
	for _, api := range apis {
		want, _ := streamFile(t, "testdata/requests/"+api+".json")
		expect.Equal(t, bodyOf(t, Config{API: api}, request), gjson.Get(want, "@ugly").Raw)
	}
}

func TestNothingIsSentUnasked(t *testing.T) {
	body := bodyOf(t, Config{}, &Request{Messages: []*tools.Message{user("hi")}, Tools: []tools.Declaration{}})
	expect.Equal(t, body, `{"model":"m","stream":true,"stream_options":{"include_usage":true},"messages":[{"role":"user","content":"hi"}]}`)
}

func TestBodyIsMerged(t *testing.T) {
	var extra object
	must(t, json.Unmarshal([]byte(`{"temperature":0,"stream_options":{"more":1},"tool_choice":"required","messages":[]}`), &extra))
	holds(t, bodyOf(t, Config{Body: extra}, ask()), `"temperature":0`, `{"include_usage":true,"more":1}`, `"tool_choice":"required"`, `"content":"hi"`, `!"messages":[]`)
	holds(t, bodyOf(t, Config{Body: extra}, &Request{Messages: ask().Messages}), "!tool_choice")
	holds(t, bodyOf(t, Config{Body: object{"stream": []byte("false")}}, ask()), `"stream":false`, "!stream_options")
	holds(t, bodyOf(t, Config{API: "responses", Body: object{"include": []byte("null")}}, ask()), "!include")

	_, err := New(Config{Name: "groq", APIKey: testKey, Body: object{"top_p": []byte("{")}}, "m")
	holds(t, fmt.Sprint(err), `"top_p"`, "not valid JSON")
}

func TestSchemaForTheAnswer(t *testing.T) {
	request := &Request{Messages: ask().Messages, Schema: json.RawMessage(`{"type":"object"}`)}
	for api, at := range map[string]string{"chat": "response_format.json_schema.schema", "responses": "text.format.schema", "anthropic": "output_config.format.schema"} {
		expect.Equal(t, gjson.Get(bodyOf(t, Config{API: api}, request), at).Raw, `{"type":"object"}`)
	}
	request.Tools = testTools
	holds(t, bodyOf(t, Config{}, request), "!response_format")
}

func TestToolSchemasAreCompleted(t *testing.T) {
	for schema, want := range map[string]string{
		``:                                      `{"type":"object","properties":{}}`,
		`{"type":"object","properties":null}`:   `{"type":"object","properties":{}}`,
		`{"properties":{"b":{},"a":true}}`:      `{"properties":{"b":{},"a":true},"type":"object"}`,
		`{"properties":{"a":{"type":"array"}}}`: `{"properties":{"a":{"type":"array","items":{}}},"type":"object"}`,
		`{"anyOf":[{"type":["array","null"]}],"default":{"type":"array"}}`: `{"anyOf":[{"type":["array","null"],"items":{}}],"default":{"type":"array"},"type":"object","properties":{}}`,
	} {
		declared, err := Declare("openai", tools.Declaration{Name: "t", Schema: json.RawMessage(schema)})
		must(t, err)
		expect.Equal(t, gjson.GetBytes(declared, "function.parameters").Raw, want)
	}
	_, err := Declare("chat", tools.Declaration{Name: "t", Schema: json.RawMessage("[]")})
	holds(t, fmt.Sprint(err), "tool t is not a JSON object")
	_, err = Declare("soap", tools.Declaration{})
	holds(t, fmt.Sprint(err), "anthropic, chat, responses")
}

func TestEachRequestBeginsLikeTheLast(t *testing.T) {
	for _, api := range apis {
		s := serve(t, greet)
		c, request, before := s.client(t, Config{API: api}), ask(), ""
		request.System, request.Cache = "Be brief.", new(Cache)
		for i := range 4 {
			generate(t, c, request)
			if !strings.HasPrefix(s.last().body, before) {
				t.Errorf("%s\ndoes not begin with\n%s", s.last().body, before)
			}
			before = strings.TrimSuffix(s.last().body, "]}")
			id := fmt.Sprint("call.", i)
			request.Messages = append(request.Messages, assistant("", tools.Request{ID: id, Name: "now"}), result(id, "noon"), assistant("Noon."), user("And now?"))
		}
	}
}

// Whatever a cancel, a crash or an undo leaves behind, the request is one that a
// strict server accepts, and the cache makes no difference to it.
func TestAnyHistoryIsSentValid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	id := func() string { return pick("", "a", "b", "functions.x:0", strings.Repeat("long", 20)) }
	text := func() string { return pick("", " \n", "words", "\xff\x00") }
	call := func() tools.Request {
		return tools.Request{ID: id(), Name: pick("", "now", "no such.tool"), Arguments: pick("", "{", "[]", `{"n":1}`)}
	}
	for _, api := range apis {
		d, cache, request := dialect{wire: wires[api], origin: "here"}, new(Cache), ask()
		for range 1000 {
			if random.IntN(6) == 0 {
				request.Messages = slices.Clone(request.Messages[:1+random.IntN(len(request.Messages))])
			}
			next := []*tools.Message{user(text()), result(id(), text()), assistant(text()), assistant(text(), call()), assistant(text(), call(), call())}
			request.Messages = append(request.Messages, next[random.IntN(len(next))])
			cached, err := cache.body(d, "m", request, nil)
			must(t, err)
			fresh, err := new(Cache).body(d, "m", request, nil)
			must(t, err)
			expect.Equal(t, string(cached), string(fresh))
			if problem := reject(gjson.GetBytes(fresh, d.wire.history)); problem != "" || !json.Valid(fresh) {
				t.Fatalf("%s: %s in %s", api, problem, fresh)
			}
		}
	}
}

// reject returns why a strict server would refuse a history in any of the APIs, or "".
func reject(history gjson.Result) string {
	var items []gjson.Result
	for _, m := range history.Array() {
		if content := m.Get("content"); content.IsArray() && content.Raw != "[]" {
			items = append(items, content.Array()...)
		} else if content.Type != gjson.Null || !m.Get("tool_calls").Exists() {
			items = append(items, m)
		}
		items = append(items, m.Get("tool_calls").Array()...)
	}
	var waiting []string
	for _, item := range items {
		first := func(paths string) string { return item.Get("[" + paths + "].0").String() }
		id, name := first("call_id,tool_call_id,tool_use_id,id"), first("name,function.name")
		switch at := slices.Index(waiting, id); {
		case slices.Contains([]string{"function", "function_call", "tool_use"}, item.Get("type").Str):
			if at >= 0 || len(id) > 40 || !tools.ValidName(id) || !tools.ValidName(name) || !isObject(first("arguments,function.arguments,input")) {
				return "a bad call"
			}
			waiting = append(waiting, id)
		case blank(strings.Trim(first("content,text,output"), "[]")):
			return "an empty message"
		case at >= 0:
			waiting = slices.Delete(waiting, at, at+1)
		case id != "" || len(waiting) > 0:
			return "calls and results do not match"
		}
	}
	if len(waiting) > 0 {
		return "a call with no result"
	}
	return ""
}
