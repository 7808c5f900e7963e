// Package template finds the {{placeholders}} and ${VARIABLES} in a declaration.
package template

import (
	"fmt"
	"slices"
	"strings"

	"toolchat/tools"
)

// A Part is literal Text, or the placeholder Name with its inline Type, if any.
type Part struct {
	Text, Name string
	Type       tools.Type
}

var (
	inlineTypes = []tools.Type{
		tools.TypeString, tools.TypeInteger, tools.TypeNumber, tools.TypeBoolean,
		tools.TypeArray, tools.TypeObject, tools.TypePath,
	}
)

// isGoWord reports whether name is an action of a Go template, docker's and gh's included.
func isGoWord(name string) bool {
	return slices.Contains([]string{"end", "else", "break", "continue", "println", "tablerender"}, name)
}

// Parse splits text at {{name}} and {{name:type}}. Anything else in double
// braces, such as a Go template, is literal, and so is \{{ without its backslash.
func Parse(text string) ([]Part, error) {
	var parts []Part
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, Part{Text: literal.String()})
			literal.Reset()
		}
	}
	for {
		before, after, found := strings.Cut(text, "{{")
		if !found {
			literal.WriteString(text)
			flush()
			return parts, nil
		}
		if before, escaped := strings.CutSuffix(before, `\`); escaped {
			literal.WriteString(before + "{{")
			text = after
			continue
		}
		literal.WriteString(before)
		part, rest, ok := placeholder(after)
		if !ok {
			literal.WriteByte('{') // the second brace may open a placeholder
			text = text[len(before)+1:]
			continue
		}
		if part.Type != "" && !slices.Contains(inlineTypes, part.Type) {
			return nil, fmt.Errorf(`{{%s:%s}} has an unknown type; use string, integer, number, boolean, array, object or path, or write \{{ for literal braces`,
				part.Name, part.Type)
		}
		flush()
		parts, text = append(parts, part), rest
	}
}

// placeholder reads what follows the opening braces.
func placeholder(text string) (part Part, rest string, ok bool) {
	part.Name, rest = cutName(text)
	if after, typed := strings.CutPrefix(rest, ":"); typed {
		var kind string
		if kind, rest = cutName(after); kind == "" {
			return part, "", false
		}
		part.Type = tools.Type(kind)
	}
	rest, ok = strings.CutPrefix(rest, "}}")
	return part, rest, ok && part.Name != "" && (part.Type != "" || !isGoWord(part.Name))
}

// cutName takes a name and the blanks around it off the front of text.
func cutName(text string) (name, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := 0
	for end < len(text) && (inName(text[end], end) || end > 0 && text[end] == '-') {
		end++
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

func inName(c byte, index int) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || index > 0 && c >= '0' && c <= '9'
}

// Literal returns a text that takes no placeholders, or an error if it holds one.
func Literal(text string) (string, error) {
	parts, err := Parse(text)
	for _, part := range parts {
		if part.Name != "" {
			return "", fmt.Errorf(`{{%s}} is not filled in here; remove it, or write \{{ for literal braces`, part.Name)
		}
	}
	return Filled(parts).String(), err
}
