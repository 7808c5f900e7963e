// Package web makes tools of HTTP requests.
package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxRedirects = 10

// Client returns a client for tools, which the caller may change. It takes proxies
// from the environment, and sends no header once a redirect has left the first host.
// It has no timeout: the request's context is that.
func Client() *http.Client { return &http.Client{CheckRedirect: checkRedirect} }

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("gave up after %d redirects", maxRedirects)
	}
	// net/http copies the first request's headers at every hop, so every hop counts.
	chain := slices.Concat(via, []*http.Request{next})
	for i, from := range via {
		if !SameHost(from.URL, chain[i+1].URL) {
			clear(next.Header)
		}
	}
	return nil
}

// SameHost reports whether a redirect keeps its host, port and scheme, or only
// moves from http to https on the usual ports.
func SameHost(from, to *url.URL) bool {
	a, b := endpoint(from), endpoint(to)
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (a == b || a == "http:80" && b == "https:443")
}

func endpoint(u *url.URL) string {
	if u.Scheme == "https" {
		return "https:" + cmp.Or(u.Port(), "443")
	}
	return u.Scheme + ":" + cmp.Or(u.Port(), "80")
}
