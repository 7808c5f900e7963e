package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A decoder fills this package's structs from nodes, and notes every mistake.
type decoder struct {
	file     *File
	problems *Problems
}

// A key is a struct field that a file can set.
type key struct {
	name            string
	index           []int
	named, required bool
	short           string // the key that a bare string stands for
	enum, kinds     []string
}

var keyCache sync.Map

func keysOf(t reflect.Type) []key {
	if cached, ok := keyCache.Load(t); ok {
		return cached.([]key)
	}
	list := func(tag string) []string {
		if tag == "" {
			return nil
		}
		return strings.Split(tag, ",")
	}
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		if name, option, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" {
			keys = append(keys, key{
				name, field.Index, option == "named", option == "required",
				field.Tag.Get("short"), list(field.Tag.Get("enum")), list(field.Tag.Get("for")),
			})
		}
	}
	keyCache.Store(t, keys)
	return keys
}

func find(keys []key, name string) *key {
	for i := range keys {
		if keys[i].name == name {
			return &keys[i]
		}
	}
	return nil
}

func (d *decoder) mistake(n *node, cause, hint string) {
	d.problems.Add(Pos{d.file.Name, n.line}, cause, hint)
}

// table fills a struct whose first field is its Decl.
func (d *decoder) table(to reflect.Value, name string, n *node) {
	before, keys := len(*d.problems), keysOf(to.Type())
	for _, given := range n.children {
		if k := find(keys, given.key); k != nil {
			d.value(to.FieldByIndex(k.index), k, given)
		} else {
			d.mistake(given, fmt.Sprintf("unknown key %.80q", given.key), unknownKeyHint(given.key, keys))
		}
	}
	for i := range keys {
		if k := &keys[i]; k.required && (n.child(k.name) == nil || k.enum == nil && n.child(k.name).blank()) {
			d.mistake(n, k.name+" is missing", fmt.Sprintf(`add %s = "…"`, k.name))
		}
	}
	*declOf(to) = Decl{Name: name, File: d.file, Broken: len(*d.problems) > before, node: n}
}

func declOf(table reflect.Value) *Decl { return table.Field(0).Addr().Interface().(*Decl) }

func unknownKeyHint(given string, keys []key) string {
	if k := find(keysOf(reflect.TypeFor[File]()), given); k != nil && !k.named && given != "hooks" && given != "start" {
		return "this is a top-level setting: move it above the first [table]"
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return Suggest(given, names)
}

func (d *decoder) value(to reflect.Value, k *key, n *node) {
	want := d.assign(to, k, n)
	if want == "" {
		return
	}
	got, err := n.json()
	if err != nil {
		got = []byte("inf or nan")
	}
	d.mistake(n, fmt.Sprintf("%.80s cannot be %.60s", k.name, string(got)), "it must be "+want)
}

// assign returns what was wanted if the value is not that.
func (d *decoder) assign(to reflect.Value, k *key, n *node) (want string) {
	switch target := to.Addr().Interface().(type) {
	case *json.RawMessage:
		var err error
		*target, err = n.json()
		return unless(err == nil, "a value that JSON can hold")
	case *time.Duration:
		*target = n.duration()
		return unless(*target > 0, `a time such as "30s" or "5m", or a number of seconds`)
	case *string:
		if n.shape == isString {
			*target = n.text
		}
		if k.enum != nil && !slices.Contains(k.enum, *target) {
			return `one of "` + strings.Join(k.enum, `", "`) + `"`
		}
		return unless(n.shape == isString, "text in quotes")
	case *bool:
		*target = n.shape == isBoolean && n.text == "true"
		return unless(n.shape == isBoolean, "true or false, without quotes")
	case *int:
		*target, _ = strconv.Atoi(n.text)
		return unless(n.shape == isInteger && *target > 0, "a whole number above 0, without quotes")
	case *ExitCode:
		code, err := strconv.ParseUint(n.text, 10, 8)
		*target = ExitCode(code)
		return unless(n.shape == isInteger && err == nil, "a whole number from 0 to 255")
	case *float64:
		var ok bool
		*target, ok = n.number()
		return unless(ok, "a number, without quotes")
	}
	return d.assignComposite(to, k, n)
}

func (d *decoder) assignComposite(to reflect.Value, k *key, n *node) (want string) {
	switch {
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return d.assign(to.Elem(), k, n)
	case to.Kind() == reflect.Struct && n.table():
		d.table(to, n.key, n)
	case to.Kind() == reflect.Struct && n.shape == isString && k.short != "":
		d.table(to, n.key, &node{line: n.line, children: []*node{{key: k.short, line: n.line, shape: isString, text: n.text}}})
	case to.Kind() == reflect.Struct:
		*declOf(to) = Decl{Name: n.key, File: d.file, Broken: true, node: n}
		if k.short != "" {
			return fmt.Sprintf("its %s in quotes, or a table of keys", k.short)
		}
		return "a table of keys"
	case to.Kind() == reflect.Map && n.table():
		to.Set(reflect.MakeMapWithSize(to.Type(), len(n.children)))
		for _, item := range n.children {
			element := reflect.New(to.Type().Elem()).Elem()
			d.value(element, &key{name: item.key}, item)
			to.SetMapIndex(reflect.ValueOf(item.key), element)
		}
	case to.Kind() == reflect.Map:
		return `a table, such as { name = "value" }`
	case k.named && n.table(), !k.named && n.list():
		to.Set(reflect.MakeSlice(to.Type(), len(n.children), len(n.children)))
		each := &key{short: k.short}
		for i, item := range n.children {
			each.name = cmp.Or(item.key, k.name)
			d.value(to.Index(i), each, item)
		}
	case k.named:
		return fmt.Sprintf("a table with a key for each name, in single brackets: [%s.NAME]", k.name)
	case to.Type().Elem().Kind() == reflect.Struct:
		return fmt.Sprintf("a list of tables, in double brackets: [[%s]]", k.name)
	default:
		return `a list in brackets, such as ["a", "b"]`
	}
	return ""
}

func unless(ok bool, want string) string {
	if ok {
		return ""
	}
	return want
}
