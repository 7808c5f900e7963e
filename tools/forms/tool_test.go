package forms

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func newForm(t testing.TB, fields ...tools.Param) *Form {
	return &Form{Name: "note", Database: filepath.Join(t.TempDir(), "data", "forms.db"), Fields: fields}
}

func notes(t testing.TB) *Form {
	return newForm(t,
		tools.Param{Name: "resident"},
		tools.Param{Name: "day", Format: "date", Optional: true},
		tools.Param{Name: "pain", Type: tools.TypeInteger, Max: new(10.0), Default: json.RawMessage("0")},
		tools.Param{Name: "signed_by", Optional: true})
}

func gateOf(t testing.TB, tool tools.Tool) *tools.Gate {
	t.Helper()
	var registry tools.Registry
	if err := registry.Register(tool); err != nil {
		t.Fatal(err)
	}
	return &tools.Gate{Tools: registry.List(), Typed: true, Scope: tools.Scope{User: "kim", Mode: "pipe", Session: "s1", Model: "m1"}}
}

// call gives what a model would see.
func call(t testing.TB, tool tools.Tool, args string) string {
	t.Helper()
	endings, _ := gateOf(t, tool).CallAll(t.Context(), []tools.Request{{Name: tool.Spec().Name, Arguments: args}})
	return endings[0].Text
}

func do(t testing.TB, form *Form, config Config, args string) string {
	t.Helper()
	return call(t, form.Tool("t", "", config), args)
}

