package config

import (
	"reflect"
	"slices"
	"strings"
)

// parseScript finds the tools that a script declares in comment blocks:
//
//	# /// tool
//	# description = "…"
//	# ///
func (f *File) parseScript(text string, problems *Problems) {
	if !strings.Contains(text, "///") {
		return
	}
	if strings.Contains(text, "/// tool\r") {
		problems.Add(Pos{f.Name, 1}, "its lines end in a lone carriage return", "save the file with LF or CRLF line ends")
	}
	lines := strings.Split(text, "\n")
	for open := 0; open < len(lines); open++ {
		marker := blockMarker(lines[open])
		if marker == "" {
			continue
		}
		body, closed := blockBody(lines[open+1:], marker)
		if closed {
			f.parseBlock(Pos{f.Name, open + 2}, strings.Join(body, "\n"), commentAbove(lines[:open], marker), problems)
		} else {
			problems.Add(Pos{f.Name, open + 1}, "this tool block is never closed",
				"start each of its lines with "+marker+", and end it with the line: "+marker+" ///")
		}
		open += len(body)
	}
}

// blockMarker returns the comment marker of a line that opens a block, or "".
func blockMarker(line string) string {
	if !strings.Contains(line, "///") {
		return ""
	}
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
	var above []string
	for _, line := range slices.Backward(lines) {
		rest, ok := comment(line, marker)
		if !ok || strings.HasPrefix(line, "#!") || strings.TrimSpace(rest) == "///" || strings.Contains(rest, "-*-") {
			break
		}
		above = append(above, strings.TrimLeft(strings.TrimSpace(line), marker)) // also ## and ///
	}
	slices.Reverse(above)
	return strings.Join(strings.Fields(strings.Join(above, " ")), " ")
}

func (f *File) parseBlock(start Pos, text, above string, problems *Problems) {
	root := parseTOML(text, start, problems)
	if root == nil {
		return
	}
	d, name, before := &decoder{f, problems}, f.Module, len(*problems)
	if given := root.child("name"); given != nil {
		d.value(reflect.ValueOf(&name).Elem(), &key{name: "name"}, given)
		root.children, root.byKey = slices.DeleteFunc(root.children, func(n *node) bool { return n == given }), nil
	}
	tool := Tool{Script: true, Description: above}
	d.table(reflect.ValueOf(&tool).Elem(), name, root)
	tool.Broken = len(*problems) > before
	tool.check(problems)
	f.Tools = append(f.Tools, tool)
}
