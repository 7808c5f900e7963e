package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"toolchat/internal/expect"
)

// stall sends text, and then nothing until the client goes.
func stall(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if text != "" {
			fmt.Fprint(w, text)
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
	}
}

// drop sends text, and then breaks the connection.
func drop(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if text != "" {
			fmt.Fprint(w, text)
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

func TestRetryVoidsWhatCameBefore(t *testing.T) {
	s := serve(t, drop(""), respond(503, "busy"), drop(chunk(`{"content":"Half"}`)), hello)
	var seen string
	reply, err := s.client(t, Config{}).Generate(t.Context(), ask(), func(d Delta) {
		if seen += d.Text; d.Retry != nil {
			seen += "|"
		}
	})
	must(t, err)
	expect.Equal(t, seen, "||Half|Hello")
	expect.Equal(t, reply.Message.Content, "Hello")
	expect.Equal(t, s.last().body, s.requests()[0].body)
}

func TestBreakAfterTheFinishLosesNothing(t *testing.T) {
	s := serve(t, drop(chunk(`{"content":"Hi"}`)+finish))
	expect.Equal(t, generate(t, s.client(t, Config{}), ask()).Message.Content, "Hi")
	expect.Equal(t, len(s.requests()), 1)
}

func TestConnectionIsKeptAndReplacedQuietly(t *testing.T) {
	s := serve(t, hello, drop(""), hello)
	c := s.client(t, Config{})
	for range 2 {
		_, err := c.Generate(t.Context(), ask(), func(d Delta) { expect.Equal(t, d.Retry, nil) })
		must(t, err)
	}
	expect.Equal(t, s.requests()[1].RemoteAddr, s.requests()[0].RemoteAddr)
	holds(t, fmt.Sprint(s.last().Header)+c.LastRequest(), "!Idempotency")
}

func TestBackoff(t *testing.T) {
	for _, test := range []struct {
		asked, least, most time.Duration
		retries            int
	}{
		{0, 9 * time.Second, 11 * time.Second, 5},
		{25 * time.Second, 50 * time.Second, 50 * time.Second, 2},
		{time.Minute, time.Minute, time.Minute, 1},
		{61 * time.Second, 0, 0, 0},
	} {
		b := backoff{limits: defaultLimits}
		for again := true; again; {
			_, again = b.next(&fault{retries: maxRetries, wait: test.asked})
		}
		if b.made != test.retries || b.waited < test.least || b.waited > test.most {
			t.Errorf("%+v: %d retries in %v", test, b.made, b.waited)
		}
	}
}

// The test cancels as the wait begins, which also shows that a wait can be cancelled.
func TestRetryAfter(t *testing.T) {
	for name, test := range map[string]struct {
		reply http.HandlerFunc
		want  time.Duration
	}{
		"seconds":      {respond(429, "", "Retry-After", "30"), 30 * time.Second},
		"fraction":     {respond(503, "", "Retry-After", "1.5"), 1500 * time.Millisecond},
		"milliseconds": {respond(429, "", "Retry-After", "3", "Retry-After-Ms", "2500"), 2500 * time.Millisecond},
		"date":         {respond(429, "", "Date", "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After", "Mon, 01 Jan 2001 00:00:40 GMT"), 40 * time.Second},
		"in the body":  {respond(429, `[{"error":{"message":"You exceeded your current quota","details":[{"retryDelay": "17s"}]}}]`), 17 * time.Second},
		"nonsense":     {respond(429, "", "Retry-After", "NaN"), 0},
		"negative":     {respond(429, "", "Retry-After", "-5"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := serve(t, test.reply).client(t, Config{}).Generate(ctx, ask(), func(d Delta) {
				expect.Equal(t, d.Retry.Wait.Truncate(time.Millisecond), test.want)
				cancel()
			})
			expect.Equal(t, err, context.Canceled)
		})
	}
}

func TestSilence(t *testing.T) {
	for _, before := range []string{"", chunk(`{"content":"Half"}`)} {
		c := serve(t, stall(before)).client(t, Config{})
		c.endpoint.limits.idle = 20 * time.Millisecond
		holds(t, failure(t, c).Error(), "silent for 20ms")
	}
}

func TestServerThatNeverCloses(t *testing.T) {
	for _, end := range []string{finish, finish + "data: [DONE]\n\n"} {
		c := serve(t, stall(chunk(`{"content":"Hi"}`)+end)).client(t, Config{})
		c.endpoint.limits.afterEnd = time.Millisecond
		expect.Equal(t, generate(t, c, ask()).Message.Content, "Hi")
	}
}

func TestAnEarlyFinishDoesNotRunACallWithoutItsArguments(t *testing.T) {
	c := serve(t, stall(chunk(`{"tool_calls":[{"id":"a","function":{"name":"echo","arguments":""}}]}`)+finish)).client(t, Config{})
	c.endpoint.limits.afterEnd, c.endpoint.limits.idle = time.Millisecond, 50*time.Millisecond
	holds(t, failure(t, c).Error(), "silent for 50ms")
}

func TestKeepAlivesOutlastTheIdleLimit(t *testing.T) {
	t.Parallel()
	c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		beat := time.Tick(20 * time.Millisecond)
		for range 75 {
			fmt.Fprint(w, ": wait\n\n")
			_ = http.NewResponseController(w).Flush()
			<-beat
		}
		fmt.Fprint(w, chunk(`{"content":"Hello"}`)+finish)
	}).client(t, Config{})
	c.endpoint.limits.idle = time.Second
	expect.Equal(t, generate(t, c, ask()).Message.Content, "Hello")
}

