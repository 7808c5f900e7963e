package provider

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// A listing is a model as its server describes it.
type listing struct {
	id     string
	window int
	tools  bool // it is known to call tools
	noChat bool
}

// list returns the server's chat models, in its own order.
func (e *endpoint) list(ctx context.Context, timeout time.Duration) ([]listing, error) {
	if err := e.checkKey(); err != nil {
		return nil, err
	}
	to := e.base.JoinPath("models")
	if e.API == "anthropic" && to.RawQuery == "" {
		to.RawQuery = "limit=1000" // the default is a page of 20
	}
	reply, err := e.fetch(ctx, to, nil, timeout)
	if err != nil {
		return nil, err
	}
	if !reply.IsArray() {
		if reply = reply.Get("data"); !reply.Exists() {
			return nil, e.explain(&fault{words: "the reply is not a list of models", hint: "check that the base URL ends with the version, such as /v1"})
		}
	}
	var models []listing
	for _, entry := range reply.Array() {
		m := listing{id: entry.Get("id").Str}
		if e.Name == "gemini" || e.home.Name == "gemini" {
			m.id = strings.TrimPrefix(m.id, "models/")
		}
		if m.read(entry); m.id != "" && !m.noChat && oneLine(m.id) == m.id {
			models = append(models, m)
		}
	}
	return models, nil
}

// read takes what any of the servers says about a model.
func (m *listing) read(entry gjson.Result) {
	for _, path := range []string{"loaded_context_length", "max_model_len", "meta.n_ctx", "context_length", "context_window", "max_input_tokens"} {
		m.window = cmp.Or(m.window, max(0, int(entry.Get(path).Int())))
	}
	can := entry.Get("capabilities")
	has := func(list gjson.Result, names ...string) bool {
		return slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return slices.Contains(names, item.Str) })
	}
	m.tools = m.tools || has(can, "tools", "tool_use") || can.Get("function_calling").Bool() || has(entry.Get("supported_parameters"), "tools")
	m.noChat = has(can, "embedding") || can.Get("completion_chat").Type == gjson.False ||
		containsAny(strings.ToLower(m.id+" "+entry.Get("type").Str), notForChat...)
}

var notForChat = []string{
	"embed", "rerank", "bge-", "minilm", "mpnet", "e5-large", "e5-base", "e5-small", "gte-", "paraphrase-", "whisper", "tts", "transcribe",
	"dall-e", "gpt-image", "imagen", "sora-", "veo-", "moderation", "realtime", "prompt-guard", "davinci-002", "babbage-002",
}

// pick chooses among models: the usual one, or else the first that can call tools, or else the first.
func (e *endpoint) pick(ctx context.Context, models []listing, usual string) listing {
	if i := slices.IndexFunc(models, func(m listing) bool { return m.id == usual }); i >= 0 {
		return models[i]
	}
	ctx, cancel := context.WithTimeout(ctx, 3*probeTimeout)
	defer cancel()
	for i := range models {
		if !models[i].tools {
			models[i].read(e.details(ctx, models[i].id))
		}
		if models[i].tools && !models[i].noChat {
			return models[i]
		}
	}
	return models[max(0, slices.IndexFunc(models, func(m listing) bool { return !m.noChat }))]
}

// details asks a local server's own API for what its list leaves out. A model can be picked without.
func (e *endpoint) details(ctx context.Context, id string) (reply gjson.Result) {
	switch {
	case e.isOllama():
		reply, _ = e.fetch(ctx, e.base.JoinPath("../api/show"), tools.JSON(map[string]string{"model": id}), listTimeout)
	case e.Name == "lmstudio" || e.home.Name == "lmstudio":
		reply, _ = e.fetch(ctx, e.base.JoinPath("../api/v0/models", url.PathEscape(id)), nil, listTimeout)
	}
	return reply
}

// fetch makes one attempt at a small request.
func (e *endpoint) fetch(ctx context.Context, to *url.URL, body []byte, timeout time.Duration) (gjson.Result, error) {
	request, err := e.newRequest(ctx, to, body)
	if err != nil {
		return gjson.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var reply []byte
	stream, err := e.send(request.WithContext(ctx))
	if err == nil {
		defer stream.close()
		reply, err = io.ReadAll(io.LimitReader(stream, maxReply))
	}
	if f, isFault := errors.AsType[*fault](err); isFault {
		err = e.explain(f)
	}
	return gjson.ParseBytes(reply), err
}
