package config

import (
	"reflect"
	"strings"
)

// parseScript finds the tools that a script declares in comment blocks:
//
//	# /// tool
//	# description = "…"
//	# ///
func (f *File) parseScript(name, text string, problems *Problems) {
	if !strings.Contains(text, "///") {
		return
	}
	f.Name = name
	lines := strings.Split(text, "\n")
	for open := 0; open < len(lines); open++ {
		marker := blockMarker(lines[open])
		if marker == "" {
			continue
		}
		body, closed := blockBody(lines[open+1:], marker)
		if closed {
			f.parseBlock(Pos{name, open + 2}, strings.Join(body, "\n"), commentAbove(lines[:open], marker), problems)
		} else {
			problems.Add(Pos{name, open + 1}, "this tool block is never closed",
				"start each of its lines with "+marker+", and end it with the line: "+marker+" ///")
		}
		open += len(body)
	}
}

// blockMarker returns the comment marker of a line that opens a block, or "".
func blockMarker(line string) string {
	for _, marker := range []string{"#", "//", "--"} {
		if rest, ok := comment(line, marker); ok && strings.Join(strings.Fields(rest), "") == "///tool" {
			return marker
		}
	}
	return ""
}

// comment returns a line without its marker and the one space after that.
func comment(line, marker string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), marker)
	return strings.TrimPrefix(rest, " "), ok
}

func blockBody(lines []string, marker string) (body []string, closed bool) {
	for _, line := range lines {
		rest, ok := comment(line, marker)
		if !ok && strings.TrimSpace(line) != "" || blockMarker(line) != "" {
			break
		}
		if strings.TrimSpace(rest) == "///" {
			return body, true
		}
		body = append(body, rest)
	}
	return body, false
}

// commentAbove joins the comment lines that the given lines end with.
func commentAbove(lines []string, marker string) string {
	var words []string
	for i := len(lines) - 1; i >= 0; i-- {
		rest, ok := comment(lines[i], marker)
		if !ok || strings.HasPrefix(lines[i], "#!") || strings.TrimSpace(rest) == "///" || strings.Contains(rest, "-*-") {
			break
		}
		words = append(strings.Fields(rest), words...)
	}
	return strings.Join(words, " ")
}

func (f *File) parseBlock(start Pos, text, above string, problems *Problems) {
	values, at, ok := parseTOML(text, start, problems)
	if !ok {
		return
	}
	d, name := &decoder{f, problems}, f.Module
	if given, ok := values["name"]; ok {
		d.value(reflect.ValueOf(&name).Elem(), key{name: "name"}, given, at.child("name"))
		delete(values, "name")
	}
	tool := Tool{Script: true, Description: above}
	d.table(reflect.ValueOf(&tool).Elem(), name, values, at)
	tool.check(problems)
	f.Tools = append(f.Tools, tool)
}
