package markdown

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestSanitize(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\n日本 👩‍💻 \ufffd":                   "a\tb\n日本 👩‍💻 \ufffd",
		"\x1b[1;31mred\x1b[0m\x1b[2J":           "red",
		"a\r\nb\rc\x00\x07\x7f\u0085":           "a\nbc",
		"\x1b]52;c;aGk=\aafter":                 "after",
		"\x1b]8;;http://x\x1b\\a\x1b]8;;\x1b\\": "a",
		"\x1bPq#0\x1b\\\x1b(B\x1bca":            "a",
		"\u009b31ma\u009d0;title\u009cb":        "ab",
		"\x1b]0;never ends\nnext\a":             "0;never ends\nnext",
		"a\x1b[12\nb\x1b":                       "a12\nb",
		"a\u202eb\u2066c\u200f\u061c":           "abc",
		"a\x9b\xffb":                            "a\ufffd\ufffdb",
	} {
		if got := Sanitize(in); got != want {
			t.Errorf("Sanitize(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestSanitizeLeavesCleanTextInPlace(t *testing.T) {
	clean := strings.Repeat("naïve 日本\n", 100)
	if n := testing.AllocsPerRun(10, func() { Sanitize(clean) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestReveal(t *testing.T) {
	for in, want := range map[string]string{
		"ls\t日本 é\n":                 "ls\t日本 é\n",
		"a\x1b[2K\rb\xff\x7f":        `a\x1b[2K\x0db\xff\x7f`,
		"\u202e\u200b\u00a0\u009b":   `\u202e\u200b\u00a0\u009b`,
		"\U000e0041\u3164\ufe0f\x00": `\U000e0041\u3164\ufe0f\x00`,
	} {
		if got := Reveal(in); got != want {
			t.Errorf("Reveal(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzSanitize(f *testing.F) {
	f.Add("\x1b\x1b[[31m\xc2\x00\x9b\u202e\x1b]0;x")
	f.Fuzz(func(t *testing.T, s string) {
		for _, got := range []string{Sanitize(s), Reveal(s)} {
			if !safe(strings.NewReplacer("\n", " ", "\t", " ").Replace(got)) {
				t.Errorf("%q became %q", s, got)
			}
		}
	})
}

func safe(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
}
