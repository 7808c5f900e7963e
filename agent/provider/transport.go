package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// limits are the times that an endpoint keeps to.
type limits struct {
	idle       time.Duration // silence, which may be a model that is loading
	afterEnd   time.Duration // silence after the finish, when only usage is to come
	firstRetry time.Duration // doubles each time
}

var defaultLimits = limits{idle: 5 * time.Minute, afterEnd: 3 * time.Second, firstRetry: 300 * time.Millisecond}

const (
	maxRetries   = 5 // 0.3 + 0.6 + 1.2 + 2.4 + 4.8 s
	maxWait      = time.Minute
	dialTimeout  = 10 * time.Second
	drainTimeout = 50 * time.Millisecond
	maxErrorBody = 64 << 10
	// Framing can be fifty times the text that it carries.
	maxStream = 8 * maxReply
)

var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		CheckRedirect: checkRedirect,
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
			TLSHandshakeTimeout: dialTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     90 * time.Second,
			ReadBufferSize:      readBuffer,
			WriteBufferSize:     readBuffer,
		},
	}
})

// checkRedirect keeps keys and declared headers from any other origin.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	if len(via) > maxRedirects || next.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	if !sameOrigin(next.URL, via[0].URL) {
		next.Header = plainHeader()
	}
	return nil
}

func plainHeader() http.Header {
	return http.Header{"Content-Type": {"application/json"}, "User-Agent": {"toolchat"}}
}

// newRequest makes a POST of body, or a GET if there is none.
func (e *endpoint) newRequest(ctx context.Context, to *url.URL, body []byte) (*http.Request, error) {
	key, err := e.loadKey(ctx)
	if err != nil {
		return nil, err
	}
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, e.explain(connectionFault(err))
	}
	request.Header = plainHeader()
	// This is not sent. It lets net/http try again at once if a kept connection turns out to be closed.
	request.Header["Idempotency-Key"] = nil
	e.wire.authorize(request.Header, key)
	maps.Copy(request.Header, e.header)
	return request, nil
}

var errSilent = errors.New("silent")

// send returns the body of a successful response. Any other is a *fault.
func (e *endpoint) send(request *http.Request) (*stream, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	s := &stream{ctx: ctx, cancel: cancel, limits: e.limits, patience: e.limits.idle}
	s.timer = time.AfterFunc(s.patience, func() { cancel(errSilent) })
	response, err := httpClient().Do(request.WithContext(ctx)) //nolint:bodyclose // the stream closes it
	if err != nil {
		defer s.close()
		return nil, s.fault(err)
	}
	s.body = response.Body
	if response.StatusCode/100 == 2 {
		return s, nil
	}
	defer s.close()
	s.patience = e.limits.afterEnd
	body, _ := io.ReadAll(io.LimitReader(s, maxErrorBody)) // the status alone will do
	return nil, responseFault(response, string(body))
}

// A stream is a response's body, bounded in size and silence. Its errors are io.EOF or a *fault.
type stream struct {
	ctx        context.Context
	cancel     context.CancelCauseFunc
	body       io.ReadCloser
	limits     limits
	timer      *time.Timer
	patience   time.Duration
	size       int
	beforeRead func()
}

func (s *stream) Read(p []byte) (int, error) {
	s.timer.Stop()
	if s.beforeRead != nil {
		s.beforeRead()
	}
	if s.size > maxStream {
		return 0, tooLarge()
	}
	s.timer.Reset(s.patience)
	n, err := s.body.Read(p)
	s.size += n
	if err != nil && err != io.EOF { //nolint:errorlint // only the bare value is a clean end
		err = s.fault(err)
	}
	return n, err
}

func (s *stream) fault(err error) *fault {
	if errors.Is(context.Cause(s.ctx), errSilent) {
		return &fault{words: fmt.Sprintf("the server was silent for %v", s.patience), hint: "check that the model is loaded, and try again"}
	}
	return connectionFault(err)
}

// drain reads the last few bytes, without which the connection can't be used again.
func (s *stream) drain() {
	s.timer.Reset(drainTimeout)
	_, _ = io.CopyN(io.Discard, s.body, readBuffer)
}

func (s *stream) close() {
	s.timer.Stop()
	if s.body != nil {
		_ = s.body.Close()
	}
	s.cancel(nil)
}

// A backoff decides when the attempts at one request are made.
type backoff struct {
	limits limits
	made   int
	waited time.Duration
}

func (b *backoff) next(f *fault) (wait time.Duration, again bool) {
	wait = b.limits.firstRetry << b.made
	wait = max(wait+rand.N(wait/8+1), f.wait)
	if b.made >= f.retries || b.waited+wait > maxWait {
		return 0, false
	}
	b.made++
	b.waited += wait
	return wait, true
}
