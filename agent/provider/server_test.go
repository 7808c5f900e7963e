package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"toolchat/tools"
)

const testKey = "sk-test-0123456789"

// TestMain keeps the user's own keys and servers out of the tests. All that is
// not for loopback ends at a proxy, which answers with what it was asked for.
func TestMain(m *testing.M) {
	for _, name := range append(new(Catalog).KeyVars(), "OPENAI_BASE_URL", "OLLAMA_HOST", "NO_PROXY", "no_proxy") {
		_ = os.Unsetenv(name)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, chunk(`{"content":"proxied `+r.RequestURI+`"}`)+finish)
	}))
	defer proxy.Close()
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		_ = os.Setenv(name, proxy.URL)
	}
	m.Run()
}

type received struct {
	*http.Request
	body string
}

// A server plays its handlers in turn, and then the last one for ever.
type server struct {
	*httptest.Server
	mu  sync.Mutex
	got []received
}

func serve(t testing.TB, script ...http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.mu.Lock()
		handler := script[min(len(s.got), len(script)-1)]
		s.got = append(s.got, received{r, string(body)})
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) requests() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.got
}

func (s *server) last() received { return s.requests()[len(s.requests())-1] }

func (s *server) client(t testing.TB, config Config) *Client {
	t.Helper()
	config.BaseURL = cmp.Or(config.BaseURL, s.URL+"/v1")
	if config.APIKeyEnv+config.APIKeyCommand == "" {
		config.APIKey = testKey
	}
	c, err := New(config, "m")
	must(t, err)
	c.endpoint.limits.firstRetry = time.Microsecond
	return c
}

func respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func chunk(delta string) string { return `data: {"choices":[{"delta":` + delta + "}]}\n\n" }

const finish = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"

var hello = respond(200, chunk(`{"content":"Hello"}`)+finish+"data: [DONE]\n\n")

var apis = []string{"chat", "responses", "anthropic"}

// greet answers in the API that it is asked in.
func greet(w http.ResponseWriter, r *http.Request) {
	switch path.Base(r.URL.Path) {
	case "responses":
		fmt.Fprint(w, `{"status":"completed","output":[{"type":"message","content":[{"text":"Hello"}]}]}`)
	case "messages":
		fmt.Fprint(w, `{"type":"message","content":[{"type":"text","text":"Hello"}]}`)
	default:
		hello(w, r)
	}
}

// bodyOf returns what a server receives for a request.
func bodyOf(t testing.TB, config Config, request *Request) string {
	t.Helper()
	s := serve(t, greet)
	generate(t, s.client(t, config), request)
	return s.last().body
}

// failure returns the error that asking must end with.
func failure(t testing.TB, c *Client) error {
	t.Helper()
	reply, err := c.Generate(t.Context(), ask(), nil)
	if err == nil {
		t.Fatalf("got the reply %+v, want an error", reply.Message)
	}
	return err
}

// streamFile returns what a file under testdata expects, and its stream.
func streamFile(t testing.TB, path string) (want, body string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	want, body, _ = strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n---\n")
	return want, body
}

func user(text string) *tools.Message { return &tools.Message{Role: tools.RoleUser, Content: text} }

func result(id, text string) *tools.Message {
	return &tools.Message{Role: tools.RoleTool, CallID: id, Content: text}
}

func assistant(text string, calls ...tools.Request) *tools.Message {
	return &tools.Message{Role: tools.RoleAssistant, Content: text, Calls: calls}
}

var testTools = []tools.Declaration{
	{Name: "echo", Description: "Echo", Schema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer"}}}`)},
	{Name: "now"},
}

func ask(messages ...*tools.Message) *Request {
	return &Request{Messages: append([]*tools.Message{user("hi")}, messages...), Tools: testTools}
}

func generate(t testing.TB, c *Client, request *Request) *Reply {
	t.Helper()
	reply, err := c.Generate(t.Context(), request, nil)
	must(t, err)
	return reply
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks that text has each part, or lacks it if it begins with "!".
func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == lacks {
			t.Errorf("want %s in\n%.2000s", part, text)
		}
	}
}
