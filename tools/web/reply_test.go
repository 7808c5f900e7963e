package web

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"toolchat/tools"
)

func replies(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/missing":
		http.Error(w, "no such city", http.StatusNotFound)
	case "/empty":
		w.WriteHeader(http.StatusNoContent)
	case "/latin":
		w.Header().Set("Content-Type", "text/plain; charset=iso-8859-1")
		fmt.Fprint(w, "caf\xe9")
	case "/cut":
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "part")
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/hang":
		<-r.Context().Done()
	case "/long":
		fmt.Fprint(w, "head"+strings.Repeat(" ", 1<<20)+"tail")
	case "/endless":
		for chunk := []byte(strings.Repeat("1 ", 1<<15)); r.Context().Err() == nil; {
			_, _ = w.Write(chunk)
		}
	default:
		fmt.Fprint(w, `{"id":12345678901234567890,"items":[{"name":"a<b"},{"name":"c"}]}`)
	}
}

func TestReplies(t *testing.T) {
	serve(t, replies)
	for _, c := range [][3]string{
		{"/missing", ".a", "Error: HTTP 404 Not Found\nno such city"},
		{"/empty", "", "HTTP 204 No Content"},
		{"/latin", "", "café"},
		{"/latin", ".a", "Error: jq needs JSON, and the reply is not: café"},
		{"/cut", "", "Error: the reply broke off: unexpected EOF\npart"},
		{"/drop?key=${BASE}", "", "Error: the request failed: EOF"},
		{"/", ".id, .items[].name, .items[0]", "12345678901234567890\na<b\nc\n" + `{"name":"a<b"}`},
		{"/", "[env, $ENV.BASE]", "[{},null]"},
		{"/", "1, halt, 2", "1"},
		{"/", `error("no")`, "Error: jq: error: no"},
		{"/endless", ".", "Error: the reply is larger than 8 MiB; ask for less"},
	} {
		if got, _ := call(t, tools.Spec{}, Config{URL: "${BASE}" + c[0], JQ: c[1]}, ""); got != c[2] {
			t.Errorf("%s | %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestHugeRepliesTakeBoundedMemory(t *testing.T) {
	serve(t, replies)
	if got, _ := call(t, tools.Spec{MaxOutput: 200}, Config{URL: "${BASE}/long"}, ""); len(got) > 200 || !strings.HasPrefix(got, "head") || !strings.HasSuffix(got, "tail") {
		t.Errorf("got %q", got)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, _ := call(t, tools.Spec{}, Config{URL: "${BASE}/endless"}, "")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 || !strings.HasPrefix(got, "Error: the reply is larger than 64 MiB") {
		t.Errorf("allocated %d bytes for %.80q", used, got)
	}
}

func TestTimeoutEndsTheRequestAndTheFilter(t *testing.T) {
	serve(t, replies)
	for _, config := range []Config{{URL: "${BASE}/hang"}, {URL: "${BASE}", JQ: "last(repeat(0))"}} {
		got, _ := call(t, tools.Spec{Timeout: 50 * time.Millisecond}, config, "")
		if !strings.HasPrefix(got, "Error: timed out") || strings.Contains(got, "did not stop") {
			t.Errorf("%+v gave %q", config, got)
		}
	}
}
