package config

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// parseTOML reads text that starts at a line of a file. It returns nil after a
// mistake. The root's line is the one before the text.
func parseTOML(text string, start Pos, problems *Problems) *node {
	lines, tooDeep := keyLines(text, start.Line)
	if tooDeep > 0 {
		problems.Add(Pos{start.File, tooDeep}, "values are nested too deeply", "close the brackets that were opened above")
		return nil
	}
	var values map[string]any
	meta, err := toml.Decode(text, &values)
	if err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		all := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		at := min(max(syntax.Position.Line, 1), len(all)) - 1
		cause, hint := explain(syntax.Message, all[at])
		problems.Add(Pos{start.File, start.Line + at}, cause, hint)
		return nil
	}
	root := &node{line: start.Line - 1, order: -1}
	root.fill(values)
	for i, key := range meta.Keys()[:min(len(lines), len(meta.Keys()))] {
		root.place(key, i+1, lines[i])
	}
	root.settle()
	return root
}

// fill copies a value that the TOML library decoded.
func (n *node) fill(value any) {
	switch v := value.(type) {
	case map[string]any:
		n.children = make([]*node, 0, len(v))
		for key, item := range v {
			n.add(key).fill(item)
		}
	case []map[string]any:
		n.shape = isTables
		for _, item := range v {
			n.add("").fill(item)
		}
	case []any:
		n.shape = isArray
		for _, item := range v {
			n.add("").fill(item)
		}
	case string:
		n.shape, n.text = isString, v
	case bool:
		n.shape, n.text = isBoolean, strconv.FormatBool(v)
	case int64:
		n.shape, n.text = isInteger, strconv.FormatInt(v, 10)
	case float64:
		if n.shape, n.text = isFloat, strconv.FormatFloat(v, 'f', -1, 64); math.Abs(v) >= 1e21 {
			n.text = strconv.FormatFloat(v, 'g', -1, 64)
		}
	case time.Time:
		n.shape, n.text = isString, v.Format(layoutOf(v))
	}
}

// layoutOf keeps 2025-12-31 from gaining a time and a zone. The library marks the shorter forms by their zone's name.
func layoutOf(moment time.Time) string {
	switch moment.Location().String() {
	case "date-local":
		return time.DateOnly
	case "time-local":
		return "15:04:05.999999999"
	case "datetime-local":
		return "2006-01-02T15:04:05.999999999"
	}
	return time.RFC3339Nano
}
