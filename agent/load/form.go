package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/forms"
)

func (s *Snapshot) loadForms() {
	database := func(declared string) string {
		if s.options.Scratch != "" {
			return filepath.Join(s.options.Scratch, "forms.db")
		}
		return cmp.Or(declared, filepath.Join(config.DataDir(), "forms.db"))
	}
	s.Forms = map[string]*forms.Form{"lead": forms.Lead(database(""))}
	for _, decl := range s.Config.Forms {
		path, before := database(decl.File.Resolve(decl.Database)), len(s.problems)
		form := &forms.Form{Name: decl.Name, Description: decl.Description, Database: path, Fields: s.params("form", decl.Decl, decl.Fields)}
		if decl.Name == "lead" && len(decl.Fields) == 0 {
			form = forms.Lead(path)
		}
		if err := form.Check(); err != nil && !decl.Broken && len(s.problems) == before {
			s.mistake("form", decl.Decl, err)
		}
		for name, other := range s.Forms {
			if name != decl.Name && strings.EqualFold(name, decl.Name) && other != nil && other.Database == path && s.options.Scratch == "" {
				s.mistake("form", decl.Decl, fmt.Errorf("it would share a table with the form %s, since SQLite ignores case; rename one", name))
			}
		}
		if s.Forms[decl.Name] = form; decl.Broken || len(s.problems) > before {
			s.Forms[decl.Name] = nil // its tools would only repeat the mistake
		}
	}
}

// Form returns the form of that name.
func (s *Snapshot) Form(name string) (*forms.Form, error) {
	form, ok := s.Forms[name]
	if !ok {
		return nil, fmt.Errorf("there is no form %q; %s", name, config.Suggest(name, slices.Sorted(maps.Keys(s.Forms))))
	}
	return form, nil
}

func (s *Snapshot) formTool(decl *config.Tool, spec tools.Spec) (tools.Tool, error) {
	form, err := s.Form(decl.Form)
	if form == nil {
		return nil, err
	}
	c := forms.Config{Action: decl.Action, Include: decl.Include, Exclude: decl.Exclude, Required: decl.Required}
	if decl.Has("include") && c.Include == nil {
		c.Include = []string{}
	}
	if decl.Has("required") && c.Required == nil {
		c.Required = []string{}
	}
	if len(decl.AfterApply) > 0 {
		if c.AfterApply, err = s.afterApply(decl.AfterApply, form.Fields); err != nil {
			s.mistake("tool", decl.Decl, fmt.Errorf("after_apply: %w", err), "after_apply")
			return nil, nil
		}
	}
	if decl.OnSave != "" {
		onSave, err := newProgram(decl.OnSave, decl.File, cmp.Or(decl.Timeout, tools.DefaultTimeout))
		if err != nil {
			s.mistake("tool", decl.Decl, fmt.Errorf("on_save: %w", err), "on_save")
			return nil, nil
		}
		if s.options.Scratch == "" { // a test's entries are nobody's news
			c.OnSave = func(ctx context.Context, entry json.RawMessage) error {
				_, err := onSave.run(ctx, tools.CallFrom(ctx).Scope, entry)
				return err
			}
		}
	}
	return form.New(spec, c)
}
