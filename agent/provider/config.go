package provider

import (
	"cmp"
	"encoding/json"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// A Config says how to reach a provider. One that is named like a preset
// changes only the fields it sets.
type Config struct {
	Name    string
	API     string // "chat", "responses" or "anthropic"
	BaseURL string // up to and including the version; may hold ${NAME}

	APIKeyEnv     string // the variable that holds the key
	APIKeyCommand string // a shell line that prints the key
	APIKey        string // the key itself
	Dir           string // where APIKeyCommand runs

	Headers       map[string]string          // values may hold ${NAME}
	Body          map[string]json.RawMessage // merged over each request; null removes a field
	ContextWindow int
	Model         string // used when none is named
}

// A preset is a provider that needs no declaration.
type preset struct {
	Config
	family  string   // how the names of its own models begin
	windows []window // the first match counts
	quirks  quirk
}

// A window is the context size of the models whose names begin with prefix.
type window struct {
	prefix string
	tokens int
}

// presets are in the order in which they are tried. Those without a key run locally.
var presets = []preset{
	{
		Config:  Config{Name: "openai", API: "responses", BaseURL: "https://api.openai.com/v1", APIKeyEnv: "OPENAI_API_KEY", Model: openai.GPT6Dot2Sol},
		windows: []window{{"gpt-6", 922_000}, {"gpt-5.6-cyber", 272_000}, {"gpt-5.6", 922_000}, {"gpt-4.1", 1_000_000}, {"gpt-4o", 128_000}},
	},
	{
		Config: Config{Name: "anthropic", API: "anthropic", BaseURL: "https://api.anthropic.com/v1", APIKeyEnv: "ANTHROPIC_API_KEY", Model: "claude-sonnet-5-5"},
		family: "claude-", windows: []window{{"claude-haiku-4", 200_000}, {"claude-sonnet-4-5", 200_000}, {"claude-opus-4-5", 200_000}, {"claude-", 1_000_000}},
	},
	{
		Config: Config{Name: "gemini", API: "chat", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", APIKeyEnv: "GEMINI_API_KEY", Model: "gemini-flash-latest"},
		family: "gemini-", windows: []window{{"gemini-", 1_048_576}}, quirks: needsSignatures,
	},
	{
		Config: Config{Name: "openrouter", API: "chat", BaseURL: "https://openrouter.ai/api/v1", APIKeyEnv: "OPENROUTER_API_KEY", Model: "openrouter/auto"},
	},
	{
		Config:  Config{Name: "groq", API: "chat", BaseURL: "https://api.groq.com/openai/v1", APIKeyEnv: "GROQ_API_KEY", Model: "openai/gpt-oss-120b"},
		windows: []window{{"openai/gpt-oss", 131_072}},
	},
	{
		Config: Config{Name: "deepseek", API: "chat", BaseURL: "https://api.deepseek.com/v1", APIKeyEnv: "DEEPSEEK_API_KEY", Model: "deepseek-flash"},
		family: "deepseek-", windows: []window{{"deepseek-flash", 1_000_000}, {"deepseek-v4", 1_000_000}}, quirks: needsReasoning,
	},
	{
		Config: Config{Name: "mistral", API: "chat", BaseURL: "https://api.mistral.ai/v1", APIKeyEnv: "MISTRAL_API_KEY", Model: "mistral-large-latest"},
		family: "mistral-", windows: []window{{"mistral-large-latest", 1_048_576}, {"mistral-medium-latest", 262_144}, {"mistral-small-latest", 262_144}},
		quirks: noStreamOptions | shortIDs | strictTurns,
	},
	{Config: Config{Name: "ollama", API: "chat", BaseURL: "http://127.0.0.1:11434/v1"}},
	{Config: Config{Name: "llamacpp", API: "chat", BaseURL: "http://127.0.0.1:8080/v1"}},
	{Config: Config{Name: "lmstudio", API: "chat", BaseURL: "http://127.0.0.1:1234/v1"}},
}

// Presets returns the providers that need no declaration. Those with no APIKeyEnv are local servers.
func Presets() []Config {
	configs := make([]Config, len(presets))
	for i, p := range presets {
		configs[i] = p.Config
	}
	return configs
}

func (p preset) local() bool { return p.Name != "" && p.APIKeyEnv == "" }

func presetNamed(known []preset, name string) preset {
	if i := slices.IndexFunc(known, func(p preset) bool { return p.Name == name }); i >= 0 {
		return known[i]
	}
	return preset{}
}

// over returns base with the fields that c sets.
func (c Config) over(base Config) Config {
	if c.APIKeyEnv == "" && c.APIKeyCommand == "" {
		c.APIKeyEnv, c.APIKeyCommand, c.Dir = base.APIKeyEnv, base.APIKeyCommand, cmp.Or(base.Dir, c.Dir)
	}
	if c.Headers == nil {
		c.Headers = base.Headers
	}
	if c.Body == nil {
		c.Body = base.Body
	}
	c.API, c.BaseURL, c.Model = cmp.Or(c.API, base.API), cmp.Or(c.BaseURL, base.BaseURL), cmp.Or(c.Model, base.Model)
	c.APIKey, c.ContextWindow = cmp.Or(c.APIKey, base.APIKey), cmp.Or(c.ContextWindow, base.ContextWindow)
	return c
}

// environmentURL returns the base URL that the environment gives a preset, if any.
func environmentURL(name string) string {
	switch name {
	case "openai":
		return strings.TrimSpace(os.Getenv("OPENAI_BASE_URL"))
	case "ollama":
		return ollamaURL(strings.TrimSpace(os.Getenv("OLLAMA_HOST")))
	}
	return ""
}

// ollamaURL reads OLLAMA_HOST, in which scheme, host and port are each optional.
func ollamaURL(host string) string {
	if host == "" {
		return ""
	}
	bare := !strings.Contains(host, "://")
	if ip := net.ParseIP(host); ip != nil {
		host = net.JoinHostPort(host, "11434")
	}
	if bare {
		host = "http://" + host
	}
	u, err := url.Parse(host)
	if err != nil {
		return host
	}
	name, port := u.Hostname(), u.Port()
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = "127.0.0.1"
	}
	if bare {
		port = cmp.Or(port, "11434")
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(name, port), ":")
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/v1") + "/v1"
	return u.String()
}
