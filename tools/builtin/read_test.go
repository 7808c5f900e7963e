package builtin

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestReadFile(t *testing.T) {
	d := newDesk(t)
	for content, want := range map[string]string{
		"a\r\n\tb": "a\r\n\tb", "x": "x", "": "(no output)", "\uFEFFé\n": "é\n", "\xFF\xFEh\x00\xE9\x00": "hé", "\xFE\xFF\x00h": "h",
		"caf\xE9": "caf\uFFFD\n[The file is not UTF-8: \uFFFD stands for a byte that could not be read.]",
	} {
		d.put("f", content)
		d.gives("read_file", args{"path": d.path("f")}, want)
	}
	d.put("f", "1\n2\n3\n4\n")
	d.gives("read_file", args{"path": "f", "offset": 2, "limit": 2}, "2\n3\n\n[Lines 2-3. Continue with offset=4.]")
	d.gives("read_file", args{"path": "f", "offset": 4, "limit": 1}, "4\n")
	d.says("read_file", args{"path": "f", "offset": 5}, "Error", "the last line is 4")
	d.says("read_file", args{"path": "f", "column": 9}, "Error", "past the end")
	d.says("read_file", args{"path": "f", "offset": -1}, "Error", "negative")
}

func TestReadFileRefuses(t *testing.T) {
	d := newDesk(t)
	d.put("dir/bin", "\x7fELF\x00")
	d.must(os.Symlink(t.TempDir(), d.path("out")))
	d.must(exec.Command("mkfifo", d.path("pipe")).Run())
	for path, want := range map[string]string{"dir": "folder", "dir/bin": "binary", "pipe": "not a regular file", "gone": "does not exist", "out/f": "outside"} {
		d.says("read_file", args{"path": path}, "Error", want)
	}
	d.says("search_files", args{"pattern": "ELF"}, "No matches")
}

func TestPagesAddUpToTheFile(t *testing.T) {
	footer := regexp.MustCompile(`\n\[Line.* offset=(\d+)(?: column=(\d+))?\.\]$`)
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r\n", "word ", "é", strings.Repeat("語", 200), strings.Repeat("x", 90), "\nKEY\n"}
	for range 30 {
		var content strings.Builder
		for range 80 {
			content.WriteString(pieces[random.IntN(len(pieces))])
		}
		d := newDesk(t, maxOutput(150+random.IntN(400)))
		mask := strings.NewReplacer("KEY", strings.Repeat("*", random.IntN(40))).Replace
		d.Scope.Mask = mask
		d.put("f", content.String()+"end")
		got, next := "", args{"path": "f"}
		for {
			page := d.call("read_file", next)
			match := footer.FindStringSubmatch(page)
			if match == nil {
				got += page
				break
			}
			got += strings.TrimSuffix(page, match[0])
			if next = (args{"path": "f", "offset": match[1]}); match[2] != "" {
				next["column"] = match[2]
			}
		}
		if want := mask(content.String()) + "end"; got != want {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	}
}
