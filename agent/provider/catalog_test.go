package provider

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"toolchat/internal/expect"
)

// mocked returns a catalog whose presets are all mocks. Those not given answer 404.
func mocked(t *testing.T, handlers map[string]http.HandlerFunc, configs ...Config) *Catalog {
	c := &Catalog{Configs: configs, presets: slices.Clone(presets)}
	for i, p := range c.presets {
		handler := handlers[p.Name]
		if handler == nil {
			handler = http.NotFound
		}
		c.presets[i].BaseURL = serve(t, handler).URL + "/v1"
	}
	return c
}

func lists(ids ...string) http.HandlerFunc {
	return respond(200, `{"data":[{"id":"`+strings.Join(ids, `"},{"id":"`)+`"}]}`)
}

// ollama lists three models, of which the last can call tools.
func ollama(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.URL.Path != "/api/show":
		lists("nomic-embed-text:latest", "plain:latest", "able:latest")(w, r)
	case gjson.GetBytes(body, "model").Str == "able:latest":
		fmt.Fprint(w, `{"capabilities":["completion","tools"]}`)
	}
}

func TestOpen(t *testing.T) {
	gateway := serve(t, lists("first", "second")).URL
	local := map[string]http.HandlerFunc{"ollama": ollama, "llamacpp": lists("gguf")}
	work := []Config{{Name: "work", BaseURL: gateway}}
	for about, test := range map[string]struct {
		env        string
		running    map[string]http.HandlerFunc
		configs    []Config
		name, want string
	}{
		"OpenAI's key":           {env: "OPENAI_API_KEY=k GROQ_API_KEY=k", running: local, want: "openai responses " + presets[0].Model},
		"OpenAI's URL":           {env: "OPENAI_BASE_URL=" + gateway, want: "openai chat first"},
		"another key":            {env: "ANTHROPIC_API_KEY=k", running: local, want: "anthropic anthropic " + presets[1].Model},
		"a model's family":       {env: "OPENAI_API_KEY=k ANTHROPIC_API_KEY=k", name: "claude-x", want: "anthropic anthropic claude-x"},
		"a family at a gateway":  {env: "ANTHROPIC_API_KEY=k OPENAI_BASE_URL=" + gateway, name: "claude-x", want: "openai chat claude-x"},
		"a prefix":               {env: "OPENAI_API_KEY=k GROQ_API_KEY=k", name: "groq/openai/oss", want: "groq chat openai/oss"},
		"a slash in a name":      {env: "GROQ_API_KEY=k", name: "meta/llama", want: "groq chat meta/llama"},
		"a declared provider":    {env: "GROQ_API_KEY=k", configs: work, want: "work chat first"},
		"only a provider":        {env: "OPENAI_API_KEY=k", configs: work, name: "work/", want: "work chat first"},
		"a local tool model":     {running: local, want: "ollama chat able:latest"},
		"the server that has it": {running: local, name: "gguf", want: "llamacpp chat gguf"},
		"a name with no tag":     {running: local, name: "plain", want: "ollama chat plain:latest"},
		"LM Studio":              {running: map[string]http.HandlerFunc{"lmstudio": lists("one")}, want: "lmstudio chat one"},
		"OLLAMA_HOST":            {env: "OLLAMA_HOST=" + gateway, want: "ollama chat first"},
	} {
		t.Run(about, func(t *testing.T) {
			for pair := range strings.FieldsSeq(test.env) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			catalog := mocked(t, test.running, test.configs...)
			c, err := catalog.Open(t.Context(), test.name)
			must(t, err)
			expect.Equal(t, c.endpoint.Name+" "+c.endpoint.API+" "+c.model, test.want)
			again, err := catalog.Open(t.Context(), c.Name())
			must(t, err)
			expect.Equal(t, again, c)
		})
	}
}

func TestNoModel(t *testing.T) {
	for want, running := range map[string]map[string]http.HandlerFunc{
		"set OPENAI_API_KEY": {"llamacpp": respond(200, "<html>Some other program</html>"), "lmstudio": stall("")},
		"ollama pull":        {"ollama": respond(200, `{"object":"list","data":null}`)},
	} {
		_, err := mocked(t, running).Open(t.Context(), "")
		expect.Equal(t, errors.Is(err, ErrNoModel), true)
		holds(t, fmt.Sprint(err), want)
	}
}

func TestModels(t *testing.T) {
	t.Setenv("GEMINI_API_KEY", "k")
	t.Setenv("GROQ_API_KEY", "k")
	catalog := mocked(t, map[string]http.HandlerFunc{
		"openai": lists("has-no-key"),
		"gemini": lists("models/gemini-x", "models/text-embedding-1", `bad\u001bname`),
		"groq":   respond(401, "Expired"),
		"ollama": ollama,
	})
	names, err := catalog.Models(t.Context(), "")
	expect.Equal(t, fmt.Sprint(names), "[gemini/gemini-x ollama/plain:latest ollama/able:latest]")
	holds(t, fmt.Sprint(err), "Expired", "GROQ_API_KEY", "!404")

	_, err = catalog.Models(t.Context(), "nowhere")
	holds(t, fmt.Sprint(err), "unknown provider", "lmstudio")
}

func TestContextWindow(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "k")
	catalog := mocked(t, map[string]http.HandlerFunc{"llamacpp": respond(200, `{"data":[{"id":"m","meta":{"n_ctx":4096}}]}`)}, Config{Name: "ollama", ContextWindow: 777})
	for name, want := range map[string]int{"llamacpp/": 4096, "ollama/m": 777, "anthropic/claude-haiku-4-5": 200_000, "lmstudio/m": 0} {
		c, err := catalog.Open(t.Context(), name)
		must(t, err)
		expect.Equal(t, c.ContextWindow(), want)
	}
}

func TestOllamaHost(t *testing.T) {
	for host, want := range map[string]string{
		"0.0.0.0": "http://127.0.0.1:11434/v1", ":9000": "http://127.0.0.1:9000/v1", "::1": "http://[::1]:11434/v1",
		"box": "http://box:11434/v1", "https://box/": "https://box/v1", "http://box:1/a/v1": "http://box:1/a/v1",
	} {
		expect.Equal(t, ollamaURL(host), want)
	}
}
