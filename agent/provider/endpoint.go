package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"toolchat/tools/template"
)

// An endpoint is a provider whose settings are settled. Its clients share it.
type endpoint struct {
	Config
	wire    *wire
	base    *url.URL
	home    preset // the preset whose host this is, if any
	quirks  quirk
	header  http.Header
	secrets []string // found in headers and the URL
	key     keySource
	limits  limits
}

// newEndpoint lays config over the preset of its name. A fromEnv URL beats both.
func newEndpoint(known []preset, config Config, fromEnv string) (*endpoint, error) {
	p := presetNamed(known, config.Name)
	label := strings.TrimSpace("provider " + config.Name)
	declared, err := parseBase(cmp.Or(config.BaseURL, p.BaseURL))
	base := declared
	if fromEnv != "" {
		base, err = parseBase(fromEnv)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	if declared == nil || !sameOrigin(declared, base) {
		// What was written for one host does not follow the environment to another.
		config.APIKey = ""
		if config.BaseURL != "" {
			config.APIKeyEnv, config.APIKeyCommand, config.Headers = "", "", nil
		}
	}

	e := &endpoint{base: base, header: http.Header{}, limits: defaultLimits}
	if i := slices.IndexFunc(known, func(p preset) bool {
		home, _ := url.Parse(p.BaseURL)
		return sameOrigin(home, base)
	}); i >= 0 {
		e.home = known[i]
	}
	if e.home.Name != p.Name {
		if fromEnv == "" {
			p.APIKeyEnv = ""
		}
		if p.Name == "openai" {
			p.API, p.Model = "", ""
		}
	}
	e.Config = config.over(p.Config)
	e.API = cmp.Or(e.API, e.home.API, "chat")
	e.Model = cmp.Or(e.Model, e.home.Model)
	e.quirks = p.quirks | e.home.quirks
	e.key.optional = fromEnv != "" && config.APIKeyEnv == "" && e.home.Name != p.Name
	e.key.busy = make(chan struct{}, 1)
	if e.wire, err = wireNamed(e.API); err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	if err := e.readHeaders(); err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	return e, nil
}

func parseBase(text string) (*url.URL, error) {
	expanded, err := template.ExpandEnv(text)
	if err != nil {
		return nil, fmt.Errorf("base_url: %w", err)
	}
	base, err := url.Parse(strings.TrimSpace(expanded))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the base URL must look like %q", "https://host/v1")
	}
	base.Path = strings.TrimRight(base.Path, "/")
	for _, w := range wires {
		base.Path = strings.TrimSuffix(base.Path, "/"+w.path)
	}
	return base, nil
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Scheme == "https" {
			return cmp.Or(u.Port(), "443")
		}
		return cmp.Or(u.Port(), "80")
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// readHeaders expands the declared headers, and notes what must never be shown.
func (e *endpoint) readHeaders() error {
	for name, text := range e.Headers {
		value, err := template.ExpandEnv(text)
		if err != nil {
			return fmt.Errorf("header %s: %w", name, err)
		}
		value = strings.TrimSpace(value)
		e.header.Set(name, value)
		if value != text || namesSecret(name) {
			// The second is the token of "Bearer TOKEN".
			e.secrets = append(e.secrets, value, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	for name, values := range e.base.Query() {
		if namesSecret(name) {
			e.secrets = append(e.secrets, values[0], url.QueryEscape(values[0]))
		}
	}
	password, _ := e.base.User.Password()
	e.secrets = append(e.secrets, password)
	return nil
}

func namesSecret(name string) bool {
	return containsAny(strings.ToLower(name), "auth", "key", "token", "secret", "cookie", "password")
}

// address is the base URL as errors show it.
func (e *endpoint) address() string {
	return (&url.URL{Scheme: e.base.Scheme, Host: e.base.Host, Path: e.base.Path}).String()
}

func (e *endpoint) isOllama() bool { return e.Name == "ollama" || e.home.Name == "ollama" }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
