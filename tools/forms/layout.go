package forms

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// version is that of the storage format. It is kept in a table of ours, since
// the file, and so its user_version, may be another program's.
const version = 1

// ownPrefix begins the names of the tables that are not forms.
const ownPrefix = "toolchat_"

const ownTables = `
CREATE TABLE IF NOT EXISTS toolchat_forms (name TEXT PRIMARY KEY COLLATE NOCASE, version INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS toolchat_history (form TEXT NOT NULL COLLATE NOCASE, id INTEGER NOT NULL, replaced_at TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS toolchat_history_entry ON toolchat_history (form, id)`

// inspect describes the form's table as it is. It has no columns if it is not there yet.
func (f *Form) inspect(ctx context.Context, conn *sql.Conn) (*table, error) {
	t := &table{conn: conn, name: f.Name}
	rows, err := conn.QueryContext(ctx, "SELECT name, type FROM pragma_table_info(?)", f.Name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	spelling := make(map[string]string, len(f.Fields))
	for _, field := range f.Fields {
		spelling[fold(field.Name)] = field.Name
	}
	for rows.Next() {
		var c column
		if err := rows.Scan(&c.name, &c.kind); err != nil {
			return nil, err
		}
		if name, declared := spelling[fold(c.name)]; declared {
			c.name = name
		}
		t.columns = append(t.columns, c)
	}
	if err := rows.Err(); err != nil || t.columns == nil {
		return t, err
	}
	return t, f.checkVersion(ctx, conn)
}

// checkVersion refuses a table that is not a form's, or that a later toolchat wrote.
func (f *Form) checkVersion(ctx context.Context, conn *sql.Conn) error {
	var stored int
	err := conn.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'toolchat_forms'").Scan(&stored)
	if err == nil && stored > 0 {
		err = conn.QueryRowContext(ctx, "SELECT coalesce(max(version), 0) FROM toolchat_forms WHERE name = ?", f.Name).Scan(&stored)
	}
	switch {
	case err != nil:
		return err
	case stored == 0:
		return fmt.Errorf("%s has a table %q that is not a form's; rename the form, or give it another database", f.Database, f.Name)
	case stored > version:
		return fmt.Errorf("%s holds %q in format %d, and this toolchat knows only format %d; upgrade it", f.Database, f.Name, stored, version)
	}
	return nil
}

// fit makes the table able to hold the form's fields, and keeps every stored value.
func (f *Form) fit(ctx context.Context, conn *sql.Conn) (*table, error) {
	t, err := f.inspect(ctx, conn)
	if err != nil {
		return nil, err
	}
	if t.columns == nil {
		t.columns = []column{{"id", number}}
		// AUTOINCREMENT: a new entry must not inherit the history of a deleted one.
		err := t.exec(ctx, ownTables+`;
			CREATE TABLE `+quote(t.name)+` (id INTEGER PRIMARY KEY AUTOINCREMENT);
			DELETE FROM toolchat_history WHERE form = ?1;
			INSERT OR REPLACE INTO toolchat_forms VALUES (?1, ?2)`, t.name, version)
		if err != nil {
			return nil, err
		}
	}
	for _, field := range f.Fields {
		want := column{field.Name, kindOf(field)}
		switch at := slices.IndexFunc(t.columns, func(c column) bool { return c.name == want.name }); {
		case at < 0:
			err = t.exec(ctx, fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", quote(t.name), quote(want.name), want.kind))
			t.columns = append(t.columns, want)
		case t.columns[at].kind != want.kind && t.columns[at].kind != mixed:
			err = t.retype(ctx, t.columns[at])
			t.columns[at].kind = mixed
		}
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	return t, nil
}

// retype makes a column mixed, since one of a type would turn "007" into 7.
func (t *table) retype(ctx context.Context, c column) error {
	alter, spare := "ALTER TABLE "+quote(t.name), quote(ownPrefix+"retyped "+c.name)
	err := t.exec(ctx, strings.Join([]string{
		alter + " ADD COLUMN " + spare,
		"UPDATE " + quote(t.name) + " SET " + spare + " = " + c.loosen(),
		alter + " DROP COLUMN " + quote(c.name),
		alter + " RENAME COLUMN " + spare + " TO " + quote(c.name),
	}, ";"))
	if err != nil {
		return fmt.Errorf("its type changed, which needs any index, view or trigger on it dropped first: %w", err)
	}
	return nil
}
