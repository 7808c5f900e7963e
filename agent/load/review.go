package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"toolchat/config"
	"toolchat/tools"
)

// An Item is one thing that trusting a project would let happen.
type Item struct {
	Title  string // such as "tool deploy (runs unasked)"
	Detail string // what it runs or sets, a line each
}

// Review lists all that the project's files would run, or would change about
// where prompts and keys go. The snapshot must have been loaded with Inspect.
func (s *Snapshot) Review() (items []Item) {
	add := func(title string, lines ...string) {
		if detail := strings.Join(strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' }), "\n"); detail != "" {
			items = append(items, Item{title, detail})
		}
	}
	for _, f := range s.Project.Files {
		for _, h := range f.Hooks {
			add("hook "+h.On+" (runs unasked)", h.Command)
		}
		for _, m := range f.Servers {
			add("MCP server "+m.Name+" (starts unasked)", show("command", m.Command), show("url", m.URL),
				show("env", m.Env), show("dir", m.Dir), show("headers", m.Headers), show("read", m.Read))
		}
		for _, p := range f.Providers {
			add("provider "+p.Name+" (gets your prompts and its key)", show("base_url", p.BaseURL), show("api_key_env", p.APIKeyEnv),
				show("api_key_command", p.APIKeyCommand), show("headers", p.Headers), show("body", p.Body))
		}
		for i := range f.Tools {
			t := &f.Tools[i]
			what := cmp.Or(t.Command, t.SQL, strings.TrimSpace(t.Method+" "+t.URL), show(t.Kind(), t.Builtin+t.Form+t.Agent), "the script "+f.Name)
			add("tool "+t.Name+s.consent(t), what, show("stdin", t.Stdin), show("env", t.Env), show("dir", t.Dir), show("root", t.Root),
				show("headers", t.Headers), show("body", t.Body), show("database", t.Database), show("with", t.With), show("on_save", t.OnSave))
		}
		for _, a := range f.Agents {
			add("agent "+a.Name, show("model", a.Model), show("system", a.System), show("tools", a.Tools))
		}
		for _, form := range f.Forms {
			add("form "+form.Name, show("database", form.Database))
		}
		add("settings", show("model", f.Model), show("system", f.System), show("admin_groups", f.AdminGroups))
	}
	return items
}

func (s *Snapshot) consent(decl *config.Tool) string {
	for _, d := range s.declared {
		if d.decl != decl {
			continue
		}
		switch spec := d.tool.Spec(); {
		case spec.AskIf != nil:
			return " (runs unasked, unless " + tools.Text(decl.Ask) + ")"
		case spec.Ask == tools.AskNever || spec.Ask == tools.AskByEffect && spec.Effect == tools.Read:
			return " (runs unasked)"
		}
		return " (asks first)"
	}
	return ""
}

// show is "key = value", or "" for a value that is not set.
func show[T string | *string | []string | map[string]string | map[string]json.RawMessage](key string, value T) string {
	switch text := string(tools.JSON(value)); text {
	case `""`, "null", "[]", "{}":
		return ""
	default:
		return fmt.Sprintf("%s = %s", key, text)
	}
}
