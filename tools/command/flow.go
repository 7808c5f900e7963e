package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth bounds how far variables and ssh are followed.
const maxDepth = 4

// codeVariables name, or hold, something that gets run.
const codeVariables = "PATH BASH_ENV PS4 PROMPT_COMMAND LD_PRELOAD LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES " +
	"GIT_SSH_COMMAND GIT_PAGER GIT_EDITOR PAGER EDITOR NODE_OPTIONS PERL5OPT RUBYOPT"

// assign remembers a variable that holds a value, so that the rules follow it.
func (c *checker) assign(name string, value word) {
	held := c.held(value)
	if len(held) == 0 {
		return
	}
	c.codeVariable(name, held)
	if c.variables == nil {
		c.variables = map[string][]word{}
	}
	c.variables[name] = append(c.variables[name], value)
}

func (c *checker) codeVariable(name string, slots []*slot) {
	if listed(codeVariables, name) {
		c.code(slots, "through $"+name, useEnum)
	}
}

// assignWord follows an argument of the form NAME=value, and reports whether it is one.
func (c *checker) assignWord(w word) bool {
	name, rest, ok := strings.Cut(w.prefix(), "=")
	if !ok || !syntax.ValidName(name) {
		return false
	}
	if w.pieces = slices.Clone(w.pieces); rest == "" {
		w.pieces = w.pieces[1:]
	} else {
		w.pieces[0].text = rest
	}
	c.assign(name, w)
	return true
}

// variable is the name of the variable whose text the piece gives, if any.
func (p piece) variable() string { return variableOf(p.expansion) }

func variableOf(node syntax.Node) string {
	exp, ok := node.(*syntax.ParamExp)
	switch {
	case !ok || exp.Param == nil || exp.Length:
		return ""
	case exp.Exp != nil && (exp.Exp.Op == syntax.AlternateUnset || exp.Exp.Op == syntax.AlternateUnsetOrNull):
		return ""
	case exp.Param.Value == "*" || exp.Param.Value[0] >= '1' && exp.Param.Value[0] <= '9':
		return "@"
	}
	return exp.Param.Value
}

// values lists the words that an expansion may stand for, if they could hold a slot.
func (c *checker) values(p piece) []word {
	values := c.variables[p.variable()]
	if exp, ok := p.expansion.(*syntax.ParamExp); ok && exp.Exp != nil && exp.Exp.Op <= syntax.DefaultUnsetOrNull {
		return append(slices.Clip(values), c.word(exp.Exp.Word))
	}
	return values
}

// held lists the slots whose text is in w. The output of a command is not counted.
func (c *checker) held(w word) []*slot {
	var slots []*slot
	seen := map[*syntax.Word]bool{}
	var add func(word)
	add = func(w word) {
		for _, p := range w.pieces {
			if p.slot != nil {
				slots = append(slots, p.slot)
			}
			for _, value := range c.values(p) {
				if !seen[value.node] {
					seen[value.node] = true
					add(value)
				}
			}
		}
	}
	add(w)
	return slots
}

// assigned lists the slots that the line has put in a variable.
func (c *checker) assigned(name string) (slots []*slot) {
	for _, value := range c.variables[name] {
		slots = append(slots, c.held(value)...)
	}
	return slots
}

// inherited lists the slots that a variable holds when the line starts.
func (c *checker) inherited(name string) []*slot {
	for _, p := range c.params {
		if strings.HasPrefix(name, "ARG_") && name == argVariable(p.Name) {
			return []*slot{c.slotFor(p.Name)}
		}
	}
	return c.env[name]
}

// within lists the slots anywhere in node or in the variables that it reads.
func (c *checker) within(node syntax.Node, inherited bool) (slots []*slot) {
	for node := range syntax.Preorder(node) {
		switch node := node.(type) {
		case *syntax.Word:
			slots = append(slots, c.held(c.word(node))...)
		case *syntax.ParamExp:
			if slots = append(slots, c.assigned(variableOf(node))...); inherited {
				slots = append(slots, c.inherited(variableOf(node))...)
			}
		}
	}
	return slots
}

// fed lists the slots that reach the stdin of the command being checked.
func (c *checker) fed() (slots []*slot) {
	for i, parent := range slices.Backward(c.parents) {
		switch parent := parent.(type) {
		case *syntax.Stmt:
			for _, redirect := range parent.Redirs {
				if isHereDocument(redirect) || redirect.Op == syntax.RdrIn {
					return append(slots, c.within(redirect, true)...)
				}
			}
		case *syntax.BinaryCmd:
			if parent.Op == syntax.Pipe && c.parents[i+1] == parent.Y {
				slots = append(slots, c.within(parent.X, true)...)
			}
		}
	}
	return append(slots, c.stdin...)
}

// arithmetic refuses free strings, also in variables, which need no $ there.
func (c *checker) arithmetic(expression syntax.Node) {
	if expression == nil {
		return
	}
	syntax.Walk(expression, func(node syntax.Node) bool {
		if node, ok := node.(*syntax.Word); ok {
			w := c.word(node)
			c.number(w, "as arithmetic")
			c.needsValue(w.only(), "is in arithmetic")
			c.code(slices.Concat(c.assigned(w.prefix()), c.inherited(w.prefix())), "as arithmetic", asInteger)
			return false
		}
		return true
	})
}

// number refuses a free string in a word that the shell evaluates.
func (c *checker) number(w word, how string) {
	c.code(c.held(w), how, asInteger)
	for _, p := range w.pieces {
		c.code(c.inherited(p.variable()), how, asInteger)
	}
}

func firstFree(slots []*slot) *slot {
	if at := slices.IndexFunc(slots, (*slot).free); at >= 0 {
		return slots[at]
	}
	return nil
}
