package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file as its byte order mark says, and makes its line ends "\n".
func Text(content []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // these decoders never fail
	return strings.ReplaceAll(string(decoded), "\r\n", "\n")
}

// parseTOML reads text that starts at a line of a file.
func parseTOML(text string, start Pos, problems *Problems) (map[string]any, place, bool) {
	var values map[string]any
	meta, err := toml.Decode(text, &values)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		lines := strings.Split(text, "\n")
		line := min(max(syntax.Position.Line, 1), len(lines))
		problems.Add(Pos{start.File, start.Line + line - 1}, syntax.Message, syntaxHint(syntax.Message, lines[line-1]))
	} else if err != nil {
		problems.Add(start, err.Error(), "")
	}
	if err != nil {
		return nil, place{}, false
	}
	return values, newPlace(start.File, text, start.Line, meta.Keys()), true
}

func syntaxHint(message, line string) string {
	switch {
	case strings.Contains(message, "UTF-8") || strings.Contains(message, "NULL"):
		return "save the file as UTF-8"
	case strings.Contains(message, "escape"):
		return `inside "…" a backslash starts an escape; write it twice, or put the text in '…'`
	case strings.Contains(message, "already"):
		return "each name and key may stand once; rename or remove one"
	case strings.ContainsAny(line, "“”‘’"):
		return `this line has curly quotes; type straight ones (" or ')`
	case strings.ContainsAny(line, "\u00a0\u200b\u3000\ufeff"):
		return "this line has an invisible or non-breaking space; type it again"
	case strings.Contains(message, "newline") && strings.Contains(message, "string"):
		return "close the quote, or put text of several lines in '''…'''"
	case strings.Count(line, `"`) > 2:
		return `to have " inside a value, put the value in '…' or '''…'''`
	}
	return `a line is a [table] or key = value, with text in quotes: command = "ls"`
}

// parse fills in a file from its TOML text. name is how messages call it.
func (f *File) parse(name, text string, problems *Problems) {
	values, at, ok := parseTOML(text, Pos{name, 1}, problems)
	if !ok {
		f.Broken = true
		return
	}
	(&decoder{f, problems}).table(reflect.ValueOf(f).Elem(), name, values, at)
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
	for _, k := range keysOf(reflect.TypeFor[Tool]()) {
		switch {
		case !t.Has(k.name):
		case slices.Contains(kinds, k.name) && k.name != kind:
			mistake(k.name, fmt.Sprintf("it is a %s tool, so it cannot have %s too", kind, k.name), "keep one, or make two tools")
		case k.name == kind && t.values[kind] == "":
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
