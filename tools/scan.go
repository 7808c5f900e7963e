package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// methodMark begins the name of each method that is a tool.
const methodMark = "Tool"

// A Describer gives options to the tools made of its methods, by the method's name.
type Describer interface {
	Describe() map[string][]Option
}

// Scan registers the marked methods of value as the tools of a module. See [Methods].
func (r *Registry) Scan(module string, value any) error {
	found, err := Methods(module, value)
	if err != nil {
		return err
	}
	return r.Register(found...)
}

// Methods makes a tool of each method whose name is Tool and a capitalised word.
// It has the form of a [Func], though it may leave out the arguments:
//
//	func (s *Shop) ToolFindOrder(ctx context.Context, args findArgs) (Order, error)
//
// That tool is find_order, described as "Find order", unless value is a
// [Describer] that says otherwise. An empty module is named after the type: shop.
func Methods(module string, value any) ([]Tool, error) {
	receiver := reflect.ValueOf(value)
	if !reflect.Indirect(receiver).IsValid() {
		return nil, fmt.Errorf("cannot scan a nil %T", value)
	}
	module = cmp.Or(module, strings.Join(words(reflect.Indirect(receiver).Type().Name()), "_"))
	var options map[string][]Option
	if describer, ok := value.(Describer); ok {
		options = maps.Clone(describer.Describe())
	}
	var found []Tool
	for i := range receiver.NumMethod() {
		name := receiver.Type().Method(i).Name
		title, marked := strings.CutPrefix(name, methodMark)
		if !marked || strings.IndexFunc(title, unicode.IsUpper) != 0 {
			continue
		}
		tool, err := methodTool(module, words(title), receiver.Method(i), options[name])
		if err != nil {
			return nil, fmt.Errorf("%T.%s: %w", value, name, err)
		}
		found = append(found, tool)
		delete(options, name)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%T has no method with a name such as ToolSearch; if it has pointer receivers, pass a pointer", value)
	}
	if len(options) > 0 {
		return nil, fmt.Errorf("%T describes %s, which is not one of its tool methods", value, slices.Sorted(maps.Keys(options))[0])
	}
	return found, nil
}

func methodTool(module string, title []string, method reflect.Value, options []Option) (Tool, error) {
	form, args := method.Type(), reflect.TypeFor[struct{}]()
	if form.NumIn() < 1 || form.NumIn() > 2 || form.In(0) != reflect.TypeFor[context.Context]() ||
		form.NumOut() != 2 || form.Out(1) != reflect.TypeFor[error]() {
		return nil, fmt.Errorf("is a %s; make it a func(context.Context, Arguments) (Value, error)", form)
	}
	if form.NumIn() == 2 {
		args = form.In(1)
	}
	sentence := []rune(strings.Join(title, " "))
	sentence[0] = unicode.ToUpper(sentence[0])
	spec, err := specOf(strings.Join(title, "_"), string(sentence), args)
	if err != nil {
		return nil, err
	}
	spec.Module = module
	return Planned(spec.with(options), func(_ context.Context, call *Call) (Plan, error) {
		decoded := reflect.New(args)
		err := json.Unmarshal(call.Args.JSON(), decoded.Interface())
		return Plan{Run: func(ctx context.Context) Result {
			out := method.Call([]reflect.Value{reflect.ValueOf(ctx), decoded.Elem()}[:form.NumIn()])
			failure, _ := out[1].Interface().(error)
			return resultOf(out[0].Interface(), failure)
		}}, err
	}), nil
}

// words splits a Go name, and makes it lower case: GetHTTPStatus is get, http, status.
func words(name string) (list []string) {
	name, _, _ = strings.Cut(name, "[") // a generic type's arguments
	letters, start := []rune(name), 0
	for i := 1; i <= len(letters); i++ {
		if i == len(letters) || unicode.IsUpper(letters[i]) &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]) && string(letters[i+1:]) != "s") {
			list, start = append(list, strings.ToLower(string(letters[start:i]))), i
		}
	}
	return list
}
