package forms

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

// A kind is a column's declared type. It makes SQL compare values rightly, and
// tells what a value was even after its field has gone.
type kind string

const (
	text    kind = "TEXT"
	number  kind = "NUMERIC"
	boolean kind = "BOOLEAN"   // 1 or 0
	nested  kind = "JSON TEXT" // arrays and objects
	// mixed is the column of a field that was retyped, where SQLite must convert
	// nothing. A boolean there is 1.0 or 0.0, which no number is stored as, and an
	// array or object is a blob of JSON.
	mixed kind = ""
)

func kindOf(field tools.Param) kind {
	switch field.Type {
	case tools.TypeInteger, tools.TypeNumber:
		return number
	case tools.TypeBoolean:
		return boolean
	case tools.TypeArray, tools.TypeObject:
		return nested
	}
	return text
}

type column struct {
	name string // as the form spells it, if it still has the field
	kind kind
}

// encode converts a JSON value for the driver.
func (k kind) encode(value json.RawMessage) any {
	if len(value) > 0 && (value[0] == '[' || value[0] == '{') {
		if value = tools.JSON(value); k == mixed {
			return []byte(value)
		}
		return string(value)
	}
	switch v := sqlite.Bind(value).(type) {
	case bool:
		if k != mixed {
			return v
		} else if v {
			return 1.0
		}
		return 0.0
	case float64:
		if math.Abs(v) >= 1<<63 && !bytes.ContainsAny(value, ".eE") {
			return []byte(value) // a whole number that a float would round
		} else if math.Abs(v) < 1<<63 && v == math.Trunc(v) {
			return int64(v)
		}
		return v
	case string:
		if value[0] != '"' {
			return []byte(value) // a number past the range of floats
		}
		return v
	default:
		return v
	}
}

// decode converts what the driver gives, which another program may have written. NULL is nil.
func (k kind) decode(cell any) json.RawMessage {
	switch v := cell.(type) {
	case nil:
		return nil
	case int64:
		if k == boolean {
			return tools.JSON(v != 0)
		}
	case float64:
		if k == mixed && (v == 0 || v == 1) {
			return tools.JSON(v == 1)
		}
	case string:
		if k == nested && json.Valid([]byte(v)) {
			return tools.JSON(json.RawMessage(v))
		}
	case []byte:
		if json.Valid(v) {
			return tools.JSON(json.RawMessage(v))
		}
	}
	return sqlite.JSON(cell)
}

// loosen is the SQL that gives a column's values as a mixed column holds them.
func (c column) loosen() string {
	switch c.kind {
	case boolean:
		return "CAST(" + quote(c.name) + " <> 0 AS REAL)"
	case nested:
		return "CAST(" + quote(c.name) + " AS BLOB)"
	}
	return quote(c.name)
}

// same reports whether two JSON values would be stored alike.
func same(a, b json.RawMessage) bool {
	return bytes.Equal(mixed.decode(mixed.encode(a)), mixed.decode(mixed.encode(b)))
}

// quote makes a name of any text. In double quotes, a name that is not there would be read as a string.
func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// fold gives a name as SQLite compares it, which ignores the case of ASCII letters only.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
