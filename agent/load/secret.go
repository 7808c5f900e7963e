package load

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"toolchat/tools/template"
)

const shortestSecret = 8

// loadSecrets reports the values to mask, and makes the environment for child processes.
func (s *Snapshot) loadSecrets() {
	keyVars := s.Catalog.KeyVars()
	for _, name := range keyVars {
		s.key(os.Getenv(name))
	}
	s.Environ = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(keyVars, name)
	})
	for _, t := range s.Tools {
		s.secretsIn(t.URL, t.Env, t.Headers)
	}
	for _, p := range s.Providers {
		s.secretsIn(p.BaseURL, nil, p.Headers)
	}
	for _, server := range s.Servers {
		s.secretsIn(server.URL, server.Env, server.Headers)
	}
}

func (s *Snapshot) secretsIn(url string, env, headers map[string]string) {
	read := func(text string, always bool) {
		for _, name := range template.EnvNames(text) {
			if value := strings.TrimSpace(os.Getenv(name)); len(value) >= shortestSecret && (always || secretName(name)) {
				s.secret(value)
			}
		}
	}
	read(url, false)
	for name, text := range env {
		read(text, secretName(name))
	}
	for _, text := range headers {
		read(text, true)
	}
}

// lookalikes takes out the words that only begin like a secret's name.
var lookalikes = strings.NewReplacer("AUTHORI", "AUTH", "AUTHOR", "", "AUTH_SOCK", "", "KEYBOARD", "", "KEYWORD", "", "TOKENIZER", "")

func secretName(name string) bool {
	upper := lookalikes.Replace(strings.ToUpper(name))
	has := func(part string) bool { return strings.Contains(upper, part) }
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH", "WEBHOOK", "COOKIE", "DSN", "DATABASE_URL"}, has) ||
		strings.HasSuffix(upper, "_PAT") || strings.HasSuffix(upper, "_PWD")
}

// key masks a provider's key, unless it is a word such as local servers are given.
func (s *Snapshot) key(value string) {
	value = strings.TrimSpace(value)
	if len(value) >= shortestSecret || len(value) >= 6 && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
		s.secret(value)
	}
}

func (s *Snapshot) secret(value string) {
	if s.options.OnSecret != nil {
		s.options.OnSecret(value)
	}
}
