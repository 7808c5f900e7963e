// Package mock is a scripted Chat Completions server for tests.
//
//	server := mock.Start(t, mock.Script(mock.Calls("date_time", `{}`), mock.Text("It is late.")))
//	cmd.Env = append(cmd.Env, server.Env()...)
package mock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// Model is the name that [Server.Env] sets. The server answers to any.
const Model = "mock-model"

// A Server answers on loopback. As a strict server would, it rejects a request
// whose history or tools are not well formed.
type Server struct {
	URL string // the base URL, with its version

	pick func(*Request) Reply
	http *httptest.Server
	stop context.CancelFunc

	mu       sync.Mutex
	requests []*Request
	faults   []error
}

// Start runs a server until the test ends. A request that it rejects fails the test.
func Start(t testing.TB, pick func(*Request) Reply) *Server {
	t.Helper()
	s := New(pick)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// New runs a server until it is closed. Pick may be called concurrently.
func New(pick func(*Request) Reply) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{pick: pick, stop: stop}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.complete)
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"object":"list","data":[{"id":%q,"object":"model"}]}`, Model)
	})
	s.http = httptest.NewUnstartedServer(routes)
	s.http.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	s.http.Start()
	s.URL = s.http.URL + "/v1"
	return s
}

// Close ends the server, with any paused replies, and returns why it rejected requests.
func (s *Server) Close() error {
	s.stop()
	s.http.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.faults...)
}

// Env is the environment that points toolchat at the server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL, "OPENAI_API_KEY=mock-key-0123456789", "TOOLCHAT_MODEL=openai/" + Model}
}

// Requests returns the well-formed requests so far, oldest first.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client is gone
	}
	request, err := parseRequest(body)
	s.mu.Lock()
	if err != nil {
		s.faults = append(s.faults, fmt.Errorf("mock: a strict server would reject this request: %w\n%.2000s", err, body))
	} else {
		request.Header, request.Number = r.Header, len(s.requests)+1
		s.requests = append(s.requests, request)
	}
	s.mu.Unlock()
	if err != nil {
		Error(http.StatusBadRequest, err.Error()).write(r.Context(), w, 0)
		return
	}
	s.pick(request).write(r.Context(), w, request.Number)
}

// Script gives the replies in order. A request past the last gets a 400 that says so.
func Script(replies ...Reply) func(*Request) Reply {
	var given atomic.Int64
	return func(*Request) Reply {
		if n := int(given.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return Error(http.StatusBadRequest, fmt.Sprintf("the mock's script has only %d replies", len(replies)))
	}
}
