package provider

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"toolchat/tools"
)

// BenchmarkStream reads 20,000 small chunks.
func BenchmarkStream(b *testing.B) {
	for api, form := range map[string]struct{ each, last string }{
		"chat":      {`{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"content":"w%d "},"finish_reason":null}]}`, finish},
		"responses": {`{"type":"response.output_text.delta","item_id":"msg_1","output_index":0,"content_index":0,"delta":"w%d ","sequence_number":%[1]d}`, `data: {"type":"response.completed"}`},
		"anthropic": {`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"w%d "}}`, `data: {"type":"message_stop"}`},
	} {
		var body strings.Builder
		for i := range 20_000 {
			fmt.Fprintf(&body, "data: "+form.each+"\n\n", i)
		}
		body.WriteString(form.last)
		b.Run(api, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _, err := decode(wires[api], strings.NewReader(body.String()))
				must(b, err)
			}
		})
	}
}

// BenchmarkRound is one round of a tool loop over loopback, the server's share included.
func BenchmarkRound(b *testing.B) {
	s := &server{Server: httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		hello(w, r)
	}))}
	defer s.Close()
	round := func(i int) []*tools.Message {
		id := fmt.Sprint("call_", i)
		return []*tools.Message{assistant("", tools.Request{ID: id, Name: "echo", Arguments: `{"n":1}`}), result(id, strings.Repeat("result ", 15))}
	}
	for _, rounds := range []int{5, 500} {
		b.Run(fmt.Sprint(rounds), func(b *testing.B) {
			c, request := s.client(b, Config{}), ask()
			request.Cache = new(Cache)
			for i := range rounds {
				request.Messages = append(request.Messages, round(i)...)
			}
			b.ReportAllocs()
			for b.Loop() {
				copy(request.Messages[len(request.Messages)-2:], round(rounds))
				generate(b, c, request)
			}
		})
	}
}
