package config

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const maxDepth = 64

// A reader builds nodes from the TOML library's syntax tree. The library's own
// decoder keeps no lines, and takes quadratic time over a table of many tools.
type reader struct {
	parser       unstable.Parser
	offset, line int // how far lines have been counted
}

// parseTOML reads text that starts at a line of a file. It returns nil after a
// mistake. The root's line is the one before the text.
func parseTOML(text string, start Pos, problems *Problems) *node {
	r := &reader{line: start.Line}
	r.parser.Reset([]byte(text))
	root := &node{line: start.Line - 1, shape: isHeaded}
	err := r.document(root)
	if err == nil {
		return root
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if syntax, ok := errors.AsType[*unstable.ParserError](err); ok {
		r.reach(cap(r.parser.Data()) - cap(syntax.Highlight))
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	at := min(r.line-start.Line, len(lines)-1)
	cause, hint := explain(cause, lines[at])
	problems.Add(Pos{start.File, start.Line + at}, cause, hint)
	return nil
}

// reach returns the line of an offset, or that of the last one if it lies before it.
func (r *reader) reach(offset int) int {
	if offset = min(offset, len(r.parser.Data())); offset > r.offset {
		r.line += bytes.Count(r.parser.Data()[r.offset:offset], []byte("\n"))
		r.offset = offset
	}
	return r.line
}

func (r *reader) document(root *node) (err error) {
	for table := root; err == nil && r.parser.NextExpression(); {
		if expression := r.parser.Expression(); expression.Kind == unstable.KeyValue {
			err = r.pair(table, expression)
		} else {
			table, err = r.header(root, expression)
		}
	}
	if err != nil {
		return err
	}
	return r.parser.Error()
}

// descend follows all but the last part of a dotted key, and makes the tables that are missing.
func (r *reader) descend(table *node, keys unstable.Iterator, made shape) (_ *node, last string, _ error) {
	for keys.Next() {
		key, line := string(keys.Node().Data), r.reach(int(keys.Node().Raw.Offset))
		if table.depth >= maxDepth {
			return nil, "", errTooDeep
		} else if keys.IsLast() {
			return table, key, nil
		}
		switch next := table.child(key); {
		case next == nil:
			table = table.add(key, line, made)
		case next.shape == isDotted, made == isImplied && next.shape <= isHeaded:
			table = next
		case made == isImplied && next.shape == isTables:
			table = next.children[len(next.children)-1]
		default:
			return nil, "", taken(next)
		}
	}
	return table, "", nil
}

var errTooDeep = errors.New("values are nested too deeply")

func taken(first *node) error {
	return fmt.Errorf("%.80q is already defined, on line %d", first.key, first.line)
}

func (r *reader) header(root *node, expression *unstable.Node) (*node, error) {
	parent, key, err := r.descend(root, expression.Key(), isImplied)
	if err != nil {
		return nil, err
	}
	switch found, many := parent.child(key), expression.Kind == unstable.ArrayTable; {
	case found == nil && many:
		return parent.add(key, r.line, isTables).add("", r.line, isHeaded), nil
	case found == nil:
		return parent.add(key, r.line, isHeaded), nil
	case many && found.shape == isTables:
		return found.add("", r.line, isHeaded), nil
	case !many && found.shape == isImplied:
		found.shape, found.line = isHeaded, r.line
		return found, nil
	default:
		return nil, taken(found)
	}
}

func (r *reader) pair(table *node, expression *unstable.Node) error {
	parent, key, err := r.descend(table, expression.Key(), isDotted)
	if err != nil {
		return err
	}
	if found := parent.child(key); found != nil {
		return taken(found)
	}
	return r.value(parent.add(key, r.line, isString), expression.Value())
}

func (r *reader) value(n *node, value *unstable.Node) (err error) {
	switch items := value.Children(); {
	case n.depth > maxDepth:
		return errTooDeep
	case value.Kind == unstable.InlineTable:
		for n.shape = isInline; err == nil && items.Next(); {
			err = r.pair(n, items.Node())
		}
	case value.Kind == unstable.Array:
		for n.shape = isArray; err == nil && items.Next(); {
			err = r.value(n.add("", r.reach(int(items.Node().Raw.Offset)), isString), items.Node())
		}
	case value.Kind == unstable.String:
		n.text = string(value.Data)
	case value.Kind == unstable.Bool:
		n.shape, n.text = isBoolean, string(value.Data)
	default:
		n.shape, n.text, err = scalar(string(value.Data))
	}
	return err
}

// scalar has the library read a number or a date. A date stays text, as it was written.
func scalar(text string) (shape, string, error) {
	if plain, err := strconv.Atoi(text); err == nil && strconv.Itoa(plain) == text {
		return isInteger, text, nil
	}
	var decoded map[string]any
	err := toml.Unmarshal([]byte("v="+text), &decoded)
	switch v := decoded["v"].(type) {
	case int64:
		return isInteger, strconv.FormatInt(v, 10), nil
	case float64:
		if math.Abs(v) < 1e21 {
			return isFloat, strconv.FormatFloat(v, 'f', -1, 64), nil
		}
		return isFloat, strconv.FormatFloat(v, 'g', -1, 64), nil
	}
	return isString, text, err
}
