// Package arithmetic evaluates expressions as people write them. It reads them
// itself, since general parsers round a literal to 64 bits before anyone sees it.
package arithmetic

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const maxLength = 20_000

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`0x[0-9a-f]+|0b[01]+|0o[0-7]+|(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|//|\S`)
})

var spellings = strings.NewReplacer("**", "^", "×", "*", "·", "*", "÷", "/", "−", "-", "–", "-", "\u00a0", " ",
	"π", " pi ", "√", " sqrt ", "²", "^2", "³", "^3", "[", "(", "]", ")", "math.", "",
	" % -", " mod -", "%-", " mod -") // only spacing tells 7 % -3 from 7% - 3

// Evaluate returns the value of an expression, in decimal.
func Evaluate(ctx context.Context, expression string) (string, error) {
	if len(expression) > maxLength {
		return "", fmt.Errorf("the expression is over %d characters; work it out in parts", maxLength)
	}
	text := strings.TrimRight(spellings.Replace(strings.ToLower(expression)), "=? \n")
	p := parser{ctx: ctx, tokens: tokenPattern().FindAllString(text, -1)}
	value := p.sum()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	if p.err != nil {
		return "", p.err
	}
	return value.String(), nil
}

// A parser computes as it reads. At its first error it drops its tokens, so
// every loop ends and no step needs a check.
type parser struct {
	ctx    context.Context
	tokens []string
	err    error
}

func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

// take consumes and returns the next token if it is one of these.
func (p *parser) take(choices ...string) string {
	token := p.peek(0)
	if token == "" || !slices.Contains(choices, token) {
		return ""
	}
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) fail(err error) number {
	if p.err == nil {
		p.err, p.tokens = err, nil
	}
	return whole(0)
}

func (p *parser) unexpected() number {
	switch token := p.peek(0); token {
	case "":
		return p.fail(errors.New("the expression ends too soon; a number or a ) is missing"))
	case ",":
		return p.fail(errors.New(`unexpected ","; write numbers such as 1234.5, with no commas`))
	default:
		return p.fail(fmt.Errorf("unexpected %.40q; use numbers, + - * / // %% ^ ! ( ), pi, e and %s", token, functionNames()))
	}
}

// apply runs one step, unless an earlier one failed.
func (p *parser) apply(step func() (number, error)) number {
	if p.err != nil || p.ctx.Err() != nil {
		return p.fail(p.ctx.Err())
	}
	value, err := step()
	if err == nil && value.bits() > maxBits {
		err = errTooBig
	}
	if err != nil {
		return p.fail(err)
	}
	return value
}

func (p *parser) operate(a number, operator string, b number) number {
	return p.apply(func() (number, error) { return operate(a, operator, b) })
}

func (p *parser) call(name string, args ...number) number {
	return p.apply(func() (number, error) { return call(name, args) })
}

func (p *parser) sum() number {
	value := p.product()
	for operator := p.take("+", "-"); operator != ""; operator = p.take("+", "-") {
		term := p.product()
		if term.percent && !value.percent { // 80 + 10% is 88 on a calculator, and 80.1 in a spreadsheet
			return p.fail(errors.New("adding or subtracting a percentage is ambiguous; write 80 * (1 + 10/100), or 80 + 10/100"))
		}
		value = p.operate(value, operator, term)
		value.percent = term.percent
	}
	return value
}

func (p *parser) product() number {
	value := p.signed()
	for {
		operator := p.take("*", "x", "of", "/", "//", "%", "mod")
		if operator == "" {
			if next := p.peek(0); next != "(" && !isName(next) {
				return value
			}
			operator = "*" // 2pi, 3(4+5)
		}
		value = p.operate(value, operator, p.signed())
	}
}

func (p *parser) signed() number {
	if sign := p.take("+", "-"); sign != "" {
		return p.operate(whole(0), sign, p.signed())
	}
	value := p.suffixed()
	if p.take("^") != "" {
		return p.operate(value, "^", p.signed())
	}
	return value
}

func (p *parser) suffixed() number {
	value := p.operand()
	switch {
	case p.take("!") != "":
		return p.call("factorial", value)
	case p.take("°", "deg", "degrees") != "":
		return p.call("radians", value)
	case p.peek(0) == "%" && slices.Contains([]string{"", ")", ",", "*", "x", "/", "+", "-", "of"}, p.peek(1)):
		p.take("%") // nothing follows to divide by
		value = p.operate(value, "/", whole(100))
		value.percent = true
	}
	return value
}

func (p *parser) operand() number {
	token := p.peek(0)
	switch {
	case p.take("(") != "":
		value := p.sum()
		if p.take(")") == "" {
			return p.unexpected()
		}
		return value
	case token != "" && token != "." && strings.ContainsAny(token[:1], ".0123456789"):
		p.take(token)
		return p.apply(func() (number, error) { return parseNumber(token) })
	case !isName(token):
		return p.unexpected()
	}
	p.take(token)
	if value, ok := constants[token]; ok {
		exact, _ := parseNumber(value)
		return number{Rat: exact.Rat, rough: true}
	}
	if p.peek(0) != "(" {
		return p.call(token, p.signed())
	}
	return p.call(token, p.arguments()...)
}

// arguments reads (a, b), and ([a, b]) as the same.
func (p *parser) arguments() (args []number) {
	p.take("(")
	if p.atList() {
		args = p.arguments()
	} else {
		for more := true; more; more = p.take(",") != "" {
			args = append(args, p.sum())
		}
	}
	if p.take(")") == "" {
		p.unexpected()
	}
	return args
}

// atList reports whether a bracket opens here that has a comma directly inside.
func (p *parser) atList() bool {
	depth := 0
	for _, token := range p.tokens {
		switch token {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 || depth == 1 && token == "," {
			return depth == 1
		}
	}
	return false
}

func isName(token string) bool {
	_, constant := constants[token]
	return constant || functions()[token].run != nil
}
