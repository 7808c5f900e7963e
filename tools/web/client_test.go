package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestHeadersStayWithTheirHost(t *testing.T) {
	relay := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, r.Header.Get("X-Key")+r.Header.Get("Authorization"))
	})
	home, other := httptest.NewServer(relay), httptest.NewServer(relay)
	defer home.Close()
	defer other.Close()
	for to, want := range map[string]string{home.URL: "ab", other.URL: "", other.URL + "?to=/": "", other.URL + "?to=" + home.URL: ""} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, home.URL+"?to="+url.QueryEscape(to), nil)
		request.Header = http.Header{"X-Key": {"a"}, "Authorization": {"b"}}
		response, err := Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if string(got) != want {
			t.Errorf("by way of %s, the server got %q; want %q", to, got, want)
		}
	}
}

func TestRedirectLoopEnds(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/", http.StatusFound))
	defer server.Close()
	response, err := Client().Get(server.URL)
	if response != nil {
		response.Body.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "10 redirects") {
		t.Errorf("got %v", err)
	}
}

func TestSameHost(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://a.test https://A.test:443/x": true, "http://a.test https://a.test": true,
		"https://a.test http://a.test": false, "https://a.test:81 http://a.test:81": false,
		"https://a.test https://b.a.test": false, "http://a.test http://a.test:81": false,
	} {
		a, b, _ := strings.Cut(pair, " ")
		from, _ := url.Parse(a)
		to, _ := url.Parse(b)
		if SameHost(from, to) != want {
			t.Errorf("SameHost(%s) is not %v", pair, want)
		}
	}
}
