package markdown

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// The seed is fixed unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "1") }

var (
	sgr      = regexp.MustCompile("\x1b\\[[0-9;]*m")
	markdown = textOf("\n", "\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "Q", "Q Q", "日本", "👩‍💻",
		"# ", "- ", "1. ", "> ", "[x] ", "\n```go\n", "\n```\n", "~~~\n", "---", "==", "|", "\n|Q|Q|\n|-|-:|\n",
		"*", "**", "`", "~~", "\\", "<Q>", "<br>", "[Q](Q)", "![Q](/Q)", "[", "](", ")", "http://a.b/c",
		"&#27;", "&#x202e;", "&amp;", "\x1b[31m", "\x1b]8;;\a", "\u202e", "\xff",
		strings.Repeat("Q\n", 40), strings.Repeat("|Q|Q|\n", 40), strings.Repeat("Q **Q** ", 600), strings.Repeat("語", 1500))
)

func textOf(parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 4, 60), func(s []string) string { return strings.Join(s, "") })
}

func lines(d *Document, r *Renderer) (all []string) {
	for i := range d.Len() {
		all = append(all, d.Block(i, r)...)
	}
	return all
}

func render(text string, style Style) []string {
	var d Document
	d.Append(text)
	d.Finish()
	return lines(&d, NewRenderer(style))
}

func checkWidth(t rapid.TB, lines []string, width int) {
	for _, line := range lines {
		if w := ansi.StringWidth(line); w > width {
			t.Fatalf("%q is %d cells, over %d", line, w, width)
		}
	}
}

// checkLines holds lines to what Block promises.
func checkLines(t rapid.TB, lines []string, width int) {
	checkWidth(t, lines, width)
	for i, line := range lines {
		bare, styles := sgr.ReplaceAllString(line, ""), sgr.FindAllString(line, -1)
		switch {
		case !safe(bare):
			t.Fatalf("%q is not safe", line)
		case len(styles) > 0 && styles[len(styles)-1] != reset:
			t.Fatalf("%q leaves a style open", line)
		case strings.HasSuffix(bare, " "):
			t.Fatalf("%q ends in a space", line)
		case bare == "" && (i == 0 || i == len(lines)-1):
			t.Fatalf("line %d of %q is blank", i, lines)
		}
	}
}

func TestChunkingDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := markdown.Draw(t, "text")
		style := Style{Width: rapid.IntRange(1, 90).Draw(t, "width"), Plain: rapid.Bool().Draw(t, "plain")}
		r := NewRenderer(style)
		var d, whole Document
		var printed []string
		settled := 0
		printSettled := func() {
			for ; settled < d.Settled(); settled++ {
				printed = append(printed, d.Block(settled, r)...)
			}
		}
		for rest := text; rest != ""; {
			n, before := rapid.IntRange(1, len(rest)).Draw(t, "chunk"), d.Len()
			d.Append(rest[:n])
			rest = rest[n:]
			printSettled()
			if d.Block(d.Len()-1, r); d.Len() < before {
				t.Fatal("Len shrank")
			}
		}
		whole.Append(text)
		if !slices.Equal(lines(&d, r), lines(&whole, NewRenderer(style))) {
			t.Fatal("the open documents differ")
		}
		d.Finish()
		printSettled()
		if want := render(text, style); !slices.Equal(printed, want) || d.Text() != text {
			t.Fatalf("got %q, want %q", printed, want)
		}
	})
}

func TestLinesAreWellFormedAndLoseNoText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := markdown.Draw(t, "text")
		style := Style{Width: rapid.IntRange(1, 90).Draw(t, "width"), Plain: rapid.Bool().Draw(t, "plain")}
		got := render(text, style)
		checkLines(t, got, style.Width)
		// A fence's label, and a link's target that repeats its label, are not shown.
		hidden := regexp.MustCompile("(```|~~~).*|\\(/?Q\\)")
		if n, want := strings.Count(strings.Join(got, ""), "Q"), strings.Count(hidden.ReplaceAllString(text, ""), "Q"); n < want {
			t.Fatalf("%d of %d letters are left in %q", n, want, got)
		}
	})
}

func FuzzOutputHoldsOnlyStyles(f *testing.F) {
	for _, seed := range []string{
		"&#27;[2J &#x9b;1m &#7; &rlm; &#10; &Tab;", "`&#27;]0;x&#7;`", "[a](http://x/&#27;]52;c;&#7; \"&#27;c\")",
		"![&#27;c](file:///none) <img src=x>", "\x1b]8;;http://x\x1b\\a", "<http://a/\u009b>",
		"|&#27;c|\n|-|\n|&#8238;|", "```go\n\x1b[2J\"\u202e\n```", "&\x00#27;c",
	} {
		f.Add(seed, uint8(40))
	}
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		for _, line := range render(text, Style{Width: int(width)}) {
			if !safe(sgr.ReplaceAllString(line, "")) {
				t.Fatalf("%q is not safe", line)
			}
		}
		for _, line := range render(text, Style{Width: int(width), Plain: true}) {
			if !safe(line) {
				t.Fatalf("%q is not plain", line)
			}
		}
	})
}
