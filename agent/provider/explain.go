package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"
)

// describe says in one safe line what went wrong.
func (e *endpoint) describe(f *fault) string {
	words := oneLine(e.mask(f.words))
	if f.status == 0 {
		return cmp.Or(words, "the server reported an error")
	}
	status := strings.TrimSpace(fmt.Sprint(f.status, " ", http.StatusText(f.status)))
	return strings.TrimSuffix(status+": "+words, ": ")
}

// explain makes the error that the user sees: where, what, and what to do.
func (e *endpoint) explain(f *fault) error {
	words := e.mask(e.address()) + ": " + e.describe(f)
	if hint := e.hint(f); hint != "" {
		words += " (" + oneLine(e.mask(hint)) + ")"
	}
	return &fault{words: words, status: f.status, overflow: f.overflow}
}

func (e *endpoint) hint(f *fault) string {
	says := func(words ...string) bool { return containsAny(f.body, words...) }
	switch {
	case f.hint != "":
		return f.hint
	case f.overflow:
		return ErrOverflow.Error() + "; shorten it, or use a larger context"
	case f.quota:
		return "check the account's quota and billing"
	case f.status == http.StatusUnauthorized, f.status == http.StatusForbidden, says("api key", "api_key"),
		says("no connected db"): // LiteLLM, of a key that is not its master key
		return e.keyHint()
	case f.refusesImages():
		return "choose a model that can read images, or send none"
	case says("support tool", "tool choice requires", "--jinja"):
		return "choose a model or server that can call tools, or pass --no-tools"
	case says("v1/responses", "responses api") && e.wire.path != "responses":
		return `set api = "responses" for this provider`
	case f.status == http.StatusNotFound && e.isOllama() && says("model"):
		return "fetch the model with `ollama pull`, or see `toolchat models`"
	case f.status == http.StatusNotFound, f.status == http.StatusMethodNotAllowed:
		return "check the model's name with `toolchat models`, and that the base URL ends with the version, such as /v1"
	case f.wait > 0:
		return fmt.Sprintf("try again in %v", f.wait.Round(time.Second))
	case f.retries > 0:
		return "try again later"
	}
	return "check the model's name and the provider's settings"
}

func oneLine(text string) string {
	const longest = 500
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