func TestTextComesAsItArrivesAndCanBeCancelled(t *testing.T) {
	s := serve(t, stall(chunk(`{"content":"Half"}`)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := s.client(t, Config{}).Generate(ctx, ask(), func(d Delta) {
		expect.Equal(t, d.Text, "Half")
		cancel()
	})
	expect.Equal(t, errors.Is(err, context.Canceled), true)
	expect.Equal(t, len(s.requests()), 1)
}

func TestRedirects(t *testing.T) {
	for _, api := range apis {
		elsewhere := serve(t, greet)
		home := serve(t, respond(308, "", "Location", "/v2/"+wires[api].path), respond(307, "", "Location", elsewhere.URL+"/"+wires[api].path))
		generate(t, home.client(t, Config{API: api, BaseURL: home.URL + "/v1?key=in-the-url", Headers: map[string]string{"X-Team": "blue"}}), ask())
		holds(t, fmt.Sprint(home.last().Header), testKey, "blue")
		holds(t, fmt.Sprint(elsewhere.last().Header), "!"+testKey, "!blue", "!in-the-url")
		expect.Equal(t, elsewhere.last().body, home.last().body)
	}
}

func TestRedirectThatCannotBeFollowed(t *testing.T) {
	for _, status := range []int{301, 307} { // one would lose the body, and the other never ends
		c := serve(t, respond(status, "", "Location", "/login?token=private")).client(t, Config{})
		holds(t, failure(t, c).Error(), "/login; change the base URL", "!private")
	}
}

func TestProxyFromTheEnvironment(t *testing.T) {
	c, err := New(Config{BaseURL: "http://model.invalid/v1"}, "m")
	must(t, err)
	expect.Equal(t, generate(t, c, ask()).Message.Content, "proxied http://model.invalid/v1/chat/completions")
}

func TestTLSMistakes(t *testing.T) {
	untrusted := &server{Server: httptest.NewUnstartedServer(hello)}
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	holds(t, failure(t, untrusted.client(t, Config{})).Error(), "SSL_CERT_FILE")

	plain := serve(t, hello)
	c := plain.client(t, Config{BaseURL: strings.Replace(plain.URL, "http", "https", 1)})
	holds(t, failure(t, c).Error(), "begin the base URL with http://")
}
