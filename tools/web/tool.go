package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"toolchat/tools"
	"toolchat/tools/template"
)

// Config declares a url tool.
type Config struct {
	URL     string                     // may hold placeholders and ${NAME}
	Method  string                     // if empty: POST with a Body, else GET
	Headers map[string]string          // values may hold placeholders and ${NAME}
	Body    map[string]json.RawMessage // sent as JSON unless nil; strings may hold placeholders
	JQ      string                     // picks from a JSON reply

	Params    []tools.Param
	HasParams bool // a params table or a whole schema was given
}

type tool struct {
	Config
	address *address
	headers []header
	body    *node // nil if there is none
	jq      *gojq.Code
}

// New checks a declaration and makes its tool. It sends nothing and reads no variable.
func New(spec tools.Spec, config Config) (_ tools.Tool, err error) {
	t := &tool{Config: config}
	if t.Method == "" && t.Body != nil {
		t.Method = http.MethodPost
	}
	if t.Method = strings.ToUpper(cmp.Or(t.Method, http.MethodGet)); !isToken(t.Method) {
		return nil, fmt.Errorf("method: %q is not an HTTP method; use GET, POST, PUT, PATCH or DELETE", config.Method)
	}
	texts := []string{t.URL}
	for _, name := range slices.Sorted(maps.Keys(t.Headers)) {
		h, err := newHeader(name, t.Headers[name])
		if err != nil {
			return nil, fmt.Errorf("headers: %w", err)
		}
		t.headers, texts = append(t.headers, h), append(texts, t.Headers[name])
	}
	if t.Body != nil {
		body, err := json.Marshal(t.Body)
		if err != nil {
			return nil, fmt.Errorf("body: %w", err)
		}
		t.body = newNode(body, &texts)
	}
	if t.Params, err = template.Declare(&spec, t.Params, t.HasParams, texts...); err != nil {
		return nil, err
	}
	if t.address, err = newAddress(t.URL, t.Params, spec.With); err != nil {
		return nil, fmt.Errorf("url: %w", err)
	}
	if t.JQ != "" {
		if t.jq, err = compileJQ(t.JQ); err != nil {
			return nil, fmt.Errorf("jq: %w", err)
		}
	}
	spec.Kind = "url"
	spec.Description = cmp.Or(spec.Description, t.Method+" "+t.address.public())
	if spec.Effect == "" && t.Method == http.MethodGet {
		spec.Effect = tools.Read
	}
	return tools.Planned(spec, t.prepare), nil
}

func (t *tool) prepare(_ context.Context, call *tools.Call) (tools.Plan, error) {
	d, err := t.draft(call.Args)
	if err != nil {
		return tools.Plan{}, err
	}
	request, err := d.request()
	if err != nil {
		return tools.Plan{}, err
	}
	return tools.Plan{
		Preview: d.preview(t.JQ),
		Run:     func(ctx context.Context) tools.Result { return t.send(request.WithContext(ctx), call.Tool.MaxOutput) },
	}, nil
}