func exported(t testing.TB, form *Form) string {
	t.Helper()
	var out strings.Builder
	if err := form.WriteJSON(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(out.String(), "\n", "")
}

func history(t testing.TB, form *Form, id int64) string {
	t.Helper()
	var states []string
	err := form.History(t.Context(), id, func(when time.Time, entry tools.Args) error {
		if when.IsZero() {
			t.Error("a state has no time")
		}
		states = append(states, string(entry.JSON()))
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(states, " ")
}

var update = Config{Action: Update}

func TestAddAndUpdate(t *testing.T) {
	form := notes(t)
	expect.Equal(t, do(t, form, Config{}, `{"resident":"Ann","pain":"3"}`), `{"id":1,"resident":"Ann","day":null,"pain":3,"signed_by":null}`)
	expect.Equal(t, do(t, form, Config{Include: []string{"resident"}}, `{"resident":"Bo"}`), `{"id":2,"resident":"Bo","day":null,"pain":0,"signed_by":null}`)
	// No default applies, and null leaves a field alone.
	expect.Equal(t, do(t, form, update, `{"id":1,"day":"2025-03-04","resident":null}`), `{"id":1,"resident":"Ann","day":"2025-03-04","pain":3,"signed_by":null}`)
	pinned := form.Tool("t", "", update, func(s *tools.Spec) { s.With = tools.Args{"id": tools.JSON(1)} })
	for range 2 {
		expect.Holds(t, call(t, pinned, `{"pain":4}`), `"pain":4`)
	}
	expect.Holds(t, call(t, pinned, `{"id":2}`), "id: unknown")
	expect.Equal(t, history(t, form, 1), `{"id":1,"pain":3,"resident":"Ann"} {"day":"2025-03-04","id":1,"pain":3,"resident":"Ann"}`)
	expect.Equal(t, history(t, form, 2), "")
	expect.Equal(t, history(t, form, 3), "id: there is no note entry with id 3")
}

func TestSchemas(t *testing.T) {
	for want, config := range map[string]Config{
		"resident* day pain signed_by":    {},
		"resident* day pain":              {Exclude: []string{"signed_by"}},
		"day":                             {Include: []string{"day", "pain"}, Exclude: []string{"pain"}},
		"":                                {Include: []string{}},
		"resident day pain signed_by":     {Required: []string{}},
		"resident day* pain* signed_by":   {Required: []string{"day", "pain"}},
		"id* resident day pain signed_by": update,
		"id* day*":                        {Action: Update, Include: []string{"day"}, Required: []string{"day"}},
		"id day search limit offset":      {Action: List, Include: []string{"day"}},
	} {
		var names []string
		for _, p := range tools.ParamsOf(notes(t).Tool("t", "", config).Spec().Schema) {
			if !p.Optional {
				p.Name += "*"
			}
			names = append(names, p.Name)
		}
		expect.Equal(t, strings.Join(names, " "), want)
	}
}

func TestMistakesAtLoad(t *testing.T) {
	lead := Lead("leads.db")
	for want, c := range map[string]struct {
		form   *Form
		config Config
	}{
		`field "ID" clashes with the id`:    {form: newForm(t, tools.Param{Name: "ID"})},
		`fields "a" and "A" would share`:    {form: newForm(t, tools.Param{Name: "a"}, tools.Param{Name: "A"})},
		`field "a": unknown type`:           {form: newForm(t, tools.Param{Name: "a", Type: "text"})},
		"no fields":                         {form: newForm(t)},
		"are reserved":                      {form: &Form{Name: "Toolchat_history"}},
		`has no field "mail"; it has name,`: {lead, Config{Exclude: []string{"mail"}}},
		`does not offer "phone"`:            {lead, Config{Include: []string{}, Required: []string{"phone"}}},
		`"source" is filled in by toolchat`: {lead, Config{Include: []string{"source"}}},
		`unknown action "delete"`:           {lead, Config{Action: "delete"}},
		"a list saves nothing":              {lead, Config{Action: List, AfterApply: set("phone", `"1"`)}},
	} {
		_, err := c.form.New(tools.Spec{}, c.config)
		expect.Holds(t, fmt.Sprint(err), want)
	}
}

func set(name, value string) func(context.Context, tools.Args) error {
	return func(_ context.Context, entry tools.Args) error {
		entry[name] = json.RawMessage(value)
		return nil
	}
}

func TestBadCallsChangeNothing(t *testing.T) {
	form := notes(t)
	do(t, form, Config{}, `{"resident":"Ann"}`)
	before := exported(t, form)
	expect.Holds(t, do(t, form, Config{}, `{"day":"2025-02-30"}`), `resident: missing, want a string, not empty; day: got "2025-02-30", want a date`)
	expect.Holds(t, do(t, form, Config{Exclude: []string{"signed_by"}}, `{"resident":"Bo","signed_by":"me"}`), "signed_by: unknown")
	expect.Holds(t, do(t, form, update, `{"id":1,"resident":""}`), "resident: got")
	expect.Holds(t, do(t, form, update, `{"id":7,"pain":1}`), "id: there is no note entry with id 7")
	for want, after := range map[string]func(context.Context, tools.Args) error{
		"after_apply: no":             func(context.Context, tools.Args) error { return errors.New("no") },
		"crashed":                     func(context.Context, tools.Args) error { panic("oh") },
		"pain: got 11":                set("pain", "11"),
		"other: unknown":              set("other", "1"),
		"id: can't be changed":        set("id", "9"),
		"resident: must keep a value": set("resident", "null"),
		"signed_by: is not JSON":      set("signed_by", "kim"),
	} {
		expect.Holds(t, do(t, form, Config{AfterApply: after}, `{"resident":"Bo"}`), want)
		expect.Holds(t, do(t, form, Config{Action: Update, AfterApply: after}, `{"id":1,"resident":"Bo"}`), want)
	}
	expect.Equal(t, exported(t, form), before)
	expect.Equal(t, history(t, form, 1), "")
}

func TestCallbacks(t *testing.T) {
	form := notes(t)
	var told string
	config := Config{
		AfterApply: func(ctx context.Context, entry tools.Args) error {
			entry["signed_by"] = tools.JSON(tools.CallFrom(ctx).User + " on " + entry.String("id"))
			delete(entry, "day")
			return nil
		},
		OnSave: func(_ context.Context, entry json.RawMessage) error {
			told = string(entry)
			expect.Holds(t, exported(t, form), told) // it is committed by now
			return errors.New("the webhook is down")
		},
	}
	got := do(t, form, config, `{"resident":"Ann","day":"2025-03-04"}`)
	expect.Equal(t, told, `{"id":1,"resident":"Ann","day":null,"pain":0,"signed_by":"kim on 1"}`)
	expect.Equal(t, got, "The entry was saved, so do not send it again, but on_save failed: the webhook is down\n"+told)

	do(t, form, Config{}, `{"resident":"Bo","day":"2025-03-04"}`)
	config.Action, config.Include = Update, []string{}
	expect.Holds(t, do(t, form, config, `{"id":2}`), `{"id":2,"resident":"Bo","day":null,"pain":0,"signed_by":"kim on 2"}`)
}

func TestFixedFieldNeedNotBeIncluded(t *testing.T) {
	tool, err := notes(t).New(tools.Spec{Name: "t", With: tools.Args{"signed_by": tools.JSON("desk")}}, Config{Include: []string{"resident"}})
	if err != nil {
		t.Fatal(err)
	}
	expect.Holds(t, call(t, tool, `{"resident":"Ann"}`), `"signed_by":"desk"`)
	expect.Holds(t, call(t, tool, `{"resident":"Ann","signed_by":"me"}`), "signed_by: unknown")
}

func TestPreviews(t *testing.T) {
	form := notes(t)
	preview := func(config Config, text string) string {
		args, _ := tools.ParseArgs(text)
		plan, err := form.Tool("t", "", config).(tools.Preparer).Prepare(t.Context(), &tools.Call{Args: args})
		if err != nil {
			return err.Error()
		}
		return plan.Preview.Text
	}
	expect.Equal(t, preview(Config{}, `{"resident":"Ann\npain: 9"}`), "New note\nresident: \"Ann\\npain: 9\"\npain: 0")
	expect.Equal(t, preview(update, `{"id":1}`), "id: there is no note entry with id 1")
	expect.Equal(t, exported(t, form), "[]")
	expect.Equal(t, do(t, form, Config{Action: List}, ""), "[]")
	if _, err := os.Stat(filepath.Dir(form.Database)); err == nil {
		t.Error("the database was made before the first entry")
	}
	do(t, form, Config{}, `{"resident":"Ann"}`)
	expect.Equal(t, preview(Config{Action: Update, AfterApply: set("signed_by", `"kim"`)}, `{"id":1,"pain":2,"day":"2025-03-04"}`),
		"Update note 1\nresident: \"Ann\"\nday: (empty) → \"2025-03-04\"\npain: 0 → 2\nThen after_apply may set more fields.")
}

func TestLead(t *testing.T) {
	form := Lead(filepath.Join(t.TempDir(), "forms.db"))
	const lead = `"name":"Ann","email":"ann@example.com","projectDetails":"A shop"`
	expect.Holds(t, do(t, form, Config{}, `{"name":"Ann","email":"ann","projectDetails":"A shop"}`), "want an email address")
	expect.Holds(t, do(t, form, Config{}, `{`+lead+`,"source":"web"}`), "source: unknown")
	expect.Holds(t, do(t, form, Config{}, `{`+lead+`}`), lead+`,"company":null,"phone":null,"source":"pipe","metadata":{"model":"m1","session":"s1","time":"2`)
	expect.Holds(t, do(t, form, update, `{"id":1,"metadata":{}}`), "metadata: unknown")
}

func TestList(t *testing.T) {
	form := notes(t)
	list := Config{Action: List, Include: []string{"resident", "pain"}}
	for _, args := range []string{`{"resident":"Ann"}`, `{"resident":"Bo 100%","pain":2,"signed_by":"kim"}`, `{"resident":"Ann","pain":2}`} {
		do(t, form, Config{}, args)
	}
	const one, two, three = `{"id":1,"resident":"Ann","pain":0}`, `{"id":2,"resident":"Bo 100%","pain":2}`, `{"id":3,"resident":"Ann","pain":2}`
	for args, want := range map[string]string{
		`{}`:                          "[" + three + "," + two + "," + one + "]",
		`{"resident":"Ann","pain":2}`: "[" + three + "]",
		`{"id":1}`:                    "[" + one + "]",
		`{"search":"bO"}`:             "[" + two + "]",
		`{"search":"%"}`:              "[" + two + "]",
		`{"search":"kim"}`:            "[]",
		`{"limit":1,"offset":1}`:      `{"entries":[` + two + `],"left_out":1}`,
		`{"limit":1e30,"offset":9}`:   "[]",
	} {
		expect.Equal(t, do(t, form, list, args), want)
	}
	small := form.Tool("t", "", list, func(s *tools.Spec) { s.MaxOutput = 100 })
	expect.Equal(t, call(t, small, ""), `{"entries":[`+three+`],"left_out":2}`)
	expect.Equal(t, string(small.Spec().Effect), "read")
}
