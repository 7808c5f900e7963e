package sqlite

import (
	"encoding/json"
	"fmt"
	"slices"

	"toolchat/tools"
)

// pageFrame is the room kept for what goes around the rows.
const pageFrame = 50

// A Page collects rows as JSON that fits in Limit bytes.
type Page struct {
	Limit   int
	LeftOut int

	rows      []byte
	uncounted bool // there are more than LeftOut
}

// Add keeps a row if it fits and none was left out before it. A first row that
// is too large has its long values shortened, so that there is something to see.
func (p *Page) Add(names []string, row tools.Args) {
	room := p.Limit - pageFrame - len(p.rows)
	object := Object(names, row)
	for keep := room; len(p.rows) == 0 && len(object) > room && keep >= 64; keep = keep * 3 / 4 {
		short := make(tools.Args, len(row))
		for name, value := range row {
			if short[name] = value; len(value) > keep {
				short[name] = tools.JSON(tools.Clip(tools.Text(value), keep))
			}
		}
		object = Object(names, short)
	}
	if p.LeftOut > 0 || len(object) > room {
		p.LeftOut++
		return
	}
	if len(p.rows) > 0 {
		p.rows = append(p.rows, ',')
	}
	p.rows = append(p.rows, object...)
}

// JSON is an array of the rows. If any were left out it is an object, with that
// array under key and their number under "left_out".
func (p *Page) JSON(key string) json.RawMessage {
	if p.LeftOut == 0 {
		return p.array()
	}
	count := "left_out"
	if p.uncounted {
		count = "left_out_at_least"
	}
	return fmt.Appendf(nil, `{%q:%s,%q:%d}`, key, p.array(), count, p.LeftOut)
}

func (p *Page) array() json.RawMessage { return slices.Concat([]byte("["), p.rows, []byte("]")) }

// Object writes the named values as a JSON object, in that order. An absent one is null.
func Object(names []string, values tools.Args) json.RawMessage {
	object := []byte{'{'}
	for i, name := range names {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(append(object, tools.JSON(name)...), ':')
		if object = append(object, values[name]...); !values.Has(name) {
			object = append(object, "null"...)
		}
	}
	return append(object, '}')
}
