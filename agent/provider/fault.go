package provider

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// A fault is a failed attempt. Its words may hold a key until an endpoint describes it.
type fault struct {
	status   int
	words    string
	body     string // all that the server said, in lower case
	hint     string
	retries  int           // how many are worth making
	wait     time.Duration // what the server asked for
	overflow bool
	quota    bool
}

func (f *fault) Error() string { return f.words }

func (f *fault) Is(target error) bool { return f.overflow && target == ErrOverflow }

// passing is a fault that the next attempt may well not have.
func passing(words string) *fault { return &fault{words: words, retries: maxRetries} }

func tooLarge() *fault {
	return &fault{words: fmt.Sprintf("the reply is over the limit of %d MiB", maxReply>>20), hint: "ask for less at a time"}
}

func refused(words string) *fault {
	return &fault{words: strings.TrimSuffix("the model refused to answer: "+words, ": "), hint: "reword the request, or use another model"}
}

func connectionFault(err error) *fault {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // its URL may hold a key
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		return &fault{words: err.Error(), hint: "set SSL_CERT_FILE to trust a private authority"}
	case errors.Is(err, http.ErrSchemeMismatch):
		return &fault{words: err.Error(), hint: "begin the base URL with http://"}
	case strings.Contains(err.Error(), "invalid header field"):
		return &fault{words: "the key or a header has a character that HTTP forbids", hint: "look for a line break in it"}
	case op == nil || op.Op != "dial" && op.Op != "proxyconnect":
		return passing("the connection broke: " + err.Error())
	}
	f := &fault{words: "can't connect: " + op.Err.Error(), hint: "check that the server is running and the base URL is right"}
	if op.Op == "proxyconnect" {
		f.hint = "check the proxy in HTTPS_PROXY or HTTP_PROXY"
	}
	if !op.Timeout() {
		f.retries = 2
	}
	return f
}

func responseFault(response *http.Response, body string) *fault {
	f := serverFault(response.StatusCode, body)
	if to, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		f.hint = "it redirects to " + to.Scheme + "://" + to.Host + to.Path + "; change the base URL"
	}
	f.wait = cmp.Or(retryAfter(response.Header), f.wait)
	if response.Header.Get("X-Should-Retry") == "false" {
		f.retries = 0
	}
	return f
}

// retryAfter returns the wait that a response asks for, or 0.
func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	after := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e7) * float64(time.Second))
	}
	at, err := http.ParseTime(after)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return at.Sub(now) // the server's clock may differ from ours
	}
	return time.Until(at)
}

// serverFault reads what a server said. The status is 0 for an error inside a 200.
func serverFault(status int, body string) *fault {
	body = strings.TrimSpace(body[:min(len(body), maxErrorBody)])
	f := &fault{status: status, body: strings.ToLower(body)}
	if gjson.Valid(body) {
		parsed := gjson.Parse(body)
		f.words = cmp.Or(errorWords(parsed, 0), body)
		f.status = cmp.Or(status, innerStatus(parsed))
	} else {
		f.words = html.UnescapeString(markup().ReplaceAllString(body, " "))
	}
	if _, asked, ok := strings.Cut(f.body, `"retrydelay":`); ok { // Gemini has no Retry-After
		f.wait, _ = time.ParseDuration(gjson.Parse(asked).Str)
	}
	says := func(words ...string) bool { return containsAny(f.body, words...) }
	f.quota = f.status == http.StatusPaymentRequired || says("perday") ||
		f.wait == 0 && (says(quotaWords...) || says(spentWords...) && !says("minute", "second"))
	f.overflow = f.status == http.StatusRequestEntityTooLarge ||
		!slices.Contains([]int{http.StatusTooManyRequests, http.StatusUnauthorized, http.StatusForbidden}, f.status) && !says("rate limit", "rate_limit", "throttl") && overflows(f.body)
	switch f.status {
	case 0:
		if !says("invalid_request", "invalid_prompt", "authentication", "api_key", "api key", "permission", "not_found", "content_filter", "policy") {
			f.retries = maxRetries
		}
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly, http.StatusTooManyRequests:
		f.retries = maxRetries
	default:
		if f.status >= http.StatusInternalServerError && f.status != http.StatusNotImplemented {
			f.retries = maxRetries
		}
	}
	// llama.cpp answers 500 to what it can never do.
	if f.quota || f.overflow || f.status <= http.StatusInternalServerError && says("not supported", "does not support", "--jinja") {
		f.retries = 0
	}
	return f
}

var quotaWords = []string{
	"insufficient_quota", "exceeded your current quota", "quota exhausted", "exhausted your", "exceeded_current_quota",
	"credit balance", "insufficient credit", "insufficient balance", "out of credit", "billing_hard_limit", "billing_error",
	"budget has been exceeded", "budget_exceeded", "monthly quota", "spend limit", "spending limit",
}

// spentWords are also used of limits that pass in a moment.
var spentWords = []string{"quota exceeded", "quota_exceeded", "usage limit", "usage_limit", "per-day", "daily limit"}

var overflowWords = []string{
	"context_length", "context length", "context window", "context_window", "contextwindow", "context size", "context_size",
	"context limit", "maximum context", "context overflow", "prompt is too long", "prompt too long", "input is too long",
	"input too long", "too many tokens", "too many input tokens", "maximum prompt length", "maximum model length", "max_model_len",
	"maximum number of tokens allowed", "input token count", "prompt token count", "reduce the length", "token limit",
	"request_too_large", "too large for model", "maximum allowed input", "`inputs` tokens", "input length", "exceeds max length",
}

// overflows goes by a known wording, or else by a part of the conversation being called too much.
func overflows(body string) bool {
	return containsAny(body, overflowWords...) || excess().MatchString(body) &&
		!containsAny(body, "max_tokens", "_completion_tokens", "output", "string too long", "image", "tool", "function")
}

var excess = sync.OnceValue(func() *regexp.Regexp {
	const subject, tooMuch = `(tokens|context|prompt|input|messages?|conversation|sequence|text bytes)`, `(too long|too large|too many|exceed|is full)`
	return regexp.MustCompile(`\b` + subject + `( \w+){0,3} ` + tooMuch + `|too many( \w+){0,2} ` + subject)
})

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<(?:script|style)\b.*?</(?:script|style)>|<[!/a-z][^>]*>`)
})

// errorWords finds the sentence in an error of any shape.
func errorWords(value gjson.Result, depth int) string {
	const deepest = 6
	switch {
	case depth > deepest:
		return ""
	case value.Type == gjson.String && isObject(value.Str): // a gateway quoting its upstream
		return cmp.Or(errorWords(gjson.Parse(value.Str), depth+1), value.Str)
	case value.IsArray():
		var all []string
		for _, item := range value.ForEach {
			all = append(all, errorWords(item, depth+1))
		}
		return strings.Trim(strings.Join(all, "; "), "; ")
	case value.IsObject():
		for _, key := range []string{"message", "error", "errors", "detail", "msg", "error_description", "title", "Message", "base_resp", "status_msg"} {
			if words := errorWords(value.Get(key), depth+1); words != "" {
				more := cmp.Or(errorWords(value.Get("metadata.raw"), depth+1), value.Get("loc").Raw)
				return strings.TrimSuffix(words+": "+more, ": ")
			}
		}
	}
	return value.Str
}

func innerStatus(body gjson.Result) int {
	for _, path := range []string{"error.code", "error.status", "error.status_code", "0.error.code", "code", "status", "status_code"} {
		if status := body.Get(path).Int(); 400 <= status && status < 600 {
			return int(status)
		}
	}
	return 0
}
