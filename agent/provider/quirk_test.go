package provider

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

// thoughtful are replies with a call and reasoning state, which holds "STATE".
var thoughtful = map[string]struct{ api, reply, back string }{
	"gemini": {"chat", chunk(`{"tool_calls":[{"id":"a","function":{"name":"now"},"extra_content":{"google":{"thought_signature":"STATE"}}}]}`) + finish,
		`"extra_content":{"google":{"thought_signature":"STATE"}}`},
	"openrouter": {"chat", chunk(`{"reasoning":"ST","reasoning_details":[{"type":"reasoning.text","index":0,"text":"ST"}]}`) +
		chunk(`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"ATE","signature":"s"}]}`) + callNow,
		`"reasoning_details":[{"index":0,"signature":"s","text":"STATE","type":"reasoning.text"}]`},
	"deepseek": {"chat", chunk(`{"reasoning_content":"ST"}`) + chunk(`{"reasoning_content":"ATE"}`) + callNow, `"reasoning_content":"STATE"`},
	"litellm": {"chat", chunk(`{"thinking_blocks":[{"type":"thinking","thinking":"Hm"}]}`) + chunk(`{"thinking_blocks":[{"type":"thinking","thinking":"","signature":"STATE"}]}`) + callNow,
		`"thinking_blocks":[{"signature":"STATE","thinking":"Hm","type":"thinking"}]`},
	"groq": {"chat", chunk(`{"reasoning":"STATE"}`) + callNow, "!STATE"},
	"anthropic": {"anthropic", `data: {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}
data: {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}}
data: {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"STATE"}}
data: {"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"x"}}
data: {"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"a","name":"now","input":{}}}
data: {"type":"message_stop"}`,
		`[{"signature":"STATE","thinking":"Hm","type":"thinking"},{"data":"x","type":"redacted_thinking"},{"type":"tool_use"`},
	"openai": {"responses", `{"output":[{"type":"reasoning","id":"r","encrypted_content":"STATE"},{"type":"function_call","call_id":"a","name":"now"}]}`,
		`{"encrypted_content":"STATE","id":"r","summary":[],"type":"reasoning"},{"type":"function_call"`},
}

var callNow = chunk(`{"tool_calls":[{"id":"a","function":{"name":"now"}}]}`) + finish

func TestStateGoesBackOnlyToItsOwnServer(t *testing.T) {
	for name, test := range thoughtful {
		t.Run(name, func(t *testing.T) {
			s := serve(t, respond(200, test.reply), greet)
			c := s.client(t, Config{Name: "one", API: test.api})
			var resumed tools.Message // as from a session's log
			must(t, json.Unmarshal(tools.JSON(generate(t, c, ask()).Message), &resumed))
			expect.Equal(t, resumed.Content, "")
			request := ask(&resumed, result("a", "noon"))
			request.Cache = new(Cache)
			generate(t, c, request)
			holds(t, s.last().body, test.back)

			for _, api := range apis {
				holds(t, bodyOf(t, Config{Name: "two", API: api}, request), "!STATE", "noon")
			}
			renamed := Config{Name: "one", API: test.api, BaseURL: strings.Replace(s.URL, "127.0.0.1", "localhost", 1)}
			generate(t, s.client(t, renamed), request)
			holds(t, s.last().body, "!STATE")

			generate(t, c, request)
			holds(t, s.last().body, test.back)
		})
	}
}

// picky rejects each request that has part, or that lacks it if it begins with "!".
func picky(part, words string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bare, lacks := strings.CutPrefix(part, "!"); strings.Contains(string(body), bare) != lacks {
			respond(400, `{"error":{"message":"`+words+`"}}`)(w, r)
		} else {
			greet(w, r)
		}
	}
}

func TestQuirksAreLearnedOnce(t *testing.T) {
	for _, test := range []struct{ api, part, words string }{
		{"chat", "stream_options", "Unrecognized request argument: stream_options"},
		{"chat", "call_1", "Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9."},
		{"chat", `},{"role":"tool","content":"noon","tool_call_id":"call_1"},{"role":"user"`, "Unexpected role 'user' after role 'tool'"},
		{"chat", "!reasoning_content", "reasoning_content is missing in assistant tool call message"},
		{"chat", "!thought_signature", "Function call is missing a thought_signature"},
		{"chat", "response_format", "Bad request"},
		{"responses", "encrypted_content", "Encrypted content is not supported with this model"},
		{"anthropic", "cache_control", "cache_control: Extra inputs are not permitted"},
		{"anthropic", "32000", "max_tokens: 32000 > 8192, which is the maximum"},
		{"anthropic", "32000", "'max_tokens' is too large: 32000. This model's maximum context length is 8192 tokens"},
		{"anthropic", "output_config", "Schema is too complex"},
	} {
		t.Run(test.words, func(t *testing.T) {
			s := serve(t, picky(test.part, test.words))
			c := s.client(t, Config{API: test.api})
			request := ask(assistant("", tools.Request{ID: "call_1", Name: "now"}), result("call_1", "noon"), user("Stop"))
			request.Tools, request.Schema = nil, json.RawMessage("{}")
			generate(t, c, request)
			generate(t, c, request)
			expect.Equal(t, len(s.requests()), 3)
		})
	}
}

func TestOnlyAnEarlierImageIsLeftOut(t *testing.T) {
	s := serve(t, picky("image_url", "This model does not support image input"))
	c, seen := s.client(t, Config{}), user("Look")
	seen.Images = []tools.Image{{MediaType: "image/png", Data: []byte("png")}}
	generate(t, c, ask(seen, user("Never mind")))
	holds(t, s.last().body, "which you cannot see", "Never mind")
	_, err := c.Generate(t.Context(), ask(seen), nil)
	holds(t, fmt.Sprint(err), "a model that can read images")
}

func TestRejectedStateIsLeftOut(t *testing.T) {
	for name, words := range map[string]string{
		"deepseek":  "property 'reasoning_content' is unsupported",
		"anthropic": "Invalid `signature` in `thinking` block",
		"openai":    "The encrypted content could not be verified",
	} {
		test := thoughtful[name]
		s := serve(t, respond(200, test.reply), picky("STATE", words))
		c := s.client(t, Config{API: test.api})
		request := ask(generate(t, c, ask()).Message, result("a", "noon"))
		request.Cache = new(Cache)
		generate(t, c, request)
		generate(t, c, request)
		expect.Equal(t, len(s.requests()), 4)
	}
}

func TestPresetsKnowTheirQuirks(t *testing.T) {
	request := ask(assistant("", tools.Request{ID: "call_1", Name: "now"}), result("call_1", "noon"))
	holds(t, bodyOf(t, Config{Name: "mistral"}, request), "!stream_options", "!call_1", `"id":"`+hashID("call_1"), `"tool_call_id":"`+hashID("call_1"))
	holds(t, bodyOf(t, Config{Name: "deepseek"}, request), "reasoning_content")
	holds(t, bodyOf(t, Config{Name: "gemini"}, request), unsigned)
	expect.Equal(t, modelQuirks("org/Devstral-Small"), shortIDs|strictTurns)
}
