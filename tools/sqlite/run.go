package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	engine "modernc.org/sqlite"

	"toolchat/tools"
)

// countFor is how long the rows past the limit are counted. There may be no end to them.
const countFor = 500 * time.Millisecond

// run gives the rows of the last statement that has any columns, and for a write what it changed.
func (s *script) run(ctx context.Context, database string, mode Mode, values []any, limit int) (data json.RawMessage, err error) {
	err = With(ctx, database, mode, func(conn *sql.Conn) (err error) {
		if mode != ReadOnly {
			write := func() error {
				data, err = s.write(ctx, conn, values, limit)
				return err
			}
			if s.has("VACUUM") { // which no transaction may hold
				return write()
			}
			return Transact(ctx, conn, write)
		}
		last := &Page{}
		for _, st := range s.statements {
			switch page, err := query(ctx, conn, st, values, limit); {
			case triedToWrite(err):
				return errors.New("this tool can only read: it can't change data or settings, or attach a file")
			case err != nil:
				return err
			case page != nil:
				last = page
			}
		}
		data = last.JSON("rows")
		return nil
	})
	return data, err
}

func (s *script) write(ctx context.Context, conn *sql.Conn, values []any, limit int) (json.RawMessage, error) {
	var outcome struct {
		Changed int64           `json:"rows_changed"`
		LastID  int64           `json:"last_insert_id,omitempty"`
		Rows    json.RawMessage `json:"rows,omitempty"`
		Left    int             `json:"left_out,omitempty"`
		AtLeast int             `json:"left_out_at_least,omitempty"`
	}
	var before int64
	for _, st := range s.statements {
		page, err := query(ctx, conn, st, values, limit-2*pageFrame)
		if err != nil {
			return nil, err
		} else if page != nil {
			if outcome.Rows, outcome.Left, outcome.AtLeast = page.array(), page.LeftOut, 0; page.uncounted {
				outcome.Left, outcome.AtLeast = 0, page.LeftOut
			}
		}
		// changes() outlives a statement that changed nothing, and total_changes() counts triggers.
		var total, changed, id int64
		if err := conn.QueryRowContext(ctx, "SELECT total_changes(), changes(), last_insert_rowid()").Scan(&total, &changed, &id); err != nil {
			return nil, err
		}
		if total > before {
			outcome.Changed, outcome.LastID, before = outcome.Changed+changed, id, total
		}
	}
	return tools.JSON(outcome), nil
}

// query runs one statement. The page is nil if the statement has no columns.
func query(ctx context.Context, conn *sql.Conn, st statement, values []any, limit int) (*Page, error) {
	text, names := keepDates(conn, st)
	defer interruptWith(ctx, conn)()
	rows, err := conn.QueryContext(ctx, text, values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if names == nil {
		if names, err = rows.Columns(); err != nil || len(names) == 0 {
			return nil, err
		}
	}
	names = distinct(names)
	page := &Page{Limit: limit}
	var full time.Time
	for rows.Next() {
		if page.LeftOut == 0 {
			cells, err := Scan(rows, len(names))
			if err != nil {
				return nil, err
			}
			row := make(tools.Args, len(names))
			for i, cell := range cells {
				row[names[i]] = JSON(cell)
			}
			page.Add(names, row)
			full = time.Now()
		} else if page.LeftOut++; time.Since(full) > countFor {
			page.uncounted = true
			break
		}
	}
	return page, errors.Join(rows.Err(), rows.Close())
}

// keepDates rewrites a query that has a column declared as a date, and gives its
// column names. The driver would turn such text into a time, and lose how it was
// written; it leaves an expression alone.
func keepDates(conn *sql.Conn, st statement) (text string, names []string) {
	if st.verb != "SELECT" && st.verb != "WITH" {
		return st.text, nil
	}
	describe := func(text string) (columns []engine.ColumnInfo) {
		_ = conn.Raw(func(c any) error { // running it will report any mistake
			columns, _ = c.(interface {
				ColumnInfo(string) ([]engine.ColumnInfo, error)
			}).ColumnInfo(text)
			return nil
		})
		return columns
	}
	columns := describe(st.text)
	if !slices.ContainsFunc(columns, func(c engine.ColumnInfo) bool {
		return slices.Contains([]string{"DATE", "DATETIME", "TIMESTAMP"}, strings.ToUpper(c.DeclType))
	}) {
		return st.text, nil
	}
	aliases := make([]string, len(columns))
	for i, c := range columns {
		names, aliases[i] = append(names, c.Name), "c"+strconv.Itoa(i)
	}
	text = fmt.Sprintf("WITH toolchat_rows(%s) AS (%s) SELECT +%s FROM toolchat_rows", strings.Join(aliases, ", "), st.text, strings.Join(aliases, ", +"))
	if describe(text) == nil { // WITH can also begin a write
		return st.text, nil
	}
	return text, names
}

// distinct numbers the repeats among column names, as a join gives: id, id_2.
func distinct(names []string) []string {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name] = true
	}
	unique := slices.Clone(names)
	for i, name := range names {
		if slices.Index(names, name) < i {
			for n := 2; taken[unique[i]]; n++ {
				unique[i] = name + "_" + strconv.Itoa(n)
			}
			taken[unique[i]] = true
		}
	}
	return unique
}
