package forms

import (
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
	"toolchat/tools/sqlite"
)

func execute(t testing.TB, form *Form, statements string, values ...any) {
	t.Helper()
	err := sqlite.With(t.Context(), form.Database, sqlite.Create, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(t.Context(), statements, values...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func query(t testing.TB, form *Form, text, args string) string {
	t.Helper()
	tool, err := sqlite.New(tools.Spec{Name: "q"}, sqlite.Config{Database: form.Database, SQL: text})
	if err != nil {
		t.Fatal(err)
	}
	return call(t, tool, args)
}

// Whichever type a field had first, and whichever it has next, each value comes back as it went in.
func TestRetypingKeepsValues(t *testing.T) {
	samples := map[tools.Type][]string{
		tools.TypeString:  {`"007"`, `"true"`, `"[1]"`, `"2025-01-02"`, `"a\u0000é"`},
		tools.TypeInteger: {"0", "1", "9007199254740993", "123456789012345678901234567890"},
		tools.TypeNumber:  {"1", "-0.1", "1e+300"},
		tools.TypeBoolean: {"true", "false"},
		tools.TypeArray:   {`[]`, `["1","<"]`},
		tools.TypeObject:  {`{"b":1,"a":[true]}`},
	}
	for first := range samples {
		form := newForm(t)
		var want []string
		add := func(kind tools.Type) {
			form.Fields = []tools.Param{{Name: "v", Type: kind}}
			for _, value := range samples[kind] {
				want = append(want, fmt.Sprintf(`{"id":%d,"v":%s}`, len(want)+1, value))
				expect.Equal(t, do(t, form, Config{}, `{"v":`+value+`}`), want[len(want)-1])
			}
			expect.Equal(t, exported(t, form), "["+strings.Join(want, ",")+"]")
		}
		add(first)
		for next := range samples {
			add(next)
		}
	}
}

func TestChangingFields(t *testing.T) {
	form := newForm(t, tools.Param{Name: "size"}, tools.Param{Name: "done", Type: tools.TypeBoolean}, tools.Param{Name: "who"})
	do(t, form, Config{}, `{"size":"big","done":true,"who":"Ann"}`)
	form.Fields = []tools.Param{{Name: "Who"}, {Name: "size", Type: tools.TypeInteger}, {Name: "new"}}
	expect.Equal(t, exported(t, form), `[{"id":1,"Who":"Ann","size":"big","new":null,"done":true}]`)
	expect.Equal(t, do(t, form, Config{Action: List}, `{"new":"x"}`), "[]")
	// A value of the old type does not stand in the way of changing another field.
	expect.Equal(t, do(t, form, Config{Action: Update, AfterApply: set("new", `"x"`)}, `{"id":1,"Who":"Bo"}`), `{"id":1,"Who":"Bo","size":"big","new":"x"}`)
	expect.Equal(t, exported(t, form), `[{"id":1,"Who":"Bo","size":"big","new":"x","done":true}]`)
}

func TestRetypingUnderAnIndexLosesNothing(t *testing.T) {
	form := newForm(t, tools.Param{Name: "v"})
	do(t, form, Config{}, `{"v":"007"}`)
	execute(t, form, "CREATE INDEX mine ON note (v)")
	form.Fields[0].Type = tools.TypeInteger
	expect.Holds(t, do(t, form, Config{}, `{"v":1}`), `field "v": its type changed, which needs any index`)
	expect.Equal(t, exported(t, form), `[{"id":1,"v":"007"}]`)
}

func TestOddNames(t *testing.T) {
	form := newForm(t)
	form.Name = "order `by` \"100%s\"; --"
	names := []string{"first name", "Été", "été", "select", "a`b\"c'd", "?", ":x", "%s", "名前", "limit", "a.b"}
	entry := tools.Args{}
	for _, name := range names {
		form.Fields, entry[name] = append(form.Fields, tools.Param{Name: name}), tools.JSON("of "+name)
	}
	expect.Holds(t, do(t, form, Config{}, string(entry.JSON())), `"id":1`)
	entry["id"], entry["?"] = tools.JSON(1), tools.JSON("changed")
	want := string(sqlite.Object(form.shown(), entry))
	expect.Equal(t, do(t, form, update, `{"id":1,"?":"changed"}`), want)
	expect.Equal(t, exported(t, form), "["+want+"]")
	expect.Equal(t, do(t, form, Config{Action: List}, `{"été":"of été","limit":3}`), "["+want+"]")
}

func TestSQLSeesPlainColumns(t *testing.T) {
	form := newForm(t, tools.Param{Name: "cost", Type: tools.TypeNumber}, tools.Param{Name: "paid", Type: tools.TypeBoolean}, tools.Param{Name: "tags", Type: tools.TypeArray})
	do(t, form, Config{}, `{"cost":9.5,"paid":true,"tags":["a"]}`)
	do(t, form, Config{}, `{"cost":120,"paid":true,"tags":["b"]}`)
	expect.Equal(t, query(t, form, "SELECT cost, tags ->> 0 AS tag FROM note WHERE paid AND cost > :min", `{"min":"10"}`), `[{"cost":120,"tag":"b"}]`)

	execute(t, form, "DELETE FROM note WHERE id = 2")
	expect.Holds(t, do(t, form, Config{}, `{"cost":1,"paid":false,"tags":[]}`), `"id":3`)
	if info, _ := os.Stat(form.Database); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the database has mode %v", info.Mode())
	}
}

func TestTablesThatAreNotOurs(t *testing.T) {
	form := notes(t)
	execute(t, form, "CREATE TABLE Note (id INTEGER PRIMARY KEY, pain TEXT)")
	expect.Holds(t, do(t, form, Config{}, `{"resident":"Ann"}`), `has a table "note" that is not a form's`)
	form.Name = "care"
	expect.Holds(t, do(t, form, Config{}, `{"resident":"Ann"}`), `"id":1`)
	execute(t, form, "UPDATE toolchat_forms SET version = 99")
	expect.Holds(t, do(t, form, Config{}, `{"resident":"Ann"}`), "in format 99")
	expect.Holds(t, fmt.Sprint(form.WriteCSV(t.Context(), io.Discard)), "in format 99")
}

// The sample was written by the first version of the format. Never regenerate it.
func TestVersion1Sample(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	form := &Form{Name: "expense", Database: filepath.Join(folder, "v1.db"), Fields: []tools.Param{
		{Name: "what"}, {Name: "cost", Type: tools.TypeNumber}, {Name: "paid", Type: tools.TypeBoolean, Optional: true},
	}}
	expect.Equal(t, exported(t, form), `[{"id":1,"what":"Café","cost":4.5,"paid":true,"tags":["food"]},{"id":2,"what":"Train","cost":30,"paid":"later","tags":null}]`)
	expect.Equal(t, history(t, form, 1), `{"cost":4,"id":1,"paid":true,"tags":["food"],"what":"Café"}`)
	expect.Equal(t, do(t, form, Config{}, `{"what":"Taxi","cost":12,"paid":false}`), `{"id":3,"what":"Taxi","cost":12,"paid":false}`)
}

func TestCSV(t *testing.T) {
	form := newForm(t, tools.Param{Name: "=text"}, tools.Param{Name: "n", Type: tools.TypeNumber}, tools.Param{Name: "none", Optional: true})
	cells := [][2]string{
		{"=1+1", "'=1+1"}, {"+49 30", "'+49 30"}, {"-2", "'-2"}, {"@SUM(A1)", "'@SUM(A1)"}, {" \u200b=1", "' \u200b=1"}, {"\tx", "'\tx"},
		{"a=b", "a=b"}, {"é, \"x\"\ny", "é, \"x\"\ny"},
	}
	want := [][]string{{"id", "'=text", "n", "none"}}
	for i, cell := range cells {
		do(t, form, Config{}, fmt.Sprintf(`{"=text":%s,"n":-1.5}`, tools.JSON(cell[0])))
		want = append(want, []string{strconv.Itoa(i + 1), cell[1], "-1.5", ""})
	}
	var out strings.Builder
	if err := form.WriteCSV(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	body, marked := strings.CutPrefix(out.String(), "\uFEFF")
	got, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	if expect.Equal(t, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want)); err != nil || !marked {
		t.Error(err, marked)
	}
}

// filled returns a form with n entries.
func filled(t testing.TB, n int) *Form {
	form := notes(t)
	do(t, form, Config{}, `{"resident":"Ann"}`)
	execute(t, form, `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO note (resident, day, pain) SELECT printf('Resident %d %.80c', i, '.'), '2025-03-04', i % 10 FROM n`, n)
	return form
}

func TestAReaderHoldsUpNoWriter(t *testing.T) {
	form := filled(t, 3000) // several batches
	var seen int64
	err := form.Entries(t.Context(), func(entry tools.Args) error {
		if seen++; idOf(entry) != seen {
			return fmt.Errorf("entry %d came as number %d", idOf(entry), seen)
		}
		if seen == 5 {
			expect.Holds(t, do(t, form, Config{}, `{"resident":"Bo"}`), `"id":3001`)
		}
		return nil
	})
	if err != nil || seen != 3001 {
		t.Error(seen, err)
	}
}

// The programs race to create the file, and each brings a field of its own.
func TestTwelveProgramsAtOnce(t *testing.T) {
	const programs, each = 12, 5
	form := newForm(t, tools.Param{Name: "n", Type: tools.TypeInteger})
	if name := os.Getenv("FORMS_WRITER"); name != "" {
		form.Database, form.Fields = os.Getenv("FORMS_DATABASE"), append(form.Fields, tools.Param{Name: name})
		_, _ = io.ReadAll(os.Stdin) // it ends for all at once
		for n := range each {
			expect.Holds(t, do(t, form, Config{}, fmt.Sprintf(`{"n":%d,%q:"x"}`, n, name)), `{"id":`)
			expect.Holds(t, do(t, form, update, fmt.Sprintf(`{"id":1,%q:"round %d"}`, name, n)), `{"id":1`)
		}
		return
	}
	wait, start, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer wait.Close()
	var writers sync.WaitGroup
	for i := range programs {
		var output strings.Builder
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "FORMS_WRITER=w"+strconv.Itoa(i), "FORMS_DATABASE="+form.Database)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = wait, &output, &output
		if err := cmd.Start(); err != nil {
			t.Error(err)
			break
		}
		writers.Go(func() {
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %s", err, &output)
			}
		})
	}
	start.Close()
	writers.Wait()
	var entries []tools.Args
	if err := json.Unmarshal([]byte(exported(t, form)), &entries); err != nil || len(entries) != programs*each {
		t.Fatalf("%d entries, %v", len(entries), err)
	}
	if kept := strings.Count(string(entries[0].JSON()), fmt.Sprint("round ", each-1)); kept != programs {
		t.Errorf("the first entry has the last update of %d programs", kept)
	}
	expect.Equal(t, query(t, form, "SELECT count(*) n FROM toolchat_history", ""), fmt.Sprintf(`[{"n":%d}]`, programs*each))
}

func BenchmarkAdd(b *testing.B) {
	for _, n := range []int{100, 100_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			gate := gateOf(b, filled(b, n).Tool("t", "", Config{}))
			for b.Loop() {
				if result := gate.Call(b.Context(), "t", tools.Args{"resident": tools.JSON("Bo")}); !result.Success {
					b.Fatal(result.Message)
				}
			}
		})
	}
}

func BenchmarkExport100000(b *testing.B) {
	form := filled(b, 100_000)
	for b.Loop() {
		if err := form.WriteJSON(b.Context(), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
