//go:build unix

package mcp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/internal/expect"
)

func handler() *sdk.StreamableHTTPHandler {
	server := fake(sdk.ServerOptions{})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func host(t *testing.T, serve http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(serve)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func TestHTTP(t *testing.T) {
	t.Setenv("MY_TOKEN", "abc")
	var current atomic.Pointer[sdk.StreamableHTTPHandler]
	var requests transcript
	current.Store(handler())
	server := host(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&requests, r.Method)
		switch {
		case r.Header.Get("Authorization") != "Bearer abc":
			http.Error(w, "bad token", http.StatusUnauthorized)
		case r.URL.Path == "/mcp":
			http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
		default:
			current.Load().ServeHTTP(w, r)
		}
	})
	config := Config{Name: "web", URL: server.URL + "/mcp", Headers: map[string]string{"authorization": "Bearer ${MY_TOKEN}"}}
	b := up(t, config)
	b.call("grow", "")
	b.stderr.await(t, "now 12 tools")

	current.Store(handler()) // as after a restart, it knows no session
	expect.Holds(t, b.call("echo", `{"n":1}`), `{"n":1}`)
	b.stderr.await(t, "now 11 tools")
	b.Close()
	requests.await(t, "DELETE")

	config.Headers = nil
	expect.Holds(t, newBench(t).use(config), "answered 401 Unauthorized: bad token; check the token in its headers")
}

func TestHeadersStayWithTheirHost(t *testing.T) {
	var leaked atomic.Bool
	inner := handler()
	other := host(t, func(w http.ResponseWriter, r *http.Request) {
		leaked.CompareAndSwap(false, r.Header.Get("X-Key") != "")
		inner.ServeHTTP(w, r)
	})
	first := host(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	expect.Holds(t, newBench(t).use(Config{Name: "web", URL: first.URL, Headers: map[string]string{"X-Key": "secret"}}), "redirects to another host")
	if leaked.Load() {
		t.Error("the other host got the header")
	}
}

func TestHTTPFailures(t *testing.T) {
	t.Setenv("MY_TOKEN", "s3cret")
	gone := host(t, http.NotFound)
	gone.Close()
	page := host(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	for want, url := range map[string]string{
		"cannot reach " + gone.URL + "/${MY_TOKEN}": gone.URL + "/${MY_TOKEN}",
		"often ends in /mcp":                        host(t, http.NotFound).URL + "?key=${MY_TOKEN}",
		"text/html":                                 page.URL,
		"is not an http or https address":           "${MY_TOKEN}/mcp",
	} {
		got := newBench(t).use(Config{Name: "web", URL: url})
		if expect.Holds(t, got, want); strings.Contains(got, "s3cret") {
			t.Errorf("the token shows in %s", got)
		}
	}
}
