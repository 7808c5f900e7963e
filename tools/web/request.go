package web

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"toolchat/tools"
	"toolchat/tools/template"
)

type header struct {
	name  string
	value template.Filled
}

func newHeader(name, text string) (header, error) {
	value, _ := template.Parse(text) // Declare reports its mistakes
	h := header{http.CanonicalHeaderKey(name), value}
	switch {
	case !isToken(name):
		return h, fmt.Errorf("%q can't name a header; use letters, digits and -", name)
	case hasControl(text):
		return h, fmt.Errorf("%s holds a line break or a control character; take it out", name)
	case h.name == "Host" && firstName(value) != "":
		return h, errors.New("a placeholder in Host could change the host; write the name out")
	}
	return h, nil
}

func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
}

// A draft is a request with its arguments in place, and each ${NAME} still unread.
type draft struct {
	method       string
	origin, rest template.Filled
	headers      []header
	body         []byte
}

func (t *tool) draft(args tools.Args) (_ *draft, err error) {
	d := &draft{method: t.Method}
	if d.origin, d.rest, err = t.address.fill(args); err != nil {
		return nil, err
	}
	for _, h := range t.headers {
		if lacks(args, h.value) {
			continue
		}
		h.value = template.Fill(h.value, func(name string) string { return strings.Join(args.Strings(name), ", ") })
		for _, part := range h.value {
			switch {
			case part.Name == "":
			case hasControl(part.Text):
				return nil, fmt.Errorf("%s: goes in a header, so it can't hold a line break or a control character", part.Name)
			case h.name == "Cookie" && strings.Contains(part.Text, ";"):
				return nil, fmt.Errorf("%s: goes in a cookie, so it can't hold a semicolon", part.Name)
			}
		}
		d.headers = append(d.headers, h)
	}
	if t.body != nil {
		d.body = t.body.fill(args)
		if !slices.ContainsFunc(d.headers, func(h header) bool { return h.name == "Content-Type" }) {
			d.headers = append(d.headers, header{"Content-Type", literal("application/json")})
		}
	}
	return d, nil
}

// request reads the environment. Its errors never quote what it read, which may be a key.
func (d *draft) request() (*http.Request, error) {
	origin, err := d.origin.Expand()
	if err != nil {
		return nil, fmt.Errorf("url: %w", err)
	}
	if origin, err = checkOrigin(origin); err != nil {
		return nil, fmt.Errorf("url: %s %w", d.origin, err)
	}
	rest, err := d.rest.Expand()
	if err != nil {
		return nil, fmt.Errorf("url: %w", err)
	}
	if strings.HasPrefix(rest, "/") {
		origin = strings.TrimSuffix(origin, "/") // a base URL in a variable often ends in one
	}
	request, err := http.NewRequest(d.method, origin+legal(rest), bytes.NewReader(d.body))
	if err != nil {
		return nil, fmt.Errorf("url: %s%s is not a valid URL; check the variables in it", d.origin, d.rest)
	}
	request.Header.Set("User-Agent", userAgent)
	for _, h := range d.headers {
		value, err := h.value.Expand()
		if err != nil {
			return nil, fmt.Errorf("header %s: %w", h.name, err)
		}
		if value = strings.TrimSpace(value); hasControl(value) {
			return nil, fmt.Errorf("header %s: a variable in %q holds a line break or a control character", h.name, h.value)
		}
		if request.Header.Set(h.name, value); h.name == "Host" {
			request.Host = value
		}
	}
	return request, nil
}

func (d *draft) preview(jq string) tools.Preview {
	target := slices.Concat(d.origin, d.rest)
	text, shell := d.method+" "+target.String(), "curl -sSg"
	if d.method == http.MethodHead {
		shell += " -I"
	} else if d.method != http.MethodGet || d.body != nil {
		shell += " -X " + template.Quote(d.method)
	}
	shell += " " + target.Shell()
	for _, h := range d.headers {
		line := slices.Concat(template.Filled(literal(h.name+": ")), h.value)
		text, shell = text+"\n"+line.String(), shell+" -H "+line.Shell()
	}
	if d.body != nil {
		text, shell = text+"\n\n"+string(d.body), shell+" --data-raw "+template.Quote(string(d.body))
	}
	if jq != "" {
		shell += " | jq -rc " + template.Quote(jq)
	}
	return tools.Preview{Text: text, Shell: shell}
}
