package template

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"toolchat/tools"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]Part{
		"":                      nil,
		"a {{x}} b":             {{Text: "a "}, {Name: "x"}, {Text: " b"}},
		"{{ x }}{{n: integer}}": {{Name: "x"}, {Name: "n", Type: tools.TypeInteger}},
		`{"a":{{{x}}}}`:         {{Text: `{"a":{`}, {Name: "x"}, {Text: "}}"}},
		`\{{x}} {{max-n}}`:      {{Text: "{{x}} "}, {Name: "max-n"}},
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"{{.ID}}", "{{json .}}", "{{range .X}}{{else}}{{ end }}", "{{- x -}}", "{{$v}}", "{{", "{{}}", "{{x", "{{print $1}}"} {
		if got, err := Parse(text); err != nil || !slices.Equal(got, []Part{{Text: text}}) {
			t.Errorf("Parse(%q) = %v, %v; want it literal", text, got, err)
		}
	}
	if _, err := Parse("{{n:int}}"); err == nil || !strings.Contains(err.Error(), "integer") {
		t.Errorf("an unknown type gave %v", err)
	}
}

func TestParams(t *testing.T) {
	got, err := Params(nil, false, nil, "{{b}} {{a}}", "{{b:path}}")
	if want := []tools.Param{{Name: "b", Type: tools.TypePath}, {Name: "a", Type: tools.TypeString}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	declared := []tools.Param{{Name: "limit", Type: tools.TypeInteger}, {Name: "query"}}
	for text, want := range map[string]string{"{{qeury}}": "did you mean {{query}}", "{{limit:path}}": "of type integer elsewhere"} {
		if _, err := Params(declared, true, nil, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestExpandEnv(t *testing.T) {
	t.Setenv("ONE", "${TWO}")
	t.Setenv("TWO", "")
	const text = "${ONE} $ONE ${TWO}${ONE} ${1} ${ONE:-x}"
	if got, err := ExpandEnv(text); err != nil || got != "${TWO} $ONE ${TWO} ${1} ${ONE:-x}" {
		t.Errorf("got %q, %v", got, err)
	}
	if got := EnvNames(text); !slices.Equal(got, []string{"ONE", "TWO"}) {
		t.Errorf("names are %q", got)
	}
	if _, err := ExpandEnv("${TOOLCHAT_NOT_SET}"); err == nil || !strings.Contains(err.Error(), "TOOLCHAT_NOT_SET") {
		t.Errorf("an unset variable gave %v", err)
	}
}

// With its braces escaped, any text is literal.
func FuzzParse(f *testing.F) {
	f.Add(`a {{x}} \{{y}} {{{z:path}}} {{.ID}}`)
	f.Fuzz(func(t *testing.T, text string) {
		parts, _ := Parse(text)
		for _, part := range parts {
			if (part.Text == "") == (part.Name == "") {
				t.Fatalf("part %+v of %q", part, text)
			}
		}
		got, err := Parse(strings.ReplaceAll(text, "{{", `\{{`))
		if text != "" && (err != nil || !slices.Equal(got, []Part{{Text: text}})) {
			t.Fatalf("escaped, %q became %v, %v", text, got, err)
		}
	})
}
