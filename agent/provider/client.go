package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// A Client is one model of one provider.
type Client struct {
	endpoint *endpoint
	name     string
	model    string
	window   int
	learned  atomic.Uint32 // quirks
	last     atomic.Pointer[sent]
}

type sent struct {
	request *http.Request
	body    []byte
}

// New returns a client for a model of the given provider, or for its default
// model if model is empty. It does not use the network.
func New(config Config, model string) (*Client, error) {
	fromEnv := ""
	if config.BaseURL == "" && config.APIKey == "" {
		fromEnv = environmentURL(config.Name)
	}
	e, err := newEndpoint(presets, config, fromEnv)
	if err != nil {
		return nil, err
	}
	if config.APIKey != "" {
		e.APIKeyEnv = ""
	}
	if model = cmp.Or(model, e.Model); model == "" {
		return nil, fmt.Errorf("%w: %s has no default, so name one", ErrNoModel, e.address())
	}
	return newClient(e, listing{id: model})
}

func newClient(e *endpoint, model listing) (*Client, error) {
	if err := e.checkKey(); err != nil {
		return nil, err
	}
	for key, value := range e.Body {
		if !json.Valid(value) {
			return nil, fmt.Errorf("the body field %q of %s is not valid JSON", key, e.address())
		}
	}
	c := &Client{endpoint: e, model: model.id, window: cmp.Or(e.ContextWindow, model.window)}
	c.name = strings.TrimPrefix(e.Name+"/", "/") + model.id
	for _, w := range e.home.windows {
		if c.window == 0 && strings.HasPrefix(model.id, w.prefix) {
			c.window = w.tokens
		}
	}
	c.learned.Store(uint32(e.quirks | modelQuirks(model.id)))
	return c, nil
}

// Name returns the model's name as the user would write it.
func (c *Client) Name() string { return c.name }

// ContextWindow returns how many tokens the model can read, or 0 if that is not known.
func (c *Client) ContextWindow() int { return c.window }

// LastRequest returns the latest request as it was sent, with keys masked, or "" before the first.
func (c *Client) LastRequest() string {
	last := c.last.Load()
	if last == nil {
		return ""
	}
	var out strings.Builder
	fmt.Fprintln(&out, last.request.Method, last.request.URL.Redacted())
	for _, name := range slices.Sorted(maps.Keys(last.request.Header)) {
		if last.request.Header[name] == nil {
			continue
		}
		value := last.request.Header.Get(name)
		if namesSecret(name) {
			value = masked
		}
		fmt.Fprintf(&out, "%s: %s\n", name, value)
	}
	fmt.Fprintf(&out, "\n%s", last.body)
	return c.endpoint.mask(out.String())
}

// Generate asks for a reply, and asks again after faults that may pass. watch may be nil.
func (c *Client) Generate(ctx context.Context, request *Request, watch func(Delta)) (*Reply, error) {
	if watch == nil {
		watch = func(Delta) {}
	}
	e, cache := c.endpoint, cmp.Or(request.Cache, new(Cache))
	d := dialect{wire: e.wire, origin: e.Name + "/" + c.model, server: e.wire.path + "@" + e.base.Hostname()}
	d.quirks, d.stale = quirk(c.learned.Load()), cache.stale.Load()
	body, err := cache.body(d, c.model, request, e.Body)
	if err != nil {
		return nil, err
	}
	retries := backoff{limits: e.limits}
	for {
		draft := newDraft(request, watch)
		reply, err := c.attempt(ctx, d, body, draft)
		if err == nil {
			c.learned.Or(uint32(d.quirks &^ noImages))
			cache.stale.Store(d.stale)
			c.settleUsage(request, reply, draft, cache)
			return reply, nil
		}
		f, isFault := errors.AsType[*fault](err)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if !isFault {
			return nil, err
		}
		if adapted := c.adapt(&d, f, request, cache, body); adapted != nil {
			if body = adapted; draft.size > 0 {
				watch(Delta{Retry: &Retry{Reason: e.describe(f)}})
			}
			continue
		}
		wait, again := retries.next(f)
		if !again {
			return nil, e.explain(f)
		}
		watch(Delta{Retry: &Retry{Reason: e.describe(f), Wait: wait}})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// adapt looks for a quirk that explains a rejection and changes the request, and returns the new body.
func (c *Client) adapt(d *dialect, f *fault, request *Request, cache *Cache, rejected []byte) []byte {
	for _, q := range f.remedies(request) {
		tried := d.with(q, request.Messages)
		if body, err := cache.body(tried, c.model, request, c.endpoint.Body); err == nil && !bytes.Equal(body, rejected) {
			*d = tried
			return body
		}
	}
	return nil
}

func (c *Client) attempt(ctx context.Context, d dialect, body []byte, draft *draft) (*Reply, error) {
	e := c.endpoint
	request, err := e.newRequest(ctx, e.base.JoinPath(e.wire.path), body)
	if err != nil {
		return nil, err
	}
	c.last.Store(&sent{request, body})
	stream, err := e.send(request)
	if err != nil {
		return nil, err
	}
	defer stream.close()
	decoder := e.wire.decoder(draft)
	if err := readReply(stream, draft, decoder); err != nil {
		return nil, err
	}
	message, err := draft.message()
	if err != nil {
		return nil, err
	}
	message.Origin, message.State = d.origin, d.seal(decoder.state())
	for i, call := range message.Calls {
		message.Calls[i].State = d.seal(call.State)
	}
	limit := gjson.ParseBytes(e.Body[e.wire.limit]).Int()
	return &Reply{Message: message, Usage: draft.usage, Cut: draft.cut || limit > 0 && limit == int64(draft.usage.Output)}, nil
}

var _ Model = (*Client)(nil)
