package command

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// The ways out that errors show. {{x}} stands for the placeholder at fault.
const (
	useEnum   = "give it an enum"
	asInteger = "write {{x:integer}}"
	asPrintf  = `printf '%s\n' {{x}}`
)

// code refuses a free string where it would be run.
func (c *checker) code(slots []*slot, how, cure string) {
	if s := firstFree(slots); s != nil && !c.runsCode {
		c.fail(s, "would be run %s; %s, or set runs_code = true", how, strings.ReplaceAll(cure, "{{x", "{{"+s.param.Name))
	}
}

func (c *checker) codeWords(words []word, how, cure string) {
	for _, w := range words {
		if !w.isLiteral() {
			c.code(c.within(w.node, true), how, cure)
		}
	}
}

// command holds the rules for a program and its arguments. It is local if it
// runs on this machine's files, and not in a container or on another host.
func (c *checker) command(words []word, local bool) {
	if len(words) == 0 {
		return
	}
	c.programName(words, local)
	name, args := path.Base(words[0].prefix()), words[1:]
	if last := len(words[0].pieces) - 1; last > 0 {
		name = path.Base(words[0].pieces[last].text)
	}
	switch name {
	case "ssh":
		c.ssh(args)
		return
	case "find":
		c.find(args, local)
		return
	}
	if own, inner, contained := c.unwrap(name, args); len(own) < len(args) {
		c.arguments(name, own)
		c.command(inner, local && !contained)
		return
	}
	c.arguments(name, args)
	if builtin(name) && (words[0].is(name) || name == "printf") { // ./local is a program
		c.builtin(name, words)
	} else if !c.interpreter(name, args) {
		c.hiddenInterpreter(args)
	}
	if script, ok := scriptOf(name, args); ok && local && c.beside(script) && script.isLiteral() && !script.expands {
		c.scripts = append(c.scripts, script.prefix())
	}
}

func (c *checker) programName(words []word, local bool) {
	w := words[0]
	c.codeWords(words[:1], "as a command", "name the program in the line and pass {{x}} as its argument, give it an enum")
	c.needsValue(w.only(), "is the command's name")
	c.operand(w, 0)
	if s := w.only(); s != nil && c.remote && c.runsCode && s.free() && len(s.hops) > 0 && len(words) == 1 {
		s.hops = s.hops[:len(s.hops)-1] // ssh HOST {{code}} is meant for the remote shell to read
	}
	if !local {
		return
	}
	if strings.Contains(w.prefix(), "/") {
		c.beside(w)
	}
	name := w.prefix()
	if (c.moves || c.hasDir) && strings.Contains(name, "/") && !filepath.IsAbs(name) {
		return // where it lies is not known yet
	}
	if w.isLiteral() && !w.expands && name != "" && !builtin(name) && !slices.Contains(c.functions, name) && !slices.Contains(c.programs, name) {
		c.programs = append(c.programs, name)
	}
}

// beside makes the path of a program or a script relative to the tools file, and reports whether it did:
// always for ./ and ../, and otherwise if there is such a file. After cd, the author has said where to look,
// so only a ./ or ../ that exists there counts. The tool's dir does the same for a path without them.
func (c *checker) beside(w word) bool {
	name := w.prefix()
	dotted := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	if c.base == "" || name == "" || filepath.IsAbs(name) || !dotted && (c.moves || c.hasDir) {
		return false
	}
	if !dotted || c.moves {
		if info, err := os.Stat(filepath.Join(c.base, name)); err != nil || info.IsDir() || !w.isLiteral() {
			return false
		}
	}
	e := edit{start: int(w.node.Pos().Offset()), text: Quote(filepath.ToSlash(c.base) + "/")}
	if e.end = e.start; strings.HasPrefix(c.source[e.start:], "./") {
		e.end += len("./")
	}
	c.edits = append(c.edits, e)
	w.pieces[0].text = filepath.ToSlash(c.base) + "/" + strings.TrimPrefix(name, "./")
	return true
}

func (c *checker) find(args []word, local bool) {
	for len(args) > 0 {
		start := slices.IndexFunc(args, func(w word) bool { return w.is("-exec", "-execdir", "-ok", "-okdir") })
		if start < 0 {
			break
		}
		c.arguments("find", args[:start])
		args = args[start+1:]
		end := slices.IndexFunc(args, func(w word) bool { return w.is(";", "+") })
		if end < 0 {
			end = len(args)
		}
		for _, w := range args[:end] {
			for _, s := range c.held(w) {
				s.inFind = true
			}
		}
		c.command(args[:end], local)
		args = args[end:]
	}
	c.arguments("find", args)
}

func (c *checker) builtin(name string, words []word) {
	args := words[1:]
	switch name {
	case "cd", "pushd":
		c.moves = c.moves || !c.remote
		for _, w := range args {
			c.needsValue(w.only(), "says where "+name+" goes")
		}
	case "eval", "alias", "let":
		c.codeWords(args, "by "+name, "leave out "+name+" and pass {{x}} as an argument")
	case ".", "source", "trap":
		c.codeWords(args[:min(1, len(args))], "by "+name, `keep it in a variable that is read later, as in trap 'rm -- "$f"' EXIT`)
	case "export", "readonly", "local", "declare", "typeset", "unset", "read":
		for _, w := range args {
			if !c.assignWord(w) {
				c.code(c.held(w), "as a variable's name", "write "+name+" NAME={{x}}")
			}
		}
	case "set":
		for _, w := range args {
			c.assign("@", w)
		}
	case "test", "[", "[[":
		for i, w := range args {
			if w.is("-eq", "-ne", "-lt", "-le", "-gt", "-ge") && i > 0 {
				c.number(args[i-1], "as arithmetic by some shells")
			}
			if w.is("-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-v") && i+1 < len(args) {
				c.number(args[i+1], "as arithmetic by some shells")
			}
		}
	case "printf":
		c.printf(args)
	case "echo":
		c.echo(words)
	}
}

func (c *checker) printf(args []word) {
	if len(args) > 1 && args[0].is("-v") {
		c.codeWords(args[1:2], "as a variable's name", "write "+asPrintf)
		args = args[2:]
	}
	if len(args) > 0 && args[0].is("--") {
		args = args[1:]
	}
	if len(args) > 0 {
		c.ban(args[:1], `%\`)
		if args[0].holds("%b") {
			c.ban(args[1:], `\`)
		}
	}
}

// echo keeps a value's backslashes from the echo of dash, which would read them as escapes.
func (c *checker) echo(words []word) {
	var slots []*slot
	for _, w := range words[1:] {
		if c.remote || w.holds(`\`) || w.is("-e", "-ne", "-en") {
			c.ban(words[1:], `\`)
			return
		}
		slots = append(slots, c.held(w)...)
	}
	if start := int(words[0].node.Pos().Offset()); len(slots) > 0 {
		c.edits = append(c.edits, edit{start: start, end: start, text: "env ", when: func(args tools.Args) bool {
			return slices.ContainsFunc(slots, func(s *slot) bool { return strings.Contains(args.String(s.param.Name), `\`) })
		}})
	}
}

func (c *checker) ban(words []word, characters string) {
	for _, w := range words {
		for _, s := range c.held(w) {
			s.banned += characters
		}
	}
}
