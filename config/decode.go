package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// A decoder fills this package's structs from the TOML library's generic values.
// The library's own decoder stops at the first mistake, and ignores case in keys.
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
	list := func(tag string) []string { return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' }) }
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

// table fills a struct that embeds Decl.
func (d *decoder) table(to reflect.Value, name string, values map[string]any, at place) {
	before, keys := len(*d.problems), keysOf(to.Type())
	for given, value := range values {
		if i := slices.IndexFunc(keys, func(k key) bool { return k.name == given }); i >= 0 {
			d.value(to.FieldByIndex(keys[i].index), keys[i], value, at.child(given))
		} else {
			d.problems.Add(at.child(given).pos(), fmt.Sprintf("unknown key %q", given), unknownKeyHint(given, keys))
		}
	}
	for _, k := range keys {
		if k.required && (values[k.name] == nil || values[k.name] == "") {
			d.problems.Add(at.pos(), k.name+" is missing", fmt.Sprintf(`add %s = "…"`, k.name))
		}
	}
	decl := to.FieldByName("Decl").Addr().Interface().(*Decl)
	*decl = Decl{Name: name, File: d.file, Broken: len(*d.problems) > before, place: at, values: values}
}

func unknownKeyHint(given string, keys []key) string {
	if slices.ContainsFunc(keysOf(reflect.TypeFor[File]()), func(k key) bool { return k.name == given && !k.named }) {
		return "this is a top-level setting: move it above the first [table]"
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return Suggest(given, names)
}

func (d *decoder) value(to reflect.Value, k key, value any, at place) {
	want := d.assign(to, k, value, at)
	if want != "" {
		got, _ := toJSON(value)
		d.problems.Add(at.pos(), fmt.Sprintf("%s cannot be %.60s", k.name, string(got)), "it must be "+want)
	}
}

// assign returns what was wanted if the value is not that.
func (d *decoder) assign(to reflect.Value, k key, value any, at place) (want string) {
	switch target := to.Addr().Interface().(type) {
	case *json.RawMessage:
		var err error
		*target, err = toJSON(value)
		return unless(err == nil, "a value that JSON can hold")
	case *time.Duration:
		*target = toDuration(value)
		return unless(*target > 0, `a time such as "30s" or "5m", or a number of seconds`)
	case *string:
		text, ok := value.(string)
		if *target = text; len(k.enum) > 0 {
			return unless(slices.Contains(k.enum, text), `one of "`+strings.Join(k.enum, `", "`)+`"`)
		}
		return unless(ok, "text in quotes")
	case *bool:
		_, ok := value.(bool)
		*target = value == true
		return unless(ok, "true or false, without quotes")
	case *int:
		number, _ := value.(int64)
		*target = int(number)
		return unless(number > 0, "a whole number above 0, without quotes")
	case *ExitCode:
		number, ok := value.(int64)
		*target = ExitCode(number)
		return unless(ok && int64(*target) == number, "a whole number from 0 to 255")
	case *float64:
		var ok bool
		*target, ok = toNumber(value)
		return unless(ok, "a number, without quotes")
	}
	return d.assignComposite(to, k, value, at)
}

func (d *decoder) assignComposite(to reflect.Value, k key, value any, at place) (want string) {
	values, isTable := value.(map[string]any)
	switch {
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return d.assign(to.Elem(), k, value, at)
	case to.Kind() == reflect.Struct:
		if text, ok := value.(string); ok && k.short != "" {
			values, isTable = map[string]any{k.short: text}, true
		}
		if isTable {
			d.table(to, k.name, values, at)
		} else {
			*to.FieldByName("Decl").Addr().Interface().(*Decl) = Decl{Name: k.name, File: d.file, Broken: true, place: at}
		}
		return unless(isTable, "a table of keys")
	case to.Kind() == reflect.Map && isTable:
		to.Set(reflect.MakeMapWithSize(to.Type(), len(values)))
		for name, item := range values {
			element := reflect.New(to.Type().Elem()).Elem()
			d.value(element, key{name: name}, item, at.child(name))
			to.SetMapIndex(reflect.ValueOf(name), element)
		}
	case k.named && isTable:
		names := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
			return cmp.Compare(at.child(a).index, at.child(b).index)
		})
		to.Set(reflect.MakeSlice(to.Type(), len(names), len(names)))
		for i, name := range names {
			d.value(to.Index(i), key{name: name, short: k.short}, values[name], at.child(name))
		}
	case k.named:
		return fmt.Sprintf("a table with a key for each name, in single brackets: [%s.NAME]", k.name)
	case to.Kind() == reflect.Map:
		return `a table, such as { name = "value" }`
	default:
		items := reflect.ValueOf(value)
		if items.Kind() != reflect.Slice && to.Type().Elem().Kind() == reflect.Struct {
			return fmt.Sprintf("a list of tables, in double brackets: [[%s]]", k.name)
		} else if items.Kind() != reflect.Slice {
			return `a list in brackets, such as ["a", "b"]`
		}
		to.Set(reflect.MakeSlice(to.Type(), items.Len(), items.Len()))
		for i := range items.Len() {
			d.value(to.Index(i), k, items.Index(i).Interface(), at.item(i))
		}
	}
	return ""
}

func unless(ok bool, want string) string {
	if ok {
		return ""
	}
	return want
}
