package builtin

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestFetchURL(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed a redirect to another host") }))
	defer other.Close()
	mux := http.NewServeMux()
	serve := func(path string, status int, media, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", media)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
	serve("/docs/page", 200, "text/html", "<meta charset=latin1><script>x()</script><h1>Caf\xE9</h1><a href=next>on</a>")
	serve("/json", 200, "application/json", strings.Repeat(" ", 2000)+`"<b>é"`)
	serve("/cyrillic", 200, "text/plain; charset=koi8-r", "\xC4\xC1")
	serve("/image", 200, "image/png", "\x89PNG\x00")
	serve("/gone", 404, "text/plain", "no such page")
	serve("/deep", 200, "text/html", strings.Repeat("<div>", 600)+"inside")
	serve("/table", 200, "text/html", "<table><tr><th>a<th>b<tr><td>1<td><img alt=dot src='data:image/png;base64,AAAA'></table>")
	serve("/vast", 200, "text/html", "<style>x</style><table><tr><td colspan=20000 rowspan=2000>a<tr><td>b &amp; c")
	mux.Handle("/near", http.RedirectHandler("/cyrillic", http.StatusFound))
	mux.Handle("/far", http.RedirectHandler(other.URL+"/x", http.StatusFound))
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("more\n", 1000))
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	d := newDesk(t)
	at := func(path string) args { return args{"url": server.URL + path} }
	d.gives("fetch_url", at("/docs/page"), "# Café\n\n[on]("+server.URL+"/docs/next)")
	if covers := d.question().Always; "http://"+covers != server.URL {
		t.Errorf("always covers %q", covers)
	}
	d.says("fetch_url", at("/json"), `"<b>é"`)
	d.gives("fetch_url", at("/near"), "да")
	d.gives("fetch_url", at("/gone"), "Error: HTTP 404 Not Found\nno such page")
	d.says("fetch_url", at("/far"), "Error", other.URL+"/x")
	d.says("fetch_url", at("/image"), "Error", "binary (image/png)")
	d.says("fetch_url", at("/endless"), "stopped at 4 MiB")
	d.gives("fetch_url", at("/deep"), "inside")
	d.says("fetch_url", at("/table"), "| a | b |", "| 1 | ![dot](data:) |")
	d.gives("fetch_url", at("/vast"), "a b & c")
	d.says("fetch_url", args{"url": "file://" + d.path("f")}, "Error", "not an http")
}
