package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// MaxArgs is the most bytes of arguments that one call may have.
const MaxArgs = 4 << 20

// Args are a call's arguments. They stay JSON, so no number loses a digit.
type Args map[string]json.RawMessage

// ParseArgs reads a JSON object. Empty text and null mean no arguments.
func ParseArgs(text string) (Args, error) {
	if len(text) > MaxArgs {
		return nil, fmt.Errorf("the arguments are %d bytes, and the limit is %d MiB; send less at a time", len(text), MaxArgs>>20)
	}
	text = strings.TrimSpace(text)
	if text == "" || text == "null" {
		return Args{}, nil
	}
	var args Args
	err := json.Unmarshal([]byte(text), &args)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
		return nil, errors.New(`the arguments must be a JSON object, such as {"name": "value"}`)
	} else if err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	return args, nil
}

// Has reports whether the argument was given.
func (a Args) Has(name string) bool { return len(a[name]) > 0 }

// String returns a string argument as it is, any other as JSON, and "" if absent.
func (a Args) String(name string) string { return Text(a[name]) }

// Int returns a whole number, and 0 for anything else.
func (a Args) Int(name string) int {
	number, _ := strconv.Atoi(a.String(name))
	return number
}

// Float returns a number, and 0 for anything else.
func (a Args) Float(name string) float64 {
	number, _ := strconv.ParseFloat(a.String(name), 64)
	return number
}

// Bool reports whether the argument is true.
func (a Args) Bool(name string) bool { return a.String(name) == "true" }

// Strings returns the items of an array, a lone value as one item, and nil if absent.
func (a Args) Strings(name string) []string {
	if !a.Has(name) {
		return nil
	}
	items := []json.RawMessage{a[name]}
	if a[name][0] == '[' {
		items = nil
		_ = json.Unmarshal(a[name], &items) // Args hold only valid JSON
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = Text(item)
	}
	return texts
}

// JSON returns the arguments as one object.
func (a Args) JSON() json.RawMessage {
	if a == nil {
		return json.RawMessage("{}")
	}
	return JSON(a)
}

// Decode reads arguments into a struct or map.
func Decode[T any](args Args) (T, error) {
	var value T
	err := json.Unmarshal(args.JSON(), &value)
	return value, err
}

// Text returns a JSON string's content, and any other JSON value as written.
func Text(value json.RawMessage) string {
	var text string
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

// JSON encodes a value that is known to be encodable, and panics if it is not.
// Unlike json.Marshal it leaves <, > and & readable.
func JSON[T any](value T) json.RawMessage {
	encoded, err := encode(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func encode[T any](value T) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
