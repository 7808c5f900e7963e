package provider

import (
	"fmt"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func TestUsage(t *testing.T) {
	for _, api := range []string{"responses", "anthropic"} {
		_, body := streamFile(t, "testdata/"+api+"/whole.txt")
		expect.Equal(t, generate(t, serve(t, respond(200, body)).client(t, Config{API: api}), ask()).Usage, tools.Usage{Input: 30, Output: 7, Total: 37})
	}
	c := serve(t, hello, respond(200, chunk(`{"content":"a"}`)+finish+`data: {"choices":[],"usage":{"prompt_tokens":3,"completion_tokens":2}}`)).client(t, Config{})
	estimated := generate(t, c, ask()).Usage
	expect.Equal(t, estimated, tools.Usage{Input: EstimateTokens(ask()), Output: 5, Total: EstimateTokens(ask()) + 5})
	expect.Equal(t, generate(t, c, ask()).Usage, tools.Usage{Input: 3, Output: 2, Total: 5})
}

func TestTruncationWarnsOnce(t *testing.T) {
	for _, test := range []struct {
		provider       string
		read, warnings int
	}{{"ollama", 3000, 1}, {"ollama", 9000, 0}, {"work", 4096, 1}, {"work", 2050, 1}, {"work", 3000, 0}, {"work", 10, 0}} {
		body := fmt.Sprintf(`%sdata: {"usage":{"prompt_tokens":%d}}`, chunk(`{"content":"a"}`)+finish, test.read)
		c := serve(t, respond(200, body)).client(t, Config{Name: test.provider})
		request, warnings := ask(user(strings.Repeat("word", 10_000))), ""
		request.Cache = new(Cache)
		for range 2 {
			_, err := c.Generate(t.Context(), request, func(d Delta) { warnings += d.Warning })
			must(t, err)
		}
		expect.Equal(t, strings.Count(warnings, "OLLAMA_CONTEXT_LENGTH=16384"), test.warnings)
	}
}

func TestLaterCountOfInputWins(t *testing.T) {
	s := serve(t, respond(200, `data: {"type":"message_start","message":{"usage":{"input_tokens":9000,"cache_read_input_tokens":5}}}
data: {"type":"content_block_delta","index":0,"delta":{"text":"a"}}
data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":28,"output_tokens":1}}
`))
	expect.Equal(t, generate(t, s.client(t, Config{API: "anthropic"}), ask()).Usage, tools.Usage{Input: 33, Output: 1, Total: 34})
}

// llama.cpp and Ollama call a response "completed" when it ends at the limit.
func TestReplyThatFillsItsLimitIsCut(t *testing.T) {
	s := serve(t, respond(200, `{"status":"completed","output":[{"type":"message","content":[{"text":"Once"}]}],"usage":{"output_tokens":16}}`))
	for limit, cut := range map[string]bool{"16": true, "17": false, "null": false} {
		c := s.client(t, Config{API: "responses", Body: object{"max_output_tokens": []byte(limit)}})
		expect.Equal(t, generate(t, c, ask()).Cut, cut)
	}
}
