package web

import (
	"fmt"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/template"
)

// literal is text as parts: none if it is empty.
func literal(text string) []template.Part {
	if text == "" {
		return nil
	}
	return []template.Part{{Text: text}}
}

// cut is strings.Cut for the author's text among parts.
func cut(parts []template.Part, separator string) (before, after []template.Part, found bool) {
	for i, part := range parts {
		if left, right, ok := strings.Cut(part.Text, separator); ok {
			return slices.Concat(parts[:i], literal(left)), slices.Concat(literal(right), parts[i+1:]), true
		}
	}
	return parts, nil, false
}

func split(parts []template.Part, separator string) (groups [][]template.Part) {
	for found := true; found; {
		var group []template.Part
		group, parts, found = cut(parts, separator)
		groups = append(groups, group)
	}
	return groups
}

// firstName is the name of the first placeholder, or "".
func firstName(parts []template.Part) string {
	for _, part := range parts {
		if part.Name != "" {
			return part.Name
		}
	}
	return ""
}

// lacks reports whether a placeholder among parts has no value.
func lacks(args tools.Args, parts []template.Part) bool {
	return slices.ContainsFunc(parts, func(p template.Part) bool {
		return p.Name != "" && (!args.Has(p.Name) || string(args[p.Name]) == "null")
	})
}

// legal percent-encodes what may not stand in a path or query. Left to net/url,
// one such character would have the whole path encoded anew, each %2F as a slash.
func legal(text string) string {
	const hex = "0123456789ABCDEFabcdef"
	var out strings.Builder
	for at, c := range []byte(text) {
		next := text[at+1:]
		if c <= ' ' || c > '~' || strings.IndexByte("\"#<>\\^`{|}", c) >= 0 ||
			c == '%' && (len(next) < 2 || strings.Trim(next[:2], hex) != "") {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// legalize applies legal to the author's text, but for each ${NAME}.
func legalize(parts []template.Part) {
	for i, part := range parts {
		parts[i].Text = legal(part.Text)
		for _, name := range template.EnvNames(part.Text) {
			parts[i].Text = strings.ReplaceAll(parts[i].Text, legal("${"+name+"}"), "${"+name+"}")
		}
	}
}
