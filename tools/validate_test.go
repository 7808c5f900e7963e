package tools_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func echoArgs(_ context.Context, args tools.Args) tools.Result { return tools.Data(args) }

func seen(t *testing.T, gate *tools.Gate, arguments string) string {
	endings, _ := gate.CallAll(t.Context(), []tools.Request{{Name: "t", Arguments: arguments}})
	return strings.TrimPrefix(endings[0].Text, "Error: invalid arguments: ")
}

func everyType() tools.Tool {
	return tools.Define("t", "", tools.ReadOnly).
		String("s", "", tools.Optional, tools.Between(2, 3)).
		Integer("n", "", tools.Optional).
		Number("f", "", tools.Optional, tools.Between(0, 1)).
		Boolean("b", "", tools.Optional).
		Strings("l", "", tools.Optional, tools.OneOf("a", "b")).
		Param(tools.Param{Name: "ids", Type: tools.TypeArray, Items: &tools.Param{Type: tools.TypeInteger}}, tools.Optional).
		Param(tools.Param{Name: "o", Type: tools.TypeObject}, tools.Optional).
		Param(tools.Param{Name: "mail", Format: "email"}, tools.Optional).
		Run(echoArgs)
}

func TestRepairAndMistakes(t *testing.T) {
	gate := gateFor(everyType())
	for arguments, want := range map[string]string{
		``:                             `{}`,
		`{"n":"5","b":"True","f":"1"}`: `{"b":true,"f":1,"n":5}`,
		`{"n":5.0,"s":null}`:           `{"n":5}`,
		`{"n":9007199254740993}`:       `{"n":9007199254740993}`,
		`{"ids":"[1, \"2\"]"}`:         `{"ids":[1,2]}`,
		`{"o":"{\"k\":1}","s":"12"}`:   `{"o":{"k":1},"s":"12"}`,

		`{"n":"five","b":1}`: `b: got 1, want a boolean; n: got "five", want an integer`,
		`{"n":1.5}`:          `n: got 1.5, want an integer`,
		`{"n":"0x10"}`:       `n: got "0x10", want an integer`,
		`{"f":1e999}`:        `f: got a number out of range, want a number, at least 0, at most 1`,
		`{"s":12}`:           `s: got 12, want a string, at least 2 characters, at most 3 characters`,
		`{"l":["a","c"]}`:    `l[1]: got "c", want one of "a", "b"`,
		`{"l":"a"}`:          `l: got "a", want an array`,
		`{"mail":"me"}`:      `mail: got "me", want an email address such as name@example.com`,
		`{"N":1}`:            `N: unknown, use only s, n, f, b, l, ids, o, mail`,
		`[1]`:                `Error: the arguments must be a JSON object, such as {"name": "value"}`,
		`{"n":`:              `Error: the arguments are not valid JSON: unexpected end of JSON input`,

		strings.Repeat(" ", tools.MaxArgs+1): `Error: the arguments are 4194305 bytes, and the limit is 4 MiB; send less at a time`,
	} {
		expect.Equal(t, seen(t, gate, arguments), want)
	}
}

// Whatever gets through has the types that were declared.
func FuzzArguments(f *testing.F) {
	f.Add(`{"n":"5","b":"true","ids":"[1]","l":["a"],"o":{},"f":0.5,"s":null}`)
	gate := gateFor(everyType())
	f.Fuzz(func(t *testing.T, arguments string) {
		endings, _ := gate.CallAll(t.Context(), []tools.Request{{Name: "t", Arguments: arguments}})
		var typed struct {
			S, Mail string
			N, F    float64
			B       bool
			L       []string
			IDs     []float64
			O       map[string]json.RawMessage
		}
		if result := endings[0].Result; result.Success && json.Unmarshal(result.Data, &typed) != nil {
			t.Errorf("%s became %s", arguments, result.Data)
		}
	})
}

func TestFixedParametersAreHidden(t *testing.T) {
	tool := tools.Define("t", "", tools.ReadOnly).String("q", "Term").Integer("n", "").Boolean("all", "", tools.Default(false)).Run(echoArgs)
	gate := gateFor(tools.Configure(tool, func(s *tools.Spec) {
		expect.Equal(t, s.Fix(tools.Args{"n": tools.JSON("x")}).Error(), `n: got "x", want an integer`)
		expect.Equal(t, s.Fix(tools.Args{"n": tools.JSON("5")}), nil)
	}))
	expect.Equal(t, string(gate.Tools[0].Declaration().Schema), `{"type":"object","properties":{"q":{"type":"string","description":"Term","minLength":1},`+
		`"all":{"type":"boolean","default":false}},"required":["q"],"additionalProperties":false}`)
	expect.Equal(t, seen(t, gate, `{"q":"a"}`), `{"all":false,"n":5,"q":"a"}`)
	expect.Equal(t, seen(t, gate, `{"q":"","n":6}`), `n: unknown, use only q, all; q: got "", want a string, not empty`)
}

func TestAWholeSchema(t *testing.T) {
	schema, err := tools.ParseSchema([]byte(`{"properties": {"at": {"$ref": "#/$defs/point"}, "any": {"type": "array"}},
		"$defs": {"point": {"type": "object", "properties": {"x": {"type": "integer"}}, "required": ["x"]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	gate := gateFor(tools.Configure(everyType(), func(s *tools.Spec) { s.Schema = schema }))
	expect.Equal(t, seen(t, gate, `{"at":{"x":"1"},"more":1}`), `{"at":{"x":1},"more":1}`)
	expect.Equal(t, seen(t, gate, `{"at":{}}`), `at.x: missing, want an integer`)
	expect.Equal(t, strings.Contains(string(gate.Tools[0].Declaration().Schema), `"items"`), true)
	for _, text := range []string{`{"type":`, `{"$ref":"#/$defs/none"}`, `{"pattern":"("}`, `{"properties":{"a":null}}`} {
		if _, err := tools.ParseSchema([]byte(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestDescriptionsThatNoValueCouldMeet(t *testing.T) {
	start := tools.Define("t", "").String("a", "")
	for want, d := range map[string]tools.Definition{
		"a name of its own":   start.Integer("a", ""),
		"min is greater":      start.Integer("n", "", tools.Between(2, 1)),
		"default: got 9":      start.Integer("n", "", tools.Between(1, 2), tools.Default(9)),
		"not of type integer": start.Integer("n", "", tools.OneOf("x")),
		"enum is empty":       start.String("s", "", tools.OneOf[string]()),
		"unknown type":        start.Param(tools.Param{Name: "p", Type: "int"}),
		"unknown format":      start.Param(tools.Param{Name: "p", Format: "mail"}),
		"pattern: ":           start.Param(tools.Param{Name: "p", Pattern: "("}),
	} {
		func() {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}()
			d.Run(echoArgs)
		}()
	}
}
