package builtin

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestListFiles(t *testing.T) {
	d := newDesk(t, maxOutput(400))
	for _, name := range []string{"b.go", "a/x.go", "a/c/y.txt", "skip.log", ".git/HEAD", "two\nlines"} {
		d.put(name, "")
	}
	d.put(".gitignore", "*.log")
	d.gives("list_files", nil, ".gitignore\na/\na/c/\na/c/y.txt\na/x.go\nb.go\n\"two\\nlines\"\n")
	d.gives("list_files", args{"glob": "*.go"}, "a/x.go\nb.go\n")
	d.gives("list_files", args{"path": d.path("a"), "glob": "c/*"}, "a/c/y.txt\n")
	d.says("list_files", args{"glob": "["}, "Error", "not valid")
	d.says("list_files", args{"path": "gone"}, "Error", "does not exist")
	for i := range 100 {
		d.put(fmt.Sprint("a/c/", i), "")
	}
	d.says("list_files", nil, "a/c/\na/x.go\nb.go\n", "6 of 107 entries: all down to depth 2")
	d.says("list_files", args{"path": "a/c"}, "a/c/0\n", "of 101 entries. Narrow")
}

func TestSearchFiles(t *testing.T) {
	d := newDesk(t)
	for name, text := range map[string]string{
		"a.go": "one\r\nTwo Kinds\r\n\r\nlast two", "b/c.txt": "two two\n", "wide": "\xFF\xFEt\x00w\x00o\x00",
		".env": "two", ".ssh/config": "two", "bin": "two\x00", "x.log": "two", ".gitignore": "*.log",
	} {
		d.put(name, text)
	}
	d.must(os.Symlink(".env", d.path("link")))
	for pattern, want := range map[string]string{
		"two": "a.go:4:last two\nb/c.txt:1:two two\nwide:1:two\n", "(?i)TWO kinds$": "a.go:2:Two Kinds\n",
		"^$": "a.go:3:\n", "^one|^last": "a.go:1:one\na.go:4:last two\n", `(never)?on\w`: "a.go:1:one\n",
	} {
		d.gives("search_files", args{"pattern": pattern}, want)
	}
	d.gives("search_files", args{"pattern": "two", "glob": "*.txt"}, "b/c.txt:1:two two\n")
	d.gives("search_files", args{"pattern": "two", "path": "a.go"}, "a.go:4:last two\n")
	d.says("search_files", args{"pattern": "f("}, "Error", "RE2")
}

func TestSearchBigFiles(t *testing.T) {
	d := newDesk(t)
	d.put("f", strings.Repeat("filler\n", 50_000)+strings.Repeat("é", 200_000)+"needle"+strings.Repeat("é", 999)+"\nneedle")
	d.gives("search_files", args{"pattern": "needle"},
		"f:50001:…"+strings.Repeat("é", 50)+"needle"+strings.Repeat("é", 97)+"…\nf:50002:needle\n")
}

func TestSearchStopsInOrder(t *testing.T) {
	d := newDesk(t, maxOutput(noteRoom+100*len("000/f:1:x\n")))
	want := ""
	for i := range 400 {
		if d.put(fmt.Sprintf("%03d/f", i), "x"); i < 100 {
			want += fmt.Sprintf("%03d/f:1:x\n", i)
		}
	}
	d.gives("search_files", args{"pattern": "x"}, want+"[More lines match. Narrow with pattern, path or glob.]")
}

func BenchmarkSearchFiles(b *testing.B) {
	d := newDesk(b)
	for i := range 10_000 {
		d.put(fmt.Sprintf("%d/%d.go", i/100, i), strings.Repeat("a line of ordinary text\n", 40))
	}
	for b.Loop() {
		d.says("search_files", args{"pattern": "absent"}, "No matches")
	}
}

func TestNeedlesLoseNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	join := func(count int, pieces ...string) (text string) {
		for range count {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	d := newDesk(t)
	for range 300 {
		text := join(60, "a", "b", "A", "B", "k", "\u212A", "é", "É", "\n") + "a"
		pattern := join(1+random.IntN(4), "a", "ab", "B", "k", "é", "|", "(?i)", "a?", "b+", "(a|Bk)", "(ab)*", "^", "$", ".")
		d.put("f", text)
		want, plain := "", regexp.MustCompile(pattern)
		for i, line := range strings.Split(text, "\n") {
			if plain.MatchString(line) {
				want += fmt.Sprintf("f:%d:%s\n", i+1, line)
			}
		}
		if want != "" {
			d.gives("search_files", args{"pattern": pattern}, want)
		}
	}
}
