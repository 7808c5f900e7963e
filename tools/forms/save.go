package forms

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

func (t *tool) prepareSave(ctx context.Context, call *tools.Call) (tools.Plan, error) {
	given := tools.Args{}
	for _, field := range t.form.Fields {
		if call.Args.Has(field.Name) {
			given[field.Name] = call.Args[field.Name]
		} else if t.Action == Add && field.Default != nil {
			given[field.Name] = field.Default // also of a field that is not offered
		}
	}
	var old tools.Args
	if t.Action == Update {
		var err error
		if old, err = t.form.find(ctx, call.Args.String("id")); err != nil {
			return tools.Plan{}, err
		}
	}
	return tools.Plan{
		Preview: tools.Preview{Text: t.preview(old, given)},
		Run: func(ctx context.Context) tools.Result {
			entry, err := t.save(ctx, call, given)
			if err != nil {
				return tools.Failf("nothing was saved: %v", sqlite.Explain(t.form.Database, err))
			}
			result := tools.Result{Success: true, Data: entry}
			if t.OnSave != nil {
				// Still a success: a model that saw a failure would add the entry again.
				if err := t.OnSave(ctx, entry); err != nil {
					result.Message = fmt.Sprintf("The entry was saved, so do not send it again, but on_save failed: %v", err)
				}
			}
			return result
		},
	}, nil
}

// save makes a call's change in one transaction, and returns the entry as stored.
func (t *tool) save(ctx context.Context, call *tools.Call, given tools.Args) (saved json.RawMessage, err error) {
	err = sqlite.With(ctx, t.form.Database, sqlite.Create, func(conn *sql.Conn) error {
		return sqlite.Transact(ctx, conn, func() error {
			table, err := t.form.fit(ctx, conn)
			if err != nil {
				return err
			}
			var old tools.Args
			if t.Action == Update {
				old, err = table.get(ctx, call.Args.String("id"))
			} else {
				old, err = table.next(ctx)
			}
			if err != nil {
				return err
			}
			entry := maps.Clone(old)
			maps.Copy(entry, given)
			if t.Action == Add && t.form.stamp != nil {
				t.form.stamp(call, entry)
			}
			if err := t.afterApply(ctx, entry); err != nil {
				return fmt.Errorf("after_apply: %w", err)
			}
			if t.Action == Update {
				err = table.update(ctx, old, entry)
			} else {
				err = table.insert(ctx, entry)
			}
			if err != nil {
				return err
			}
			entry, err = table.get(ctx, entry.String("id"))
			saved = sqlite.Object(t.form.shown(), entry)
			return err
		})
	})
	return saved, err
}

// shown is what a result holds: the id, and the fields that the form has today.
func (f *Form) shown() []string { return append([]string{"id"}, tools.Names(f.Fields)...) }

// afterApply runs the author's function and checks what it changed. Other values
// may have been stored under an earlier form, and stay as they are.
func (t *tool) afterApply(ctx context.Context, entry tools.Args) error {
	if t.AfterApply == nil {
		return nil
	}
	before := maps.Clone(entry)
	if err := t.AfterApply(ctx, entry); err != nil {
		return err
	}
	maps.DeleteFunc(entry, func(_ string, value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" })
	for name := range before {
		if field, declared := t.form.field(name); !entry.Has(name) && (!declared || field.Required()) {
			return fmt.Errorf("%s: must keep a value", name)
		}
	}
	changed := tools.Args{}
	for name, value := range entry {
		if !json.Valid(value) {
			return fmt.Errorf("%s: is not JSON; make it with tools.JSON", name)
		} else if value = tools.JSON(value); !same(value, before[name]) {
			changed[name] = value
		}
	}
	if changed.Has("id") {
		return errors.New("id: can't be changed")
	}
	if err := t.form.checker().Repair(changed); err != nil {
		return err
	}
	maps.Copy(entry, changed)
	return nil
}

func (f *Form) checker() *tools.Checker {
	params := make([]tools.Param, len(f.Fields))
	for i, field := range f.Fields {
		params[i] = optional(field)
	}
	var spec tools.Spec
	spec.SetParams(params)
	return tools.NewChecker(spec.Schema)
}

// preview shows a new entry as its fields, and an update as old → new. Values
// stay JSON, so that none can pass for a line of its own.
func (t *tool) preview(old, given tools.Args) string {
	lines := []string{"New " + t.form.Name}
	if t.Action == Update {
		lines[0] = fmt.Sprintf("Update %s %s", t.form.Name, old.String("id"))
	}
	for _, name := range tools.Names(t.form.Fields) {
		was, now := string(old[name]), string(given[name])
		switch {
		case now == "" && was == "":
		case t.Action == Add:
			lines = append(lines, name+": "+now)
		case now == "" || same(old[name], given[name]):
			lines = append(lines, name+": "+tools.Shorten(was, 200))
		case was == "":
			lines = append(lines, name+": (empty) → "+now)
		default:
			lines = append(lines, name+": "+was+" → "+now)
		}
	}
	if t.Afterwards != "" {
		return strings.Join(append(lines, t.Afterwards), "\n")
	}
	if t.AfterApply != nil {
		lines = append(lines, "Then after_apply may set more fields.")
	}
	if t.OnSave != nil {
		lines = append(lines, "Then on_save is given the entry.")
	}
	return strings.Join(lines, "\n")
}

func idOf(entry tools.Args) int64 {
	id, _ := strconv.ParseInt(entry.String("id"), 10, 64) // it comes from an INTEGER PRIMARY KEY
	return id
}
