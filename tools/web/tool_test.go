package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolchat/tools"
)

// serve starts a server, whose address is ${BASE}.
func serve(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("BASE", server.URL)
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s %s %q %s", r.Method, r.RequestURI, r.Header["X-Note"], body)
}

func call(t *testing.T, spec tools.Spec, config Config, arguments string) (text string, preview tools.Preview) {
	t.Helper()
	spec.Name = "t"
	tool, err := New(spec, config)
	if err != nil {
		t.Fatal(err)
	}
	var registry tools.Registry
	spec = tool.Spec()
	spec.Ask = tools.AskAlways
	if err := registry.Register(tools.Configure(tool, func(s *tools.Spec) { *s = spec })); err != nil {
		t.Fatal(err)
	}
	gate := tools.Gate{Tools: registry.List(), Approver: &tools.Approver{Ask: func(_ context.Context, q tools.Question) (tools.Answer, error) {
		preview = q.Preview
		return tools.Answer{Allow: true}, nil
	}}}
	endings, _ := gate.CallAll(t.Context(), []tools.Request{{Name: "t", Arguments: arguments}})
	return strings.TrimSpace(endings[0].Text), preview
}

func body(text string) map[string]json.RawMessage {
	args, _ := tools.ParseArgs(text)
	return args
}

var params = []tools.Param{
	{Name: "s", Default: tools.JSON("d")},
	{Name: "opt", Optional: true},
	{Name: "n", Type: tools.TypeInteger, Optional: true},
	{Name: "list", Type: tools.TypeArray, Optional: true},
	{Name: "lang", Enum: []json.RawMessage{tools.JSON("en")}, Default: tools.JSON("en")},
}

func TestRequests(t *testing.T) {
	serve(t, echo)
	t.Setenv("TOKEN", "hush-hush")
	for _, c := range []struct {
		config     Config
		args, want string
	}{
		{Config{URL: "${BASE}/a/{{s}}?q={{s}}#top"}, `{"s":"x/y?z#&=é %"}`, `GET /a/x%2Fy%3Fz%23%26%3D%C3%A9%20%25?q=x%2Fy%3Fz%23%26%3D%C3%A9%20%25 []`},
		{Config{URL: "${BASE}/a?o={{opt}}&k=1&n={{n}}&p=a{{opt}}"}, `{}`, `GET /a?k=1 []`},
		{Config{URL: "${BASE}/a?o={{opt}}"}, `{"opt":null}`, `GET /a []`},
		{Config{URL: "${BASE}?t={{list}}&u=({{list}})"}, `{"list":["a,b","c"]}`, `GET /?t=a%2Cb&t=c&u=(a%2Cb,c) []`},
		{Config{URL: "${BASE}/a b/%{{s}}?q=is:open {{s}}&k=${TOKEN}"}, `{"s":"2e"}`, `GET /a%20b/%252e?q=is:open%202e&k=hush-hush []`},
		{Config{URL: "${BASE}/${{{s}}}", Headers: map[string]string{"x-note": "${{{s}}} {{opt}} ${TOKEN}"}}, `{"s":"TOKEN","opt":"${TOKEN}'"}`,
			`GET /$%7BTOKEN%7D ["${TOKEN} ${TOKEN}' hush-hush"]`},
		{Config{URL: "${BASE}/{v}/{{s}}"}, `{"s":"a/b"}`, `GET /%7Bv%7D/a%2Fb []`},
		{Config{URL: "${BASE}", Method: "delete", Headers: map[string]string{"X-Note": "a {{opt}}"}}, `{}`, `DELETE / []`},
		{Config{URL: "${BASE}", Body: body(`{"n":"{{n}}","o":"{{opt}}","in":{"l":["{{list}}","{{opt}}",1.0],"t":"<{{s}}> {{n}}"},"e":"","v":"${TOKEN}"}`)},
			`{"n":12345678901234567,"s":"\"'","list":["a"]}`,
			`POST / [] {"e":"","in":{"l":[["a"],1.0],"t":"<\"'> 12345678901234567"},"n":12345678901234567,"v":"${TOKEN}"}`},

		{Config{URL: "${BASE}/a/{{s}}"}, `{"s":".."}`, `Error: s: ".." would climb`},
		{Config{URL: "${BASE}/a/{{s}}"}, `{"s":"b/../../c"}`, `Error: s: `},
		{Config{URL: "${BASE}/a/{{s}}"}, `{"s":"..\\c"}`, `Error: s: `},
		{Config{URL: "${BASE}/a/.{{s}}"}, `{"s":"."}`, `Error: s: `},
		{Config{URL: "${BASE}/a/{{s}}"}, `{"s":"./"}`, `Error: s: `},
		{Config{URL: "${BASE}/a/{{s}}"}, `{"s":""}`, `Error: s: is part of the URL's path`},
		{Config{URL: "${BASE}", Headers: map[string]string{"X-Note": "{{s}}"}}, `{"s":"a\r\nB: c"}`, `Error: s: goes in a header`},
		{Config{URL: "${BASE}", Headers: map[string]string{"cookie": "a={{s}}"}}, `{"s":"a; b=c"}`, `Error: s: goes in a cookie`},
		{Config{URL: "${BASE}/${TOOLCHAT_NOT_SET}"}, `{}`, `Error: url: the environment variable TOOLCHAT_NOT_SET`},
		{Config{URL: "${BASE}", Headers: map[string]string{"A": "${TOOLCHAT_NOT_SET}"}}, `{}`, `Error: header A: the environment variable TOOLCHAT_NOT_SET`},
		{Config{URL: "${TOKEN}/{{s}}"}, `{}`, `Error: url: ${TOKEN} must begin with http`},
	} {
		c.config.Params = params
		got, preview := call(t, tools.Spec{}, c.config, c.args)
		refused := strings.HasPrefix(c.want, "Error: ")
		if got != c.want && (!refused || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s with %s gave\n%s, want\n%s", c.config.URL, c.args, got, c.want)
		}
		if strings.Contains(preview.Text+preview.Shell, "hush") {
			t.Errorf("the preview shows a variable: %+v", preview)
		}
		if _, err := exec.LookPath("curl"); err != nil || refused {
			continue
		}
		if pasted, err := exec.Command("sh", "-c", preview.Shell).CombinedOutput(); err != nil || strings.TrimSpace(string(pasted)) != got {
			t.Errorf("%s gave %s, %v; want %s", preview.Shell, pasted, err, got)
		}
	}
}

