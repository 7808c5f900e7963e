package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file as its byte order mark says, and makes its line ends "\n".
func Text(content []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // these decoders never fail
	return strings.ReplaceAll(string(decoded), "\r\n", "\n")
}

// parse fills in a file from its TOML text.
func (f *File) parse(text string, problems *Problems) {
	root := parseTOML(text, Pos{f.Name, 1}, problems)
	if root == nil {
		f.Broken = true
		return
	}
	(&decoder{f, problems}).table(reflect.ValueOf(f).Elem(), f.Name, root)
	for i := range f.Tools {
		f.Tools[i].check(problems)
	}
}

var kinds = []string{"builtin", "command", "url", "sql", "form", "agent"}

// Kind is the key that says what the tool does, or "script".
func (t *Tool) Kind() string {
	if t.Script {
		return "script"
	}
	if at := slices.IndexFunc(kinds, t.Has); at >= 0 {
		return kinds[at]
	}
	return ""
}

// check reports keys that do not go together.
func (t *Tool) check(problems *Problems) {
	mistake := func(key, cause, hint string) {
		problems.Add(t.At(key), fmt.Sprintf("tool %s: %s", t.Name, cause), hint)
		t.Broken = true
	}
	kind := t.Kind()
	if kind == "" {
		if !t.Broken { // else a misspelt key is the likely cause
			mistake("", "nothing says what it does", `add command = "…", or one of builtin, url, sql, form, agent`)
		}
		return
	}
	keys := keysOf(reflect.TypeFor[Tool]())
	for _, given := range t.node.children {
		switch k := find(keys, given.key); {
		case k == nil:
		case slices.Contains(kinds, k.name) && k.name != kind:
			mistake(k.name, fmt.Sprintf("it is a %s tool, so it cannot have %s too", kind, k.name), "keep one, or make two tools")
		case k.name == kind && given.blank():
			mistake(k.name, kind+" is empty", "fill it in, or remove the tool")
		case len(k.kinds) > 0 && !slices.Contains(k.kinds, kind):
			mistake(k.name, fmt.Sprintf("%s means nothing to a %s tool", k.name, kind), "it is for: "+strings.Join(k.kinds, ", "))
		}
	}
	if t.Has("params") && t.Has("schema") {
		mistake("schema", "it has both params and schema", "keep one")
	}
	if ask := string(t.Ask); ask != "" && ask != "true" && ask != "false" && ask[0] != '"' {
		mistake("ask", "ask cannot be "+ask, "it must be true, false, or a condition such as 'args.amount > 100'")
	}
}
