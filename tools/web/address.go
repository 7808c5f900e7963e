package web

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/template"
)

// An address is a URL cut at the author's own punctuation, so that each value's place is known.
type address struct {
	origin   []template.Part   // up to the path; a ${NAME} may bring more
	segments [][]template.Part // of the path
	pairs    [][]template.Part // of the query
	params   map[string]tools.Param
}

func newAddress(text string, params []tools.Param, with tools.Args) (*address, error) {
	parts, _ := template.Parse(strings.TrimSpace(text)) // Declare has reported its mistakes
	parts, fragment, _ := cut(parts, "#")
	if name := firstName(fragment); name != "" {
		return nil, fmt.Errorf("{{%s}} stands after #, which is never sent; write %%23 for a literal #", name)
	}
	parts, query, _ := cut(parts, "?")
	a := &address{segments: split(parts, "/"), pairs: split(query, "&"), params: map[string]tools.Param{}}
	a.origin, a.segments = a.segments[0], a.segments[1:]
	if len(a.segments) > 1 && len(a.segments[0]) == 0 && strings.HasSuffix(template.Filled(a.origin).String(), ":") {
		a.origin, a.segments = slices.Concat(a.origin, literal("//"), a.segments[1]), a.segments[2:]
	}
	for _, group := range slices.Concat(a.segments, a.pairs) {
		legalize(group)
	}
	for _, p := range params {
		a.params[p.Name] = p
	}
	for i, part := range slices.Concat(a.origin, slices.Concat(a.segments...)) {
		switch p := a.params[part.Name]; {
		case part.Name == "" || with.Has(part.Name):
		case i < len(a.origin) && (p.Enum == nil || p.Type == tools.TypeArray):
			return nil, fmt.Errorf("{{%s}} could change the host; put it after a /, or give it an enum", p.Name)
		case !p.Required() && p.Default == nil:
			return nil, fmt.Errorf("{{%s}} is optional, and the address would mean something else without it; give it a default, or move it to the query", p.Name)
		}
	}
	if origin := template.Filled(a.origin).String(); firstName(a.origin) == "" && !strings.Contains(origin, "${") {
		_, err := checkOrigin(origin)
		return a, err
	}
	return a, nil
}

// checkOrigin returns it properly encoded.
func checkOrigin(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return "", errors.New("must begin with http:// or https:// and a host, as in https://api.example.com/items")
	}
	return u.String(), nil
}

// public is the address for a description: without the query and any password, where keys are kept.
func (a *address) public() string {
	written := func(parts []template.Part) string {
		return template.Fill(parts, func(name string) string { return "{" + name + "}" }).String()
	}
	text := written(a.origin)
	if at := strings.LastIndex(text, "@"); at >= 0 {
		scheme, _, _ := strings.Cut(text, ":")
		text = scheme + "://" + text[at+1:]
	}
	for _, segment := range a.segments {
		text += "/" + written(segment)
	}
	return text
}

// fill returns the origin, and the path with the query.
func (a *address) fill(args tools.Args) (origin, rest template.Filled, err error) {
	escaped := func(name string) string {
		items := args.Strings(name)
		for i := range items {
			items[i] = escape(items[i])
		}
		return strings.Join(items, ",")
	}
	for _, segment := range a.segments {
		filled := template.Fill(segment, escaped)
		if err := a.checkSegment(filled); err != nil {
			return nil, nil, err
		}
		rest = append(append(rest, literal("/")...), filled...)
	}
	separator := "?"
	add := func(pair template.Filled) {
		rest, separator = append(append(rest, literal(separator)...), pair...), "&"
	}
	for _, pair := range a.pairs {
		switch {
		case len(pair) == 0 || lacks(args, pair):
		case len(pair) == 2 && strings.HasSuffix(pair[0].Text, "=") && pair[1].Name != "":
			for _, item := range args.Strings(pair[1].Name) {
				add(template.Fill(pair, func(string) string { return escape(item) }))
			}
		default:
			add(template.Fill(pair, escaped))
		}
	}
	return template.Fill(a.origin, args.String), rest, nil
}

// checkSegment refuses what would lead to another resource than the author meant.
// Escaping is not enough, as many servers decode a path before they resolve it.
func (a *address) checkSegment(segment template.Filled) error {
	name := firstName(segment)
	if name == "" {
		return nil
	}
	text := segment.String()
	if p := a.params[name]; text == "" && string(p.Default) != `""` && (p.Min == nil || *p.Min > 0) {
		return fmt.Errorf("%s: is part of the URL's path, so it can't be empty", name)
	}
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	steps := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' })
	climbs := func(step string) bool { return step == ".." || strings.HasPrefix(step, "..;") }
	stays := func(step string) bool { return step == "." }
	if slices.ContainsFunc(steps, climbs) || text != "" && len(slices.DeleteFunc(steps, stays)) == 0 {
		return fmt.Errorf("%s: %q would climb the URL's path; give a plain name", name, tools.Shorten(text, 60))
	}
	return nil
}

// escape leaves only the characters that mean nothing anywhere in a URL.
func escape(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }
