package config

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// A node is a TOML value with its line.
type node struct {
	key      string
	line     int
	shape    shape
	text     string  // of a scalar: a string's content, a date as written, or a number or boolean as Go writes it
	children []*node // in the order they were written
	byKey    map[string]*node

	// For finding lines.
	order   int // among the file's keys, from 1
	written bool
	next    int // a list's first item that may have keys to come
}

type shape uint8

const (
	isTable  shape = iota
	isTables       // [[a]]
	isArray
	isString
	isInteger
	isFloat
	isBoolean
)

func (n *node) table() bool { return n.shape == isTable }

func (n *node) list() bool { return n.shape == isTables || n.shape == isArray }

func (n *node) blank() bool { return n.shape == isString && strings.TrimSpace(n.text) == "" }

func (n *node) child(key string) *node {
	if n.byKey != nil || !n.table() {
		return n.byKey[key]
	}
	for _, child := range n.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

func (n *node) add(key string) *node {
	const searchable = 16 // a longer table gets an index
	child := &node{key: key}
	if n.children = append(n.children, child); n.table() && len(n.children) > searchable {
		if n.byKey == nil {
			n.byKey = make(map[string]*node, cap(n.children))
		}
		for _, unindexed := range n.children[len(n.byKey):] {
			n.byKey[unindexed.key] = unindexed
		}
	}
	return child
}

// number is false for anything else, and for inf and nan.
func (n *node) number() (float64, bool) {
	number, err := strconv.ParseFloat(n.text, 64)
	return number, (n.shape == isInteger || n.shape == isFloat) && err == nil && json.Valid([]byte(n.text))
}

// duration reads "30s", or a number of seconds. It gives 0 for anything else.
func (n *node) duration() time.Duration {
	text := n.text
	if seconds, ok := n.number(); ok {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	duration, _ := time.ParseDuration(text)
	return duration
}

// json fails for inf and nan.
func (n *node) json() (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(n.generic())
	return bytes.TrimSpace(out.Bytes()), err
}

func (n *node) generic() any {
	switch {
	case n.table():
		table := make(map[string]any, len(n.children))
		for _, child := range n.children {
			table[child.key] = child.generic()
		}
		return table
	case n.list():
		items := make([]any, len(n.children))
		for i, child := range n.children {
			items[i] = child.generic()
		}
		return items
	case n.shape == isString:
		return n.text
	}
	return json.RawMessage(n.text)
}

// appendContent appends bytes that no other content gives.
func (n *node) appendContent(out []byte) []byte {
	s := n.shape
	if n.list() {
		s = isArray
	}
	out = append(binary.AppendUvarint(append(out, byte(s)), uint64(len(n.text))), n.text...)
	out = binary.AppendUvarint(out, uint64(len(n.children)))
	for _, child := range n.children {
		out = child.appendContent(append(binary.AppendUvarint(out, uint64(len(child.key))), child.key...))
	}
	return out
}
