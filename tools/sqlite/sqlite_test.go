package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"toolchat/tools"
)

// shop makes a database, under a name that a URI would misread.
func shop(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my shop #1 100%.db")
	err := With(t.Context(), path, Create, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(t.Context(), `
			CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, zip TEXT, total REAL, placed DATE);
			CREATE TABLE items (id INTEGER PRIMARY KEY, order_id REFERENCES orders, name TEXT UNIQUE);
			INSERT INTO orders VALUES (1, 'open', '007', 9.5, '2025-01-02'), (2, 'sent', '7', 120, '2025-01-03 10:30');
			INSERT INTO items VALUES (5, 1, 'kettle')`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func declare(t testing.TB, database, text string, effect tools.Effect, params ...tools.Param) tools.Tool {
	t.Helper()
	tool, err := New(tools.Spec{Name: "t", Effect: effect}, Config{Database: database, SQL: text, Params: params, HasParams: params != nil})
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

// call gives what a model would see.
func call(t testing.TB, tool tools.Tool, args string, options ...tools.Option) string {
	t.Helper()
	var registry tools.Registry
	if err := registry.Register(tools.Configure(tool, options...)); err != nil {
		t.Fatal(err)
	}
	gate := tools.Gate{Tools: registry.List(), Typed: true}
	endings, _ := gate.CallAll(t.Context(), []tools.Request{{Name: tool.Spec().Name, Arguments: args}})
	return endings[0].Text
}

func ask(t testing.TB, database, query string, options ...tools.Option) string {
	t.Helper()
	options = append(options, func(s *tools.Spec) { s.With = tools.Args{"database": tools.JSON(database)} })
	return call(t, Query(), string(tools.Args{"query": tools.JSON(query)}.JSON()), options...)
}

func TestRows(t *testing.T) {
	database := shop(t)
	for _, c := range []struct {
		sql, args, want string
		params          []tools.Param
	}{
		{sql: "SELECT status, id FROM orders WHERE id = :id", args: `{"id":"2"}`, want: `[{"status":"sent","id":2}]`},
		{sql: "SELECT id FROM orders WHERE total > :n LIMIT :k", args: `{"n":"10","k":"5"}`, want: `[{"id":2}]`},
		{sql: "SELECT id FROM orders WHERE zip = :zip", args: `{"zip":"007"}`, want: `[{"id":1}]`},
		{sql: "SELECT id FROM orders WHERE status = :s", args: `{"s":"' OR 1=1; --"}`, want: `[]`},
		{sql: "SELECT :é AS a, @é AS b, ':no;' AS \"c:d\" -- :nor ?\n/* :this; */ ;\n", args: `{"é":"<x>"}`, want: `[{"a":"<x>","b":"<x>","c:d":":no;"}]`},
		{sql: "SELECT placed FROM orders WHERE id > :n ORDER BY id DESC; -- dates", args: `{"n":"0"}`, want: `[{"placed":"2025-01-03 10:30"},{"placed":"2025-01-02"}]`},
		{sql: "SELECT o.id, i.id, 0 AS id_2, placed FROM orders o JOIN items i ON order_id = o.id", want: `[{"id":1,"id_3":5,"id_2":0,"placed":"2025-01-02"}]`},
		{
			sql:  "SELECT 9007199254740993 a, NULL b, -1e999 c, x'00ff' d, zeroblob(99) e, CAST('hi' AS BLOB) f",
			want: `[{"a":9007199254740993,"b":null,"c":"-Inf","d":"x'00ff'","e":"(99 bytes of binary data)","f":"hi"}]`,
		},
		{
			sql:  "SELECT id, :none AS n, :yes AS y FROM orders WHERE id IN (SELECT value FROM json_each(:ids)) AND total * 2 > :min",
			args: `{"ids":[1,2],"yes":true,"min":"19.5"}`, want: `[{"id":2,"n":null,"y":1}]`,
			params: []tools.Param{
				{Name: "ids", Type: tools.TypeArray, Items: &tools.Param{Type: tools.TypeInteger}},
				{Name: "none", Optional: true}, {Name: "yes", Type: tools.TypeBoolean}, {Name: "min", Type: tools.TypeNumber},
			},
		},
		{sql: "SELECT nope FROM orders", want: "Error: no such column: nope"},
		{sql: "SELECT zeroblob(1000000000)", want: "Error: a value is larger than 32 MiB; use substr() or length() on it"},
	} {
		if got := call(t, declare(t, database, c.sql, "", c.params...), c.args); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

func TestUntypedParametersCompareAsMeant(t *testing.T) {
	database := shop(t)
	call(t, declare(t, database, `ALTER TABLE orders ADD data; UPDATE orders SET data = json_object('n', total, 'id', id, 'code', zip);
		CREATE VIEW sums AS SELECT id, total * 2 AS twice, id + 1 AS next FROM orders`, tools.Write), "")
	for _, c := range [][3]string{ // the query after its column, the value of :x, and the ids
		{"FROM orders WHERE julianday('2025-01-13') - julianday(placed) < :x", "11", "2"},
		{"FROM orders WHERE strftime('%s', placed) - 1735776000 > :x", "9", "2"},
		{"FROM orders WHERE :x <= coalesce(total, 0)", "10", "2"},
		{"FROM orders WHERE (SELECT count(*) FROM items WHERE order_id = orders.id) = :x", "1", "1"},
		{"FROM orders WHERE :x = 1", "1", "1 2"},
		{"FROM orders GROUP BY id HAVING sum(total) BETWEEN 1 + 1 AND :x", "10", "1"},
		{"FROM orders GROUP BY id HAVING max(total) NOT BETWEEN :x AND 1000", "10", "1"},
		{"FROM (SELECT id, round(total) AS n FROM orders) WHERE n = :x", "120", "2"},
		{"FROM orders WHERE json_extract(data, '$.n') > :x", "9.50", "2"},
		{"FROM orders WHERE data ->> 'id' = :x", "2", "2"},
		{"FROM orders WHERE data ->> 'code' = :x", "7", "2"},
		{"FROM sums WHERE twice >= :x", "100", "2"},
		{"FROM sums WHERE next != :x", "2", "2"},
		{"FROM orders WHERE strftime('%Y', placed) >= :x", "2026", ""},
		{"FROM (SELECT id, strftime('%Y', placed) AS year FROM orders) WHERE year <= :x", "2025", "1 2"},
		{"FROM orders WHERE date(placed) < :x", "2026", "1 2"},
		{"FROM orders WHERE zip = :x", "7", "2"},
		{"FROM orders WHERE zip < :x", "1", "1"},
		{"FROM orders WHERE zip <= :x", "01", "1"},
		{"FROM orders WHERE (SELECT name FROM items WHERE id = 5) = :x", "kettle", "1 2"},
		{"FROM orders WHERE id IN (:x)", `["1","2"]`, "1 2"},
	} {
		var want []string
		for id := range strings.FieldsSeq(c[2]) {
			want = append(want, `{"id":`+id+`}`)
		}
		for _, params := range [][]tools.Param{nil, {{Name: "x", Description: "Only described"}}} {
			got := call(t, declare(t, database, "SELECT id "+c[0], "", params...), `{"x":`+string(tools.JSON(c[1]))+`}`)
			if want := "[" + strings.Join(want, ",") + "]"; got != want {
				t.Errorf("%s with %s\n got %s\nwant %s", c[0], c[1], got, want)
			}
		}
	}
	prune := declare(t, database, "DELETE FROM items WHERE julianday('now') - 1 < :days", tools.Write)
	if got := call(t, prune, `{"days":"30 days"}`); !strings.Contains(got, "invalid arguments") {
		t.Errorf("words for a number gave %s", got)
	}
}

func TestMistakesAtLoad(t *testing.T) {
	for text, want := range map[string]string{
		" ; -- nothing":                "no statement",
		"SELECT ?":                     "write :name",
		"SELECT :1":                    "write :name",
		"SELECT '{{q}}'":               "write :q",
		"SELECT :q, :other":            ":other is not in params",
		"SELECT 1 WHERE x LIKE '%:q%'": "'%' || :q || '%'",
	} {
		_, err := New(tools.Spec{}, Config{SQL: text, Params: []tools.Param{{Name: "q"}}, HasParams: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestReadsChangeNothing(t *testing.T) {
	database := shop(t)
	before, _ := os.ReadFile(database)
	other := filepath.Join(filepath.Dir(database), "other.db")
	for _, text := range []string{
		"DELETE FROM items", "WITH x AS (SELECT 1) DELETE FROM items RETURNING id", "DROP TABLE items", "CREATE TEMP TABLE x (a)",
		"ATTACH '" + other + "' AS o", "VACUUM INTO '" + other + "'", "VACUUM", "ANALYZE",
		"PRAGMA query_only = 0", "PRAGMA user_version(3)", "PRAGMA journal_mode = WAL", "PRAGMA hard_heap_limit = 1",
	} {
		for _, got := range []string{ask(t, database, text), call(t, declare(t, database, "SELECT 1; "+text, ""), "")} {
			if !strings.HasPrefix(got, "Error: this tool can only read") {
				t.Errorf("%s: %s", text, got)
			}
		}
	}
	after, _ := os.ReadFile(database)
	if files, _ := os.ReadDir(filepath.Dir(database)); len(files) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the folder changed: %v", files)
	}
}

func TestQuery(t *testing.T) {
	database := shop(t)
	for query, want := range map[string]string{
		"PRAGMA table_info(items)":                        `"name":"order_id"`,
		"SELECT name FROM pragma_table_info('items');":    `{"name":"order_id"}`,
		"SELECT sql FROM sqlite_schema":                   "CREATE TABLE orders",
		"SELECT 1; SELECT 2":                              "holds 2 statements",
		"SELECT * FROM orders WHERE id = ?":               "? has no value",
		"SELECT count(*) n FROM orders WHERE zip = \"7\"": `[{"n":1}]`,
	} {
		if got := ask(t, database, query); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if got := call(t, Query(), `{"query":"SELECT 1","database":`+string(tools.JSON(database))+`}`); !strings.Contains(got, "is outside") {
		t.Errorf("a model chose a database outside the workspace: %s", got)
	}
}

func TestUnusableFiles(t *testing.T) {
	folder := t.TempDir()
	missing, text := filepath.Join(folder, "missing.db"), filepath.Join(folder, "notes.txt")
	for _, effect := range []tools.Effect{tools.Read, tools.Write} {
		if got := call(t, declare(t, missing, "DELETE FROM x", effect), ""); !strings.Contains(got, missing+" does not exist") {
			t.Error(got)
		}
	}
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Errorf("made %v", files)
	}
	if err := os.WriteFile(text, bytes.Repeat([]byte("text "), 500), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := ask(t, text, "SELECT * FROM x"); got != "Error: "+text+": file is not a database" {
		t.Error(got)
	}
	if got := call(t, declare(t, missing, "CREATE TABLE x (a); INSERT INTO x VALUES (1)", tools.Write), ""); got != `{"rows_changed":1,"last_insert_id":1}` {
		t.Error(got)
	}
}

func TestWrites(t *testing.T) {
	database := shop(t)
	for _, c := range []struct{ sql, want string }{
		{"UPDATE orders SET status = :v", `{"rows_changed":2}`},
		{"UPDATE orders SET status = :v WHERE 0", `{"rows_changed":0}`},
		{"INSERT INTO items (name) VALUES (:v) RETURNING id, name", `{"rows_changed":1,"last_insert_id":6,"rows":[{"id":6,"name":"x"}]}`},
		{"BEGIN; UPDATE orders SET zip = :v; SELECT count(*) n FROM orders; COMMIT;", `{"rows_changed":2,"rows":[{"n":2}]}`},
		{"DELETE FROM items WHERE id = 5; INSERT INTO items (name) VALUES (:v)", "Error: UNIQUE constraint failed: items.name"},
		{"INSERT INTO items (order_id) VALUES (:v)", "Error: FOREIGN KEY constraint failed"},
		{"CREATE TRIGGER gone AFTER DELETE ON items BEGIN UPDATE orders SET zip = CASE 1 WHEN 1 THEN 'gone' END; END; DELETE FROM items WHERE name = :v", `{"rows_changed":1}`},
		{"VACUUM", `{"rows_changed":0}`},
	} {
		if got := call(t, declare(t, database, c.sql, tools.Write, tools.Param{Name: "v"}), `{"v":"x"}`); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
	if got := ask(t, database, "SELECT status, zip, name FROM orders, items LIMIT 1"); got != `[{"status":"x","zip":"gone","name":"kettle"}]` {
		t.Error(got)
	}
}

const counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func TestOutputStaysJSON(t *testing.T) {
	database := shop(t)
	page := func(query string, limit int) (page struct {
		Rows    []map[string]any
		LeftOut int `json:"left_out"`
		AtLeast int `json:"left_out_at_least"`
	},
	) {
		text := ask(t, database, query, func(s *tools.Spec) { s.MaxOutput = limit })
		if err := json.Unmarshal([]byte(text), &page); err != nil || len(text) > limit {
			t.Fatalf("limit %d: %v in %s", limit, err, text)
		}
		return page
	}
	for limit := 60; limit < 400; limit += 37 {
		if p := page(counting+`SELECT i, 'é"' FROM n LIMIT 100`, limit); len(p.Rows)+p.LeftOut != 100 {
			t.Errorf("limit %d: %d rows and %d left out", limit, len(p.Rows), p.LeftOut)
		}
	}
	if p := page(counting+"SELECT i FROM n", 500); len(p.Rows) == 0 || p.AtLeast == 0 {
		t.Errorf("rows without end: %+v", p)
	}
	p := page(`SELECT id, printf('%.100000c', '"') AS big FROM orders`, 1000)
	if len(p.Rows) != 1 || p.LeftOut != 1 || !strings.Contains(p.Rows[0]["big"].(string), "bytes left out") {
		t.Errorf("a row past the limit: %+v", p)
	}
}

func TestSlowStatementsEndWithTheCall(t *testing.T) {
	database := shop(t)
	quick := func(s *tools.Spec) { s.Timeout = 100 * time.Millisecond }
	const want = "Error: timed out after 100ms; the tool's timeout setting raises that"
	for _, text := range []string{counting + "SELECT count(*) FROM n", counting + "SELECT i FROM n WHERE i = 1"} {
		if got := ask(t, database, text, quick); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
	if got := call(t, declare(t, database, "DELETE FROM items; "+counting+"SELECT count(*) FROM n", tools.Write), "", quick); got != want {
		t.Error(got)
	}
	err := With(t.Context(), database, ReadWrite, func(conn *sql.Conn) error {
		return Transact(context.Background(), conn, func() error {
			if got := call(t, declare(t, database, "DELETE FROM items", tools.Write), "", quick); got != want {
				t.Errorf("behind a lock: %s", got)
			}
			return nil
		})
	})
	if got := ask(t, database, "SELECT id FROM items"); err != nil || got != `[{"id":5}]` {
		t.Error(got, err)
	}
}

func BenchmarkLookup(b *testing.B) {
	tool := declare(b, shop(b), "SELECT status FROM orders WHERE id = :id", "")
	for b.Loop() {
		if got := call(b, tool, `{"id":"1"}`); got != `[{"status":"open"}]` {
			b.Fatal(got)
		}
	}
}
