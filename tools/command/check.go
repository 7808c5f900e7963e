package command

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"toolchat/tools"
)

// A checker walks a line once, at load. It notes how each slot is quoted and
// what a call must check, and keeps the first mistake.
type checker struct {
	*line
	params   []tools.Param
	with     tools.Args
	base     string
	hasDir   bool
	runsCode bool
	stdin    []*slot            // what the line is fed
	env      map[string][]*slot // what the env table puts in each variable

	remote    bool   // this is what ssh hands to another shell
	hosts     int    // how many times over
	text      string // what the remote shell reads
	file      *syntax.File
	parents   []syntax.Node
	variables map[string][]word // assignments that hold a slot
	functions []string
	err       error
}

func (c *checker) slotFor(name string) *slot {
	s := &slot{param: tools.Param{Name: name}, fixed: c.with.Has(name)}
	if at := slices.IndexFunc(c.params, func(p tools.Param) bool { return p.Name == name }); at >= 0 {
		s.param = c.params[at]
	}
	return s
}

func (c *checker) fail(s *slot, format string, a ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s %s", s, fmt.Sprintf(format, a...))
	}
}

func (c *checker) check(file *syntax.File) {
	c.file, c.parents = file, make([]syntax.Node, 0, 8)
	// Quoting comes first, since the rules for a command depend on that of its words.
	if len(c.slots) > 0 {
		c.walk(c.place)
	}
	c.walk(c.rules)
}

func (c *checker) walk(visit func(syntax.Node)) {
	syntax.Walk(c.file, func(node syntax.Node) bool {
		if node == nil {
			c.parents = c.parents[:len(c.parents)-1]
		} else {
			visit(node)
			c.parents = append(c.parents, node)
		}
		return true
	})
}

func (c *checker) rules(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if node.Name != nil {
			c.functions = append(c.functions, node.Name.Value)
		}
	case *syntax.CallExpr:
		c.call(node)
	case *syntax.WordIter:
		for _, w := range c.list(node.Items) {
			c.assign(node.Name.Value, w)
		}
	case *syntax.CaseClause:
		c.scalar(c.word(node.Word))
	case *syntax.Redirect:
		if !isHereDocument(node) {
			c.redirect(c.word(node.Word))
		}
	case *syntax.ArithmExp:
		c.arithmetic(node.X)
	}
}

func (c *checker) call(call *syntax.CallExpr) {
	for _, assign := range call.Assigns {
		value := c.word(assign.Value)
		for _, p := range value.pieces {
			c.needsValue(p.slot, "is inside a word")
		}
		c.assign(assign.Name.Value, value)
	}
	if len(call.Args) == 0 {
		return
	}
	words := c.list(call.Args)
	c.command(words, !c.remote)
	if !c.remote && simple(c.file, words) {
		c.direct = words
	}
}

// list reads words that the shell splits, such as a command's.
func (c *checker) list(nodes []*syntax.Word) []word {
	words := make([]word, len(nodes))
	for i, node := range nodes {
		w := c.word(node)
		words[i] = w
		if s := w.only(); s != nil && !c.remote {
			s.spreads = len(node.Parts) == 1 && (!w.pieces[0].quoted || s.param.Flag != "")
			if s.spreads && w.pieces[0].quoted { // a flag needs a word of its own, so the quotes go
				s.quoting, s.start, s.end = unquoted, int(node.Pos().Offset()), int(node.End().Offset())
			}
		}
		c.scalar(w)
		if i > 0 && words[0].is("export", "local", "readonly") && strings.Contains(w.prefix(), "=") {
			continue // an assignment, which is not split
		}
		for _, p := range w.pieces {
			if name := p.variable(); name != "" && !p.quoted {
				if s := firstFree(c.assigned(name)); s != nil {
					c.fail(s, `is kept in $%s, which the shell would split and expand; write "$%[1]s"`, name)
				}
			}
		}
	}
	return words
}

// scalar holds the rules for a slot that shares its word.
func (c *checker) scalar(w word) {
	if len(w.pieces) < 2 {
		return
	}
	if !c.remote && slices.ContainsFunc(w.pieces, func(p piece) bool { return p.slot != nil && p.slot.isPath() }) {
		c.joined = append(c.joined, w)
	}
	for i, p := range w.pieces {
		if p.slot == nil {
			continue
		}
		c.needsValue(p.slot, "is inside a word")
		p.slot.inWord = true
		p.slot.afterFolder = i > 0 && strings.HasSuffix(w.pieces[i-1].text, "/") && !strings.HasSuffix(w.pieces[i-1].text, "file://")
		if w.holds("$[") {
			c.code([]*slot{p.slot}, "as arithmetic by bash", asInteger)
		}
	}
}

func (c *checker) needsValue(s *slot, where string) {
	if s != nil && s.mayBeAbsent() {
		c.fail(s, `is optional but %s, so leaving it out would change the command; give it a default, or make it a word of its own: before the options, or with flag = "--option"`, where)
	}
}

func (c *checker) redirect(target word) {
	c.scalar(target)
	c.needsValue(target.only(), "is a redirect's target")
	for _, s := range c.within(target.node, false) {
		if s.free() && !s.isPath() {
			c.fail(s, `is a redirect's target, so it could name any file; write {{%s:path}}, or give it type = "path"`, s.param.Name)
		}
	}
}

// arguments holds the rules for the words after a program's name.
func (c *checker) arguments(program string, args []word) {
	ended := false // by a -- that only placeholders have followed
	for i, w := range args {
		if s := w.only(); s != nil && !s.flagged() && i > 0 && looksLikeOption(args[i-1].prefix()) &&
			args[i-1].isLiteral() && !args[i-1].is("--") && !args[i-1].holds("=") {
			if s.afterOption = true; s.spreads || program != "[" && program != "test" {
				c.needsValue(s, "comes straight after "+args[i-1].prefix())
			}
		}
		if !ended {
			c.operand(w, 0)
		}
		// find reads its expression after -- too.
		ended = w.is("--") && program != "find" || ended && len(c.held(w)) > 0
	}
}

// operand has each call check how w begins, also through variables and ${x:-…}.
func (c *checker) operand(w word, depth int) {
	if w.prefix() != "" || depth > maxDepth {
		return
	}
	if w.hasSlot() {
		c.operands = append(c.operands, w)
	}
	for _, p := range w.pieces {
		if p.text != "" {
			return
		}
		for _, value := range c.values(p) {
			c.operand(value, depth+1)
		}
	}
}

// looksLikeOption is true of -rf and --output=x, but not of "-" or "- item".
func looksLikeOption(text string) bool {
	return len(text) > 1 && text[0] == '-' && !strings.ContainsRune(" \t\r\n", rune(text[1]))
}
