package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	engine "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"
)

// Mode is what a connection may do to its file.
type Mode string

// The modes of [With].
const (
	ReadOnly  Mode = "ro"
	ReadWrite Mode = "rw"
	Create    Mode = "rwc" // a missing file is made, readable by its owner alone
)

const (
	// lockWait is how long a connection waits for another, in milliseconds.
	lockWait = "30000"
	// maxValue bounds one text or blob, which has to be held whole.
	maxValue = 32 << 20
)

// With lends use a new connection to the file at path, and closes it afterwards,
// which undoes a transaction left open. A missing file gives [fs.ErrNotExist].
func With(ctx context.Context, path string, mode Mode, use func(*sql.Conn) error) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && mode == Create {
		if err := create(path); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=" + string(mode) + "&_busy_timeout=" + lockWait + "&_foreign_keys=1&_defensive=1&_error_rc=1",
	}
	if mode == ReadOnly {
		address.RawQuery += "&_query_only=1" // mode=ro would allow temporary tables
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := engine.Limit(conn, lib.SQLITE_LIMIT_LENGTH, maxValue); err != nil {
		return err
	}
	if mode == ReadOnly {
		if err := conn.Raw(func(c any) error { return c.(engine.AuthorizerRegisterer).RegisterAuthorizer(onlyReads) }); err != nil {
			return err
		}
	}
	return use(conn)
}

// interruptWith ends the connection's running query when ctx ends. The driver does
// that only until the first row has come, and does not export the handle.
func interruptWith(ctx context.Context, conn *sql.Conn) (stop func()) {
	var handle uintptr
	_ = conn.Raw(func(c any) error { // it fails only on a closed connection
		handle = uintptr(reflect.ValueOf(c).Elem().FieldByName("db").Uint())
		return nil
	})
	done := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		lib.Xsqlite3_interrupt(nil, handle)
		close(done)
	})
	return func() {
		if !cancel() {
			<-done
		}
	}
}

// Transact runs change as one transaction, which holds the write lock from its
// start. After an error the transaction is left open, for [With] to undo.
func Transact(ctx context.Context, conn *sql.Conn, change func() error) error {
	if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err := cmp.Or(change(), ctx.Err()); err != nil {
		return err
	}
	// Not interrupted, so that a change is never both stored and reported as cancelled.
	_, err := conn.ExecContext(context.WithoutCancel(ctx), "COMMIT")
	return err
}

// create makes an empty file. It never opens one that exists, since closing
// that would drop the locks of every connection in this process.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*.db")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := file.Close(); err != nil {
		return err
	}
	_ = os.Link(file.Name(), path) // if another program was first, or there are no links here, SQLite does the rest
	return nil
}

// asking are the pragmas whose argument names what to describe, and sets nothing.
var asking = []string{
	"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo",
	"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check",
}

// onlyReads denies what a read-only file does not prevent: reaching other files,
// as ATTACH and VACUUM INTO do, and changing settings, some of which are process-wide.
func onlyReads(action engine.AuthorizerActionCode, name, argument, _, _ string) engine.AuthorizerReturnCode {
	if action == engine.AuthAttach || action == engine.AuthPragma && argument != "" && !slices.Contains(asking, strings.ToLower(name)) {
		return engine.AuthorizerDeny
	}
	return engine.AuthorizerOK
}

// Explain words an error from the database at path for whoever must put it right.
func Explain(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == path && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the database %s does not exist; check the database setting", path)
	}
	failure, ok := errors.AsType[*engine.Error](err)
	if !ok {
		return err
	}
	text := strings.Replace(err.Error(), "SQL logic error: ", "", 1)
	text = strings.TrimPrefix(text, "constraint failed: ") // the rest says which
	text = strings.TrimSuffix(text, fmt.Sprintf(" (%d)", failure.Code()))
	switch failure.Code() & 0xff {
	case lib.SQLITE_BUSY:
		return fmt.Errorf("the database %s is locked by another program; try again later", path)
	case lib.SQLITE_TOOBIG:
		return fmt.Errorf("a value is larger than %d MiB; use substr() or length() on it", maxValue>>20)
	case lib.SQLITE_NOTADB, lib.SQLITE_CANTOPEN, lib.SQLITE_CORRUPT, lib.SQLITE_READONLY:
		return fmt.Errorf("%s: %s", path, text)
	}
	return errors.New(text)
}

// triedToWrite reports whether the engine stopped a statement on a [ReadOnly] connection.
func triedToWrite(err error) bool {
	failure, ok := errors.AsType[*engine.Error](err)
	return ok && (failure.Code() == lib.SQLITE_READONLY || failure.Code() == lib.SQLITE_AUTH)
}
