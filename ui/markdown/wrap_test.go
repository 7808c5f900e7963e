package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		in    string
		width int
		want  []string
	}{
		{"", 5, []string{""}},
		{"one two three", 8, []string{"one two ", "three"}},
		{"a\n\n  abcdefg", 5, []string{"a", "", "  abc", "defg"}},
		{"a\tb\t日\tc", 20, []string{"a       b       日  ", "    c"}},
		{"a 日本語👩‍💻!", 5, []string{"a 日", "本語", "👩‍💻!"}},
		{"a日", 0, []string{"a", "…"}},
		{"\x1b[1mabc\nd\x1b[0me", 2, []string{"\x1b[1mab\x1b[m", "\x1b[1mc\x1b[m", "\x1b[1md\x1b[0me"}},
	} {
		if got := Wrap(c.in, c.width); !slices.Equal(got, c.want) {
			t.Errorf("Wrap(%q, %d) = %q, want %q", c.in, c.width, got, c.want)
		}
	}
}

func TestWrapLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := textOf("a", "word", " ", "  ", "日本", "👩‍💻", "🇯🇵", "e\u0301", "❤️").Draw(t, "text")
		width := rapid.IntRange(2, 20).Draw(t, "width")
		lines := Wrap(text, width)
		checkWidth(t, lines, width)
		if got := strings.Join(lines, ""); got != text {
			t.Fatalf("got %q", got)
		}
	})
}
