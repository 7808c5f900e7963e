package forms

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

// batchBytes is about how much is read at a time. No lock is held between
// batches, so a slow reader, such as a pager, holds up no writer.
const batchBytes = 256 << 10

// read lends use the table, inside one transaction. It never creates the database.
func (f *Form) read(ctx context.Context, use func(*table) error) error {
	if _, err := os.Stat(f.Database); errors.Is(err, fs.ErrNotExist) {
		return use(&table{name: f.Name})
	}
	// A read-only connection could not undo the half-written commit of a program that crashed.
	return sqlite.Explain(f.Database, sqlite.With(ctx, f.Database, sqlite.ReadWrite, func(conn *sql.Conn) error {
		if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
			return err
		}
		t, err := f.inspect(ctx, conn)
		if err != nil {
			return err
		}
		return use(t)
	}))
}

func (f *Form) find(ctx context.Context, id string) (entry tools.Args, err error) {
	err = f.read(ctx, func(t *table) error {
		entry, err = t.get(ctx, id)
		return err
	})
	return entry, err
}

// Columns lists id, the form's fields, and then the stored fields that it no longer declares.
func (f *Form) Columns(ctx context.Context) ([]string, error) {
	names := f.shown()
	err := f.read(ctx, func(t *table) error {
		for _, c := range t.columns {
			if !slices.Contains(names, c.name) {
				names = append(names, c.name)
			}
		}
		return nil
	})
	return names, err
}

// Entries gives visit every entry, oldest first, in constant memory. A field
// with no value is absent. An error from visit ends it, and is returned.
func (f *Form) Entries(ctx context.Context, visit func(entry tools.Args) error) error {
	for after := int64(math.MinInt64); ; {
		var batch []tools.Args
		size := 0
		err := f.read(ctx, func(t *table) error {
			return t.each(ctx, "WHERE id > ? ORDER BY id", []any{after}, func(entry tools.Args) bool {
				for _, value := range entry {
					size += len(value) + 32
				}
				batch = append(batch, entry)
				return size < batchBytes
			})
		})
		if err != nil {
			return err
		}
		for _, entry := range batch {
			after = idOf(entry)
			if err := visit(entry); err != nil {
				return err
			}
		}
		if size < batchBytes {
			return nil
		}
	}
}

// History gives visit an entry's earlier states, oldest first, each with the
// time it was replaced. An id that has neither entry nor history is an error.
func (f *Form) History(ctx context.Context, id int64, visit func(when time.Time, entry tools.Args) error) error {
	for after := int64(0); ; {
		var when, stored string
		err := f.read(ctx, func(t *table) error {
			err := sql.ErrNoRows
			if t.columns != nil {
				err = t.conn.QueryRowContext(ctx,
					"SELECT rowid, replaced_at, entry FROM toolchat_history WHERE form = ? AND id = ? AND rowid > ? ORDER BY rowid LIMIT 1",
					f.Name, id, after).Scan(&after, &when, &stored)
			}
			if !errors.Is(err, sql.ErrNoRows) {
				return err
			} else if after > 0 {
				return nil
			}
			_, err = t.get(ctx, strconv.FormatInt(id, 10))
			return err
		})
		if err != nil || stored == "" {
			return err
		}
		var entry tools.Args
		replaced, err := time.Parse(time.RFC3339Nano, when)
		if err = errors.Join(err, json.Unmarshal([]byte(stored), &entry)); err != nil {
			return fmt.Errorf("%s: row %d of toolchat_history is damaged: %w", f.Database, after, err)
		}
		if err := visit(replaced, entry); err != nil {
			return err
		}
	}
}
