package demo

import (
	"regexp"
	"slices"
	"strings"

	"toolchat/tools"
)

// A phrase calls a tool; the named groups of its pattern are the arguments.
type phrase struct{ tool, pattern string }

const name = "@?[\"'`]?(?P<path>[^\\s\"'`]*[^\\s\"'`?.,!]|\\.)[\"'`]?"

var phrases = []phrase{
	{"write_file", `\b(?:write|save|put) (?P<content>.+) (?:to|in|into) ` + name},
	{"search_files", `\b(?:search|grep|find|look)(?: for)? "?(?P<pattern>[^"?]+)`},
	{"disk_usage", `\b(?:how (?:big|large) is|size of) ` + name},
	{"list_files", `\b(?:list|files|ls)\b.*\b(?:in|under) (?:this|the|my|here)\b`},
	{"list_files", `\b(?:list|files|ls)\b.*\b(?:in|under) ` + name},
	{"list_files", `\b(?:list|files|ls)(?:[\s?.!]*$|\s)`},
	{"git_log", `\b(?:commits?|git log)\b`},
	{"date_time", `\b(?:date|time|day|today|year)(?:[\s?.!]*$|\s)`},
	{"read_file", `\b(?:read|open|show|cat|print|what(?:'s| is) in)(?: me)?(?: the)?(?: file)? ` + name},
	{"calculate", `(?P<expression>(?:[a-z]+\(|[-(])*[\d.]+\)*(?:\s*(?:\*\*|[-+*/^%×÷])\s*(?:[a-z]+\(|[-(])*[\d.]+\)*)+|[a-z]+\([\d.]+\))`},
}

var operators = strings.NewReplacer(" times ", " * ", " plus ", " + ", " minus ", " - ", " divided by ", " / ", " x ", " * ")

func pick(prompt string, offered []tools.Declaration) (tools.Request, bool) {
	prompt, _, _ = strings.Cut(strings.TrimSpace(tools.Shorten(prompt, 4096)), "\n")
	words := strings.Fields(prompt)
	find := func(name string) int {
		return slices.IndexFunc(offered, func(d tools.Declaration) bool { return d.Name == name })
	}
	for i, word := range words {
		// Further on in a sentence, a plain word such as "shell" need not mean the tool.
		if at := find(strings.Trim(word, "`?.,:")); at >= 0 && (i < 2 || strings.Contains(word, "_")) {
			return named(offered[at], words[i+1:]), true
		}
	}
	for _, p := range phrases {
		text := prompt
		if p.tool == "calculate" {
			text = operators.Replace(prompt)
		}
		pattern := regexp.MustCompile("(?i)" + p.pattern)
		if match := pattern.FindStringSubmatch(text); match != nil && find(p.tool) >= 0 {
			args := tools.Args{}
			for i, group := range pattern.SubexpNames() {
				if group != "" {
					args[group] = tools.JSON(strings.TrimSpace(match[i]))
				}
			}
			return tools.Request{Name: p.tool, Arguments: string(args.JSON())}, true
		}
	}
	return tools.Request{}, false
}

// named calls a tool with name=value words. The other words go to its first open parameter.
func named(tool tools.Declaration, words []string) tools.Request {
	var params []tools.Param
	if schema, err := tools.ParseSchema(tool.Schema); err == nil {
		params = tools.ParamsOf(schema)
	}
	args, rest := tools.Args{}, []string{}
	for _, word := range words {
		if key, value, ok := strings.Cut(word, "="); ok && slices.ContainsFunc(params, func(p tools.Param) bool { return p.Name == key }) {
			args[key] = tools.JSON(value)
		} else {
			rest = append(rest, word)
		}
	}
	if at := slices.IndexFunc(params, func(p tools.Param) bool { return p.Required() && !args.Has(p.Name) }); at >= 0 && len(rest) > 0 {
		if args[params[at].Name] = tools.JSON(strings.Join(rest, " ")); params[at].Type == tools.TypeArray {
			args[params[at].Name] = tools.JSON(rest)
		}
	}
	return tools.Request{Name: tool.Name, Arguments: string(args.JSON())}
}
