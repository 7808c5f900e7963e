package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// place notes how the slots in a node's own text are quoted.
func (c *checker) place(node syntax.Node) {
	var text string
	switch node := node.(type) {
	case *syntax.Lit:
		text = node.Value
	case *syntax.SglQuoted:
		text = node.Value
	case *syntax.Comment:
		text = node.Text
	}
	for _, s, rest := c.cutSlot(text); s != nil; _, s, rest = c.cutSlot(rest) {
		before, _, _ := strings.Cut(c.text, string(s.marker))
		quoting, alone, nested := c.surroundings(s, node)
		switch {
		case !c.remote:
			s.quoting, s.alone, s.nested = quoting, alone, nested
			s.dollar = quoting != inSingle && danglingDollar(c.source[:s.start])
			c.backticks(s)
			// bash finds a here-document's end before it reads the quotes in it.
			s.nested = s.nested || slices.ContainsFunc(c.parents, isHereDocument)
		case quoting == unquoted && !nested && !slices.ContainsFunc(c.parents, isBackticks) &&
			!strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, "$"): // else quotes would not hold
			s.hops = append(s.hops, alone)
		default:
			c.code([]*slot{s}, "by the remote shell", "leave it unquoted there: ssh HOST program {{x}}")
		}
	}
}

// surroundings looks outwards from the node that holds s, as far as its command.
func (c *checker) surroundings(s *slot, node syntax.Node) (q quoting, alone, nested bool) {
	switch node.(type) {
	case *syntax.Comment:
		return inComment, false, false
	case *syntax.SglQuoted:
		q = inSingle
	default:
		q = unquoted
	}
	var inner *syntax.Word
	for _, parent := range slices.Backward(c.parents) {
		switch parent := parent.(type) {
		case *syntax.Word:
			inner = parent
			if !nested && slices.ContainsFunc(parent.Parts, func(p syntax.WordPart) bool { return c.afterDollar(parent, p) }) {
				c.fail(s, `is in a word with $'…' or $"…", which shells read differently; use plain quotes`)
			}
			continue
		case *syntax.DblQuoted:
			if q == inSingle {
				c.fail(s, "is in single quotes inside \"${…}\", which shells read differently; leave them out")
			} else if !nested {
				q = inDouble
			}
			continue
		case *syntax.ParamExp:
			if nested = true; parent.Exp != nil && (parent.Exp.Op == syntax.AssignUnset || parent.Exp.Op == syntax.AssignUnsetOrNull) {
				c.fail(s, "is assigned inside ${…}, where it would be split; write name=${name:-%s}", s)
			}
			continue
		case *syntax.ArithmExp, *syntax.BinaryArithm, *syntax.UnaryArithm, *syntax.ParenArithm:
			return inText, false, true
		case *syntax.Redirect:
			return c.inRedirect(s, parent, inner, q, nested), false, nested
		case *syntax.CallExpr:
			return q, !nested && c.standsAlone(inner, inner == parent.Args[0]), nested
		}
		break
	}
	if inner == nil {
		return unplaced, false, false
	}
	return q, false, nested
}

func (c *checker) afterDollar(w *syntax.Word, part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	at := slices.Index(w.Parts, part)
	if !ok || at+1 == len(w.Parts) || !danglingDollar(lit.Value) {
		return false
	}
	_, literalNext := w.Parts[at+1].(*syntax.Lit)
	return !literalNext
}

// standsAlone reports whether a plain value in w would need no quotes.
func (c *checker) standsAlone(w *syntax.Word, first bool) bool {
	text := w.Lit()
	// 2>file would take a number for a descriptor.
	redirected := slices.ContainsFunc(c.parents, func(parent syntax.Node) bool {
		stmt, ok := parent.(*syntax.Stmt)
		return ok && slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.OpPos == w.End() })
	})
	return text != "" && !first && !redirected && plain(strings.Map(func(r rune) rune {
		if r >= firstMarker {
			return -1
		}
		return r
	}, text))
}

func (c *checker) inRedirect(s *slot, redirect *syntax.Redirect, w *syntax.Word, q quoting, nested bool) quoting {
	switch {
	case !isHereDocument(redirect):
		return q
	case w != redirect.Hdoc:
		return unplaced
	case redirect.Word.Lit() == "" || strings.Contains(redirect.Word.Lit(), `\`):
		c.fail(s, `is in a here-document with a quoted delimiter, where nothing is filled in; write <<EOF, or stdin = "%s"`, s)
	case nested:
		c.fail(s, "is inside ${…} in a here-document, which shells read differently; assign it to a variable first")
	}
	return inText
}

func isHereDocument(node syntax.Node) bool {
	redirect, ok := node.(*syntax.Redirect)
	return ok && (redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc)
}

func isBackticks(node syntax.Node) bool {
	sub, ok := node.(*syntax.CmdSubst)
	return ok && sub.Backquotes
}

// backticks refuses those whose backslashes would change what the slot is inside.
func (c *checker) backticks(s *slot) {
	for _, parent := range c.parents {
		if isBackticks(parent) {
			s.nested = true
			text := c.source[parent.Pos().Offset():min(int(parent.End().Offset()), len(c.source))]
			if s.dollar || slices.ContainsFunc([]string{`\\`, `\"`, `\$`, "\\`"}, func(escape string) bool { return strings.Contains(text, escape) }) {
				c.fail(s, "is in backticks that hold escapes, which shells read differently; write $(…)")
			}
		}
	}
}

// danglingDollar reports whether text ends in a $ that would join what comes next.
func danglingDollar(text string) bool {
	rest := strings.TrimRight(text, "$")
	dollars, backslashes := len(text)-len(rest), len(rest)-len(strings.TrimRight(rest, `\`))
	return dollars > 0 && (dollars-backslashes%2)%2 == 1
}
