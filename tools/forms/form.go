// Package forms makes tools that add, update and list the entries of a record
// that is described once. Entries live in SQLite, a table for each form.
package forms

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolchat/tools"
)

// A Form describes a kind of record. It holds nothing open: each call and each
// reading has its own connection.
type Form struct {
	Name        string
	Description string
	Database    string // an absolute path; the file is made by the first entry
	Fields      []tools.Param

	stamped []string // fields that no tool offers, since stamp fills them in
	stamp   func(call *tools.Call, entry tools.Args)
}

// Lead returns the built-in form for sales leads. Its source and metadata fields
// are filled in from the call.
func Lead(database string) *Form {
	return &Form{
		Name: "lead", Description: "A possible customer, and what they want", Database: database,
		Fields: []tools.Param{
			{Name: "name", Description: "The person's full name"},
			{Name: "email", Description: "Their email address", Format: "email"},
			{Name: "projectDetails", Description: "What they want done"},
			{Name: "company", Description: "Their company", Optional: true},
			{Name: "phone", Description: "Their phone number", Optional: true},
			{Name: "source", Optional: true},
			{Name: "metadata", Type: tools.TypeObject, Optional: true},
		},
		stamped: []string{"source", "metadata"},
		stamp: func(call *tools.Call, entry tools.Args) {
			entry["source"] = tools.JSON(call.Mode)
			entry["metadata"] = tools.JSON(map[string]string{
				"session": call.Session, "model": call.Model, "time": time.Now().UTC().Format(time.RFC3339),
			})
		},
	}
}

// Check reports a form that could not be stored.
func (f *Form) Check() error {
	switch name := fold(f.Name); {
	case strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0):
		return fmt.Errorf("%q can't name a form", f.Name)
	case strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, ownPrefix):
		return fmt.Errorf("names that begin with sqlite_ or %s are reserved; rename the form", ownPrefix)
	case f.Database == "":
		return errors.New("it names no database")
	case len(f.Fields) == 0:
		return errors.New("it has no fields; declare at least one")
	}
	seen := map[string]string{}
	for _, field := range f.Fields {
		key := fold(field.Name)
		switch other, taken := seen[key]; {
		case strings.TrimSpace(key) == "" || strings.ContainsRune(key, 0):
			return fmt.Errorf("%q can't name a field", field.Name)
		case key == "id", key == "rowid", key == "oid", key == "_rowid_": // SQLite's own names for it
			return fmt.Errorf("field %q clashes with the id that every entry is given; rename it", field.Name)
		case taken:
			return fmt.Errorf("fields %q and %q would share a column, as SQLite ignores case; rename one", other, field.Name)
		}
		if err := field.Check(); err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
		seen[key] = field.Name
	}
	return nil
}

func (f *Form) field(name string) (tools.Param, bool) {
	if at := slices.IndexFunc(f.Fields, func(p tools.Param) bool { return p.Name == name }); at >= 0 {
		return f.Fields[at], true
	}
	return tools.Param{}, false
}

// optional is a field that may be left out, and then gets no default. If the
// form requires it, it still may not be empty.
func optional(field tools.Param) tools.Param {
	isText := field.Type == "" || field.Type == tools.TypeString || field.Type == tools.TypePath
	if field.Required() && isText && field.Min == nil && field.Enum == nil {
		field.Min = new(1.0)
	}
	field.Optional, field.Default = true, nil
	return field
}