func TestPreview(t *testing.T) {
	serve(t, echo)
	_, got := call(t, tools.Spec{}, Config{URL: "${BASE}/{{x}}", Headers: map[string]string{"Key": "a ${BASE}"}, Body: body(`{"x":"{{x}}"}`), JQ: ".a"}, `{"x":"a b"}`)
	want := tools.Preview{
		Text:  "POST ${BASE}/a%20b\nKey: a ${BASE}\nContent-Type: application/json\n\n" + `{"x":"a b"}`,
		Shell: `curl -sSg -X 'POST' "${BASE}"'/a%20b' -H 'Key: a '"${BASE}" -H 'Content-Type: application/json' --data-raw '{"x":"a b"}' | jq -rc '.a'`,
	}
	if got != want {
		t.Errorf("got %+v", got)
	}
}

func TestAnyValueArrivesUnchangedOrIsRefused(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		var sent struct{ X string }
		_ = json.NewDecoder(r.Body).Decode(&sent)
		fmt.Fprintf(w, "%q %d %q %q %q", r.URL.Path, strings.Count(r.URL.EscapedPath(), "/"), r.URL.Query(), r.Header.Get("X-Note"), sent.X)
	})
	config := Config{URL: "${BASE}/a/{{x}}/b?q={{x}}", Headers: map[string]string{"X-Note": "<{{x}}>"}, Body: body(`{"x":"{{x}}"}`)}
	values := rapid.SliceOfN(rapid.OneOf(rapid.StringN(1, 2, -1), rapid.SampledFrom(strings.Split(`/ .. . %2e % ? # & = + @ : ; \ " ' ${BASE} {{x}} a`, " "))), 1, 4)
	ran := 0
	for seed := range 300 {
		x := strings.Join(values.Example(seed), "")
		got, _ := call(t, tools.Spec{}, config, string(tools.Args{"x": tools.JSON(x)}.JSON()))
		if strings.HasPrefix(got, "Error: x: ") {
			continue
		}
		if ran++; got != fmt.Sprintf("%q 3 %q %q %q", "/a/"+x+"/b", map[string][]string{"q": {x}}, "<"+x+">", x) {
			t.Errorf("%q arrived as %s", x, got)
		}
	}
	if ran < 150 {
		t.Errorf("only %d values were sent", ran)
	}
}

func TestMistakesAreErrorsAtLoad(t *testing.T) {
	const ok = "https://a.test/"
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{URL: "{{s}}"}, "change the host"},
		{Config{URL: "https://{{s}}.a.test/"}, "change the host"},
		{Config{URL: "https://a.test{{s}}"}, "change the host"},
		{Config{URL: "https://a.test:{{n}}/"}, "change the host"},
		{Config{URL: "${BASE}{{s}}"}, "change the host"},
		{Config{URL: ok, Headers: map[string]string{"host": "{{s}}"}}, "change the host"},
		{Config{URL: "https:///{{s}}"}, "must begin with http"},
		{Config{URL: "https:/{{s}}"}, "must begin with http"},
		{Config{URL: "a.test/x"}, "must begin with http"},
		{Config{URL: "file:///x"}, "must begin with http"},
		{Config{}, "must begin with http"},
		{Config{URL: ok + "{{opt}}"}, "give it a default"},
		{Config{URL: ok + "#{{s}}"}, "never sent"},
		{Config{URL: ok, Body: body(`{"a":["{{lsit}}"]}`), HasParams: true}, "did you mean {{list}}"},
		{Config{URL: ok, Method: "GET IT"}, "method"},
		{Config{URL: ok, Headers: map[string]string{"a b": ""}}, "can't name a header"},
		{Config{URL: ok, Headers: map[string]string{"a": "b\nc"}}, "line break"},
		{Config{URL: ok, JQ: ".a |"}, "jq: "},
		{Config{URL: ok, JQ: `import "a" as a; .`}, "jq: "},
	} {
		c.config.Params = params
		if _, err := New(tools.Spec{}, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.config.URL, err, c.want)
		}
	}
}

func TestDeclaration(t *testing.T) {
	for _, c := range []struct {
		method    string
		set, want tools.Effect
	}{{"", "", tools.Read}, {"get", tools.Write, tools.Write}, {"POST", "", ""}, {"POST", tools.Read, tools.Read}} {
		tool, err := New(tools.Spec{Effect: c.set}, Config{URL: "https://me:key@{{lang}}.a.test/{{s}}?key=k", Method: c.method, Params: params})
		if err != nil {
			t.Fatal(err)
		}
		if spec := tool.Spec(); spec.Effect != c.want || spec.Kind != "url" || !strings.HasSuffix(spec.Description, "T https://{lang}.a.test/{s}") {
			t.Errorf("%+v gave %+v", c, spec)
		}
	}
}
