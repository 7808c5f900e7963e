package markdown

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func bare(lines []string) string { return sgr.ReplaceAllString(strings.Join(lines, "\n"), "") }

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1)
	}
	return b.String()
}

func TestLayout(t *testing.T) {
	for name, c := range map[string][2]string{
		"headings":      {"\n# One #\ntext\n## C#\nTwo\n===\n\n", "One\n\ntext\n\nC#\n\nTwo"},
		"line breaks":   {"a\nb  \nc\\\nd\n\n\n\ne", "a\nb\nc\nd\n\ne"},
		"html":          {"<div>\nVec<String> <!-- c -->\n</div>", "<div>\nVec<String> <!-- c -->\n</div>"},
		"escapes":       {"\\*a\\* &lt; &#27; a&copy=1 `\\* &lt;`", "*a* < &#27; a&copy=1 \\* &lt;"},
		"links":         {"[a](/b) ~~[c](/d)~~ ![e](f.png)\n[1]: http://g.io/_h_", "a (/b) c (/d) Image: e (f.png)\n[1]: http://g.io/_h_"},
		"hanging item":  {"- one two three four five six seven\n  - eight", "• one two three four five six\n  seven\n  ◦ eight"},
		"loose list":    {"1. a\n\n   b\n\n1. c\n  - d\n1.\nend", "1. a\n\n   b\n\n2. c\n   • d\n3.\n\nend"},
		"nested fence":  {"1. run:\n   ```sh\n   a\n\n    - b\n   ```\n2. c", "1. run:\n     a\n\n      - b\n2. c"},
		"inner fence":   {"````md\n```\n# a\n```\n````\nb", "  ```\n  # a\n  ```\n\nb"},
		"indented":      {"a\n\n    *b*\n\tc", "a\n\n  *b*\n  c"},
		"quote":         {"> a\n>\n> - b\n\n> c", "│ a\n│\n│ • b\n\n│ c"},
		"tasks":         {"- [x] a\n- [ ] b", "• [✓] a\n• [ ] b"},
		"names":         {"__init__.py __a b__ _c_", "__init__.py a b c"},
		"no spaces":     {"**注意：**这是。**「引用」**です", "注意：这是。「引用」です"},
		"pipes in code": {"|a|b|\n|-|-|\n|`x || y`|z|", "a      │ b\n───────┼──\nx || y │ z"},
		"rule":          {"* * *", strings.Repeat("─", 30)},
		"table":         {"t\na|bb\n-|-:\n`x\\|y`|1\nz<br>w|2|3", "t\n\na   │  bb\n────┼────\nx|y │   1\nz   │ 2|3\nw   │"},
		"wide table":    {"|first|second|third|fourth|fifth|\n|-|-|-|-|-|\n|1|2|3|4|5|", "first: 1\nsecond: 2\nthird: 3\nfourth: 4\nfifth: 5"},
	} {
		if got := bare(render(c[0], Style{Width: 30})); got != c[1] {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c[1])
		}
	}
}

func TestStyles(t *testing.T) {
	const text = "## a\n\nb **c** `d`"
	for style, want := range map[Style][]string{
		{Width: 20, Plain: true}: {"## a", "", "b **c** `d`"},
		{Width: 20, Dark: true}:  {"\x1b[38;5;111;1ma\x1b[m", "", "b \x1b[1mc\x1b[m \x1b[38;5;216md\x1b[m"},
		{Width: 20}:              {"\x1b[38;5;25;1ma\x1b[m", "", "b \x1b[1mc\x1b[m \x1b[38;5;130md\x1b[m"},
	} {
		if got := render(text, style); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", style, got, want)
		}
	}
}

