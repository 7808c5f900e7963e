package forms

import (
	"bufio"
	"context"
	"encoding/csv"
	"io"
	"strings"
	"unicode"

	"toolchat/tools"
	"toolchat/tools/sqlite"
)

// WriteJSON writes the entries as a JSON array, one to a line. Each has every
// column, and a field with no value is null.
func (f *Form) WriteJSON(ctx context.Context, w io.Writer) error {
	columns, err := f.Columns(ctx)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps its first error for every later call
	_ = out.WriteByte('[')
	before, end := "\n", "]\n"
	err = f.Entries(ctx, func(entry tools.Args) error {
		_, _ = out.WriteString(before)
		before, end = ",\n", "\n]\n"
		_, err := out.Write(sqlite.Object(columns, entry))
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString(end)
	return out.Flush()
}

// WriteCSV writes the entries for a spreadsheet: UTF-8 with a byte order mark,
// a header, and an apostrophe before any text that would be taken for a formula.
func (f *Form) WriteCSV(ctx context.Context, w io.Writer) error {
	columns, err := f.Columns(ctx)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil { // without it, Excel garbles accents
		return err
	}
	out, cells := csv.NewWriter(w), make([]string, len(columns))
	for i, name := range columns {
		cells[i] = inert(name)
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	err = f.Entries(ctx, func(entry tools.Args) error {
		for i, name := range columns {
			if cells[i] = entry.String(name); entry.Has(name) && entry[name][0] == '"' {
				cells[i] = inert(cells[i])
			}
		}
		return out.Write(cells)
	})
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

// inert keeps text from being a formula, also once a spreadsheet has trimmed it.
func inert(text string) string {
	for _, r := range text {
		if strings.ContainsRune("=+-@\t\r\n＝＋－＠", r) {
			return "'" + text
		} else if unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			break
		}
	}
	return text
}
