package provider

import (
	"errors"
	"net"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"toolchat/internal/expect"
)

func TestErrorBodies(t *testing.T) {
	const all = 1 + maxRetries
	for _, test := range []struct {
		status   int
		body     string
		attempts int
		want     string
	}{
		{401, `{"error":{"message":"Key has expired"}}`, 1, "401 Unauthorized: Key has expired (check the stored key)"},
		{401, `{"error":"wrong key ` + testKey + `"}`, 1, "wrong key *** ("},
		{403, `"Not for you"`, 1, "403 Forbidden: Not for you (check the stored key)"},
		{400, `[{"error":{"code":400,"message":"API key not valid"}}]`, 1, "API key not valid (check the stored key)"},
		{400, `{"error":{"message":"No connected db."}}`, 1, "(check the stored key)"},
		{404, `{"detail":"Not Found"}`, 1, "`toolchat models`, and that the base URL"},
		{422, `{"detail":[{"loc":["body","x"],"msg":"Field required"}]}`, 1, `Field required: ["body","x"]`},
		{400, `{"error":{"message":"Provider failed","metadata":{"raw":"{\"error\":{\"message\":\"Bad tool\"}}"}}}`, 1, "Provider failed: Bad tool"},
		{400, `{"error":"m does not support tools"}`, 1, "--no-tools"},
		{400, `{"error":"Use /v1/responses for tools"}`, 1, `api = "responses"`},
		{400, `{"odd":1}`, 1, `400 Bad Request: {"odd":1}`},
		{400, "a\x1b[2J\r\n\u202eb\xff", 1, "a [2J b"},
		{400, strings.Repeat("é", 100_000), 1, "é…"},
		{402, `{"error":{"message":"Pay up"}}`, 1, "quota and billing"},
		{429, `{"error":{"message":"No more","code":"insufficient_quota"}}`, 1, "quota and billing"},
		{429, `{"error":{"message":"Slow down"}}`, all, "429 Too Many Requests: Slow down (try again later)"},
		{408, ``, all, "408 Request Timeout (try"},
		{502, "<html><style>p{}</style>\n<h1>Bad &amp; gone</h1></html>", all, "502 Bad Gateway: Bad & gone ("},
		{529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, all, "529: Overloaded"},
		{500, `{"error":{"message":"image input is not supported"}}`, 1, "a model that can read images"},
		{429, `{"error":{"code":"quota_exceeded"}}`, 1, "quota and billing"},
		{429, `Quota exceeded for requests per minute`, all, "try again later"},
		{403, `The token limit of this key is reached`, 1, "check the stored key"},
		{503, `Busy, and failover is not supported`, all, "try again later"},
		{501, ``, 1, "501"},
	} {
		t.Run(test.want, func(t *testing.T) {
			s := serve(t, respond(test.status, test.body))
			err := failure(t, s.client(t, Config{}))
			holds(t, err.Error(), s.URL+"/v1: ", test.want, "!\n", "!"+testKey)
			expect.Equal(t, len(s.requests()), test.attempts)
			expect.Equal(t, errors.Is(err, ErrOverflow), false)
		})
	}
}

func TestOverflowInOtherWords(t *testing.T) {
	for words, want := range map[string]bool{
		"Input tokens exceed the configured limit of 272000 tokens": true,
		"The conversation is too long":                              true,
		"Maximum sequence length exceeded: 9000 > 8192":             true,
		"Context is full":                               true,
		"total message size exceeds limit":              true,
		"too many total text bytes":                     true,
		"max_tokens: the number of tokens exceeds 8192": false,
		"Invalid 'messages[1].name': string too long":   false,
		"The input image exceeds 5 MB":                  false,
	} {
		if serverFault(400, words).overflow != want {
			t.Errorf("%q is an overflow: %v", words, !want)
		}
	}
}

func TestServerThatSaysNotToRetry(t *testing.T) {
	for header, want := range map[[2]string]string{{"Retry-After", "3600"}: "try again in 1h", {"X-Should-Retry", "false"}: "503"} {
		s := serve(t, respond(503, "", header[:]...))
		holds(t, failure(t, s.client(t, Config{})).Error(), want)
		expect.Equal(t, len(s.requests()), 1)
	}
}

func TestOverflow(t *testing.T) {
	for _, words := range []string{
		"This model's maximum context length is 8192 tokens",
		"Your input exceeds the context window of this model",
		"prompt is too long: 210000 tokens > 200000 maximum",
		"request (9021 tokens) exceeds the available context size (4096 tokens), try increasing it",
		"The input token count (2000000) exceeds the maximum number of tokens allowed",
		"Please reduce the length of the messages or completion",
		"litellm.ContextWindowExceededError",
	} {
		for _, status := range []int{200, 400, 500} {
			s := serve(t, respond(status, `{"error":{"message":"`+words+`"}}`))
			if err := failure(t, s.client(t, Config{})); !errors.Is(err, ErrOverflow) || len(s.requests()) != 1 {
				t.Errorf("after %d requests: %v", len(s.requests()), err)
			}
		}
	}
	expect.Equal(t, serverFault(413, "").overflow, true)
	expect.Equal(t, serverFault(429, "Too many tokens per minute").overflow, false)
}

func TestServerThatIsDown(t *testing.T) {
	for op, hint := range map[string]string{"dial": "the server is running", "proxyconnect": "HTTPS_PROXY"} {
		f := connectionFault(&url.Error{URL: "http://host/?key=private", Err: &net.OpError{Op: op, Err: syscall.ECONNREFUSED}})
		holds(t, f.words+f.hint, "can't connect", hint, "!private")
		expect.Equal(t, f.retries, 2)
	}
}
