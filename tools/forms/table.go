package forms

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

// A table is a form's entries, as one transaction sees them.
type table struct {
	conn    *sql.Conn
	name    string
	columns []column
}

func (t *table) exec(ctx context.Context, statements string, values ...any) error {
	_, err := t.conn.ExecContext(ctx, statements, values...)
	return err
}

// each gives visit the entries that an SQL clause picks, until it returns false.
func (t *table) each(ctx context.Context, clause string, values []any, visit func(tools.Args) bool) error {
	if t.columns == nil {
		return nil
	}
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = quote(c.name)
	}
	rows, err := t.conn.QueryContext(ctx, fmt.Sprintf("SELECT %s FROM %s %s", strings.Join(names, ", "), quote(t.name), clause), values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		cells, err := sqlite.Scan(rows, len(t.columns))
		if err != nil {
			return err
		}
		entry := make(tools.Args, len(cells))
		for i, c := range t.columns {
			if cells[i] != nil {
				entry[c.name] = c.kind.decode(cells[i])
			}
		}
		if !visit(entry) {
			break
		}
	}
	return rows.Err()
}

func (t *table) get(ctx context.Context, id string) (found tools.Args, err error) {
	err = t.each(ctx, "WHERE id = ?", []any{id}, func(entry tools.Args) bool {
		found = entry
		return false
	})
	if err == nil && found == nil {
		err = fmt.Errorf("id: there is no %s entry with id %s", t.name, tools.Shorten(id, 40))
	}
	return found, err
}

// next returns an entry that holds only the next id.
func (t *table) next(ctx context.Context) (tools.Args, error) {
	var id int64
	err := t.conn.QueryRowContext(ctx, "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = ? COLLATE NOCASE", t.name).Scan(&id)
	return tools.Args{"id": tools.JSON(id)}, err
}

// changes lists the columns in which entry differs from old, and their new values.
func (t *table) changes(old, entry tools.Args) (names []string, values []any) {
	for _, c := range t.columns {
		if !same(old[c.name], entry[c.name]) {
			names, values = append(names, quote(c.name)), append(values, c.kind.encode(entry[c.name]))
		}
	}
	return names, values
}

func (t *table) insert(ctx context.Context, entry tools.Args) error {
	names, values := t.changes(nil, entry)
	return t.exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", quote(t.name), strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1)), values...)
}

// update keeps the old entry in the history, unless nothing changes.
func (t *table) update(ctx context.Context, old, entry tools.Args) error {
	names, values := t.changes(old, entry)
	if names == nil {
		return nil
	}
	now := time.Now().UTC().Format(time.RFC3339Nano)
	if err := t.exec(ctx, "INSERT INTO toolchat_history VALUES (?, ?, ?, ?)", t.name, idOf(old), now, string(old.JSON())); err != nil {
		return err
	}
	return t.exec(ctx, fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", quote(t.name), strings.Join(names, " = ?, ")), append(values, idOf(old))...)
}