func TestLongBlocksAreCutWithoutSeams(t *testing.T) {
	words, letters := numbered(4000, "w%d "), strings.Repeat("語x", 5000)
	for name, c := range map[string][2]string{
		"code":      {"```\n" + numbered(500, "x%d\n\n") + "```", numbered(500, "  x%d\n\n")},
		"list":      {numbered(500, "1. x%d\n"), numbered(500, "%[1]d. x%[1]d\n")},
		"sublist":   {"- a\n" + numbered(500, "  - %d\n"), "• a\n" + numbered(500, "  ◦ %d\n")},
		"paragraph": {numbered(500, "> x%d\n"), numbered(500, "│ x%d\n")},
		"table":     {"|n|m|\n|-|-|\n" + numbered(1000, "|%d|x|\n"), "n    │ m\n─────┼────\n" + numbered(1000, "%-4d │ x\n")},
		"line":      {words, bare(wrap(words, 40, true))},
		"word":      {letters, bare(wrap(letters, 40, true))},
	} {
		var d Document
		d.Append(c[0])
		if d.Settled() < 4 {
			t.Errorf("%s: only %d blocks settled", name, d.Settled())
		}
		if got := bare(lines(&d, NewRenderer(Style{Width: 40}))); got != strings.TrimRight(c[1], "\n") {
			t.Errorf("%s: got\n%.400s", name, got)
		}
	}
}

func TestCommentKeepsItsColourAcrossLines(t *testing.T) {
	var d Document
	d.Append("```go\n" + strings.Repeat("x++\n", maxBlockLines-1) + "/*\nfunc\nfunc\n*/\n")
	r := NewRenderer(Style{Width: 40, Dark: true})
	for range 2 {
		if got := lines(&d, r)[maxBlockLines+1]; got != "  "+r.muted("func") {
			t.Errorf("got %q", got)
		}
		d.Finish()
	}
}

func TestBackslashesSurviveColouring(t *testing.T) {
	code := `"C:` + strings.Repeat(`\\a\n`, 5) + `\"b"`
	got := render("```go\n"+code, Style{Width: 40})
	if bare(got) != "  "+code || !sgr.MatchString(got[0]) {
		t.Errorf("got %q", got)
	}
}

func TestTailHidesWhatIsNotYetText(t *testing.T) {
	for text, want := range map[string]string{"a\n-": "a", "```\na\n``": "  a", "a 日"[:4]: "a"} {
		var d Document
		d.Append(text)
		if got := bare(lines(&d, NewRenderer(Style{Width: 40}))); got != want {
			t.Errorf("%q shows as %q", text, got)
		}
	}
}

func TestBlockIsCachedPerRenderer(t *testing.T) {
	var d Document
	d.Append("**one** two\n\nthree")
	wide := NewRenderer(Style{Width: 40})
	if n := testing.AllocsPerRun(3, func() { d.Block(0, wide); d.Block(1, wide) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if got := bare(lines(&d, NewRenderer(Style{Width: 4}))); got != "one\ntwo\n\nthre\ne" {
		t.Errorf("got %q", got)
	}
}

func TestPathologicalText(t *testing.T) {
	for _, unit := range []string{">", "- ", "> 1. ", "[", "[a](", "*a **b ", "![", "`a``", "|", "|-\n", "-", "\x1b]", "<", "\u0301"} {
		for _, width := range []int{1, 2, 40} {
			got := render(strings.Repeat(unit, 5000/len(unit))+"Q", Style{Width: width})
			checkWidth(t, got, width)
			if !strings.Contains(bare(got), "Q") {
				t.Errorf("%q at width %d lost its end", unit, width)
			}
		}
	}
}

// The regular expressions under Chroma run a clock for their timeouts.
func TestNothingTicksOnceIdle(t *testing.T) {
	render("```go\nvar a = 1\n```", Style{Width: 40})
	stacks, deadline := make([]byte, 1<<20), time.After(time.Minute)
	for poll := time.Tick(50 * time.Millisecond); strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "regexp2"); {
		select {
		case <-poll:
		case <-deadline:
			t.Fatal("the clock still runs")
		}
	}
}
