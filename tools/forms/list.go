package forms

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

// listControls are a list's own parameters. A field of the same name is no filter.
func listControls() []tools.Param {
	return []tools.Param{
		{Name: "search", Description: "Only entries with this text in some field", Optional: true},
		{Name: "limit", Type: tools.TypeInteger, Description: "The most entries to give", Min: new(1.0), Default: json.RawMessage("50")},
		{Name: "offset", Type: tools.TypeInteger, Description: "How many of the newest to skip", Min: new(0.0), Optional: true},
	}
}

// filters are the parameters that an entry's field must equal.
func (t *tool) filters() []tools.Param {
	controls := tools.Names(listControls())
	return slices.DeleteFunc(
		append([]tools.Param{{Name: "id", Type: tools.TypeInteger, Description: "Only this entry", Optional: true}}, t.fields()...),
		func(p tools.Param) bool { return kindOf(p) == nested || slices.Contains(controls, p.Name) })
}

func (t *tool) listParams() []tools.Param { return append(t.filters(), listControls()...) }

func (t *tool) prepareList(_ context.Context, call *tools.Call) (tools.Plan, error) {
	window, err := tools.Decode[struct{ Limit, Offset float64 }](tools.Args{"limit": call.Args["limit"], "offset": call.Args["offset"]})
	if err != nil {
		return tools.Plan{}, err
	}
	shown := slices.DeleteFunc(t.form.shown(), func(name string) bool { return name != "id" && !t.includes(name) })
	return tools.Plan{Run: func(ctx context.Context) tools.Result {
		page := &sqlite.Page{Limit: call.Tool.MaxOutput}
		err := t.form.read(ctx, func(stored *table) error {
			if stored.columns == nil {
				return nil
			}
			where, values := t.where(stored, call.Args, shown)
			var total, kept int
			if err := stored.conn.QueryRowContext(ctx, "SELECT count(*) FROM "+quote(stored.name)+where, values...).Scan(&total); err != nil {
				return err
			}
			offset := int(min(window.Offset, float64(total)))
			err := stored.each(ctx, where+" ORDER BY id DESC LIMIT -1 OFFSET ?", append(values, offset), func(entry tools.Args) bool {
				if page.Add(shown, entry); page.LeftOut == 0 {
					kept++
				}
				return page.LeftOut == 0 && float64(kept) < window.Limit
			})
			page.LeftOut = total - offset - kept
			return err
		})
		if err != nil {
			return tools.Fail(err)
		}
		return tools.Result{Success: true, Data: page.JSON("entries")}
	}}, nil
}

// where picks the entries that a call asks for. It searches only fields that the list shows.
func (t *tool) where(stored *table, args tools.Args, shown []string) (clause string, values []any) {
	var conditions []string
	for _, name := range tools.Names(t.filters()) {
		at := slices.IndexFunc(stored.columns, func(c column) bool { return c.name == name })
		switch {
		case !args.Has(name):
		case at < 0: // no entry has been saved since the field was added
			conditions = append(conditions, "FALSE")
		default:
			conditions = append(conditions, quote(name)+" = ?")
			values = append(values, stored.columns[at].kind.encode(args[name]))
		}
	}
	if search := args.String("search"); search != "" {
		found := []string{"FALSE"}
		for _, c := range stored.columns {
			if c.name != "id" && slices.Contains(shown, c.name) {
				found, values = append(found, "instr(lower("+quote(c.name)+"), ?)"), append(values, fold(search))
			}
		}
		conditions = append(conditions, "("+strings.Join(found, " OR ")+")")
	}
	if conditions == nil {
		return "", nil
	}
	return " WHERE " + strings.Join(conditions, " AND "), values
}
