package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"toolchat/tools"
	"toolchat/tools/template"
	"toolchat/tools/web"
)

// dial prepares a connection over streamable HTTP.
func (l *link) dial() (_ sdk.Transport, release func() string, err error) {
	address, err := template.ExpandEnv(l.server.URL)
	if err != nil {
		return nil, nil, fmt.Errorf("url: %w", err)
	}
	r := &remote{header: http.Header{}, shown: l.server.URL}
	if r.home, err = url.Parse(address); err != nil || r.home.Host == "" || r.home.Scheme != "http" && r.home.Scheme != "https" {
		return nil, nil, fmt.Errorf("url: %s is not an http or https address", r.shown)
	}
	for name, text := range l.server.Headers {
		value, err := template.ExpandEnv(text)
		if err != nil {
			return nil, nil, fmt.Errorf("header %s: %w", name, err)
		}
		if value = strings.TrimSpace(value); !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, nil, fmt.Errorf("header %q holds a character that HTTP can't carry", name)
		}
		r.header.Set(name, value)
	}
	client := web.Client()
	client.Transport = r
	return &sdk.StreamableClientTransport{Endpoint: address, HTTPClient: client}, func() string { return "" }, nil
}

// A remote adds the declared headers to requests, and words what goes wrong with them.
type remote struct {
	home   *url.URL
	header http.Header
	shown  string // the URL as declared, which holds no value from the environment
}

// An httpError is ready to be read, whatever the SDK wraps it in.
type httpError struct{ text string }

func (e *httpError) Error() string { return e.text }

type forgottenKey struct{}

// noteForgotten makes a request report that the server turned it away for not
// knowing its session. It was not carried out then, and can be sent again.
func noteForgotten(ctx context.Context, forgotten *atomic.Bool) context.Context {
	return context.WithValue(ctx, forgottenKey{}, forgotten)
}

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	// The protocol's own headers could not follow either, so there is no going on.
	if !web.SameHost(r.home, request.URL) {
		return nil, &httpError{fmt.Sprintf("%s redirects to another host, %s; if you trust it, put it in url", r.shown, request.URL.Host)}
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, r.header)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, errors.Join(&httpError{fmt.Sprintf("cannot reach %s: %v", r.shown, err)}, err)
	}
	status := response.StatusCode
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") || status >= 300 {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage) // the SDK bounds only events
	}
	if request.Method != http.MethodPost || status < 400 {
		return response, nil
	}
	// The protocol says 404 for an unknown session, and many servers say 400.
	forgotten, ok := request.Context().Value(forgottenKey{}).(*atomic.Bool)
	if ok && request.Header.Get("Mcp-Session-Id") != "" && (status == http.StatusNotFound || status == http.StatusBadRequest) {
		forgotten.Store(true)
	}
	if status == http.StatusBadRequest && strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		return response, nil // the SDK reads the protocol's own errors from it
	}
	defer response.Body.Close()
	return nil, r.refusal(response)
}

func (r *remote) refusal(response *http.Response) error {
	text := fmt.Sprintf("%s answered %s", r.shown, response.Status)
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1000)) // the status says enough without it
	if words := strings.Join(strings.Fields(string(body)), " "); words != "" && words[0] != '<' {
		text += ": " + tools.Shorten(words, 300)
	}
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		text += "; check the token in its headers"
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		text += "; check that url is its streamable HTTP address, which often ends in /mcp"
	}
	return &httpError{text}
}
