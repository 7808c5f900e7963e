package sqlite

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"toolchat/tools"
)

// Bind converts a JSON value for the driver. A boolean is 1 or 0, an absent
// value NULL, and an array or object its JSON text.
func Bind(value json.RawMessage) any {
	text := string(value)
	switch text {
	case "", "null":
		return nil
	case "true", "false":
		return text == "true"
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	return tools.Text(value)
}

// Scan returns the current row, of n columns, as the driver gives it.
func Scan(rows *sql.Rows, n int) ([]any, error) {
	cells, targets := make([]any, n), make([]any, n)
	for i := range cells {
		targets[i] = &cells[i]
	}
	return cells, rows.Scan(targets...)
}

// JSON converts a value from the driver. A blob is text if it reads as text, in
// hex if it is as short as a key, and otherwise only described.
func JSON(cell any) json.RawMessage {
	switch v := cell.(type) {
	case float64:
		if math.IsInf(v, 0) {
			return tools.JSON(fmt.Sprint(v))
		}
	case time.Time: // from RETURNING
		return tools.JSON(v.Format(time.RFC3339Nano))
	case []byte:
		if utf8.Valid(v) && !bytes.ContainsFunc(v, func(r rune) bool { return r < '\t' }) {
			return tools.JSON(string(v))
		} else if len(v) <= 64 {
			return tools.JSON(fmt.Sprintf("x'%x'", v))
		}
		return tools.JSON(fmt.Sprintf("(%d bytes of binary data)", len(v)))
	}
	return tools.JSON(cell)
}
