package config

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A Decl is what every table in a file has: a name, and a place.
type Decl struct {
	Name string // empty in a list such as [[hooks]]
	File *File
	// Broken says that the table has mistakes, which have been reported.
	Broken bool

	place  place
	values map[string]any // as the TOML library decoded them
}

// At is the position of a key inside the table, or of the table itself.
func (d Decl) At(keys ...string) Pos {
	at := d.place
	for _, key := range keys {
		at = at.child(key)
	}
	return at.pos()
}

// Has reports whether the table sets the key.
func (d Decl) Has(key string) bool { return d.values[key] != nil }

// Digest changes whenever the table's content does.
func (d Decl) Digest() string {
	content, _ := toJSON(d.values) // what fails here was reported as a mistake
	return hash(content)
}

// The TOML library lists keys in the order they are written, but without their
// lines. Its list is matched here with the lines on which keys stand.

// A keyNode is one dotted key, with every place in that list where it is used.
type keyNode struct {
	children map[string]*keyNode
	uses     []int // as itself or as the start of a longer key
	headers  []int // as itself
}

// A place is one use of a key.
type place struct {
	file  string
	lines []int // by index in the list of keys
	node  *keyNode
	index int
}

func newPlace(file, text string, firstLine int, keys []toml.Key) place {
	root := &keyNode{}
	for index, key := range keys {
		node := root
		for _, part := range key {
			if node.children == nil {
				node.children = map[string]*keyNode{}
			}
			if node.children[part] == nil {
				node.children[part] = &keyNode{}
			}
			node = node.children[part]
			node.uses = append(node.uses, index)
		}
		node.headers = append(node.headers, index)
	}
	return place{file: file, lines: keyLines(text, firstLine), node: root, index: -1}
}

// pos is the line of the key; for the root, the line before the text.
func (p place) pos() Pos { return Pos{p.file, p.lines[min(p.index+1, len(p.lines)-1)]} }

// child finds the next use of a key below p, and stays at p if there is none.
func (p place) child(key string) place {
	if p.node != nil {
		p.node = p.node.children[key]
	}
	if p.node != nil {
		if at, _ := slices.BinarySearch(p.node.uses, p.index); at < len(p.node.uses) {
			p.index = p.node.uses[at]
		}
	}
	return p
}

// item finds the nth [[header]] of the array at p.
func (p place) item(n int) place {
	if p.node != nil {
		if at, _ := slices.BinarySearch(p.node.headers, p.index); at+n < len(p.node.headers) {
			p.index = p.node.headers[at+n]
		}
	}
	return p
}

// keyLines lists line-1, then the line of each table header and each "=" in valid TOML.
func keyLines(text string, line int) []int {
	lines := []int{line - 1}
	depth, inValue := 0, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			line++
			inValue = inValue && depth > 0
		case '#':
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			end := stringEnd(text, i)
			line += strings.Count(text[i:end], "\n")
			i = end - 1
		case '=':
			lines, inValue = append(lines, line), true
		case '[', '{':
			if depth++; depth == 1 && !inValue {
				lines = append(lines, line)
			}
		case ']', '}':
			depth--
		}
	}
	return lines
}

// stringEnd returns the index just past the string that starts at start.
func stringEnd(text string, start int) int {
	quote := text[start : start+1]
	if long := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], long) {
		quote = long
	}
	for i := start + len(quote); i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			i += len(quote)
			for len(quote) == 3 && i < len(text) && text[i] == quote[0] {
				i++ // the content may itself end in quotes
			}
			return i
		}
	}
	return len(text)
}
