package builtin

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"toolchat/tools"
)

func TestWriteFile(t *testing.T) {
	d := newDesk(t)
	d.says("write_file", args{"path": "a/b/f", "content": ""}, "Wrote")
	d.holds("a/b/f", "")
	d.must(os.Symlink(d.path("a/b/f"), d.path("link")))
	d.says("write_file", args{"path": "link", "content": "new\n"}, "Wrote")
	d.holds("a/b/f", "new\n")
	if p := d.question().Preview; !p.Diff || !strings.HasPrefix(p.Text, "--- a/a/b/f\n") || !strings.HasSuffix(p.Text, "@@\n+new\n") {
		t.Errorf("showed %+v", p)
	}
	d.must(os.Chmod(d.path("a/b/f"), 0o444))
	for path, want := range map[string]string{"link": "read-only", "a": "folder", "c/": "no file", "../f": "outside", "a/b/f/g": "not a directory"} {
		d.says("write_file", args{"path": path, "content": "x"}, "Error", want)
	}
}

func TestSomeWritesAlwaysAsk(t *testing.T) {
	d := newDesk(t)
	d.must(os.Symlink("tools.toml", d.path("alias")))
	d.must(os.Symlink(".git/hooks", d.path("hooks")))
	for path, always := range map[string]bool{"tools.toml": true, "alias": true, "hooks/pre-commit": true, "sub/.GIT/config": true, ".gitignore": false} {
		d.says("write_file", args{"path": path, "content": "x"}, "Wrote")
		if q := d.question(); (q.Always == "") != always || (q.Reason != "") != always {
			t.Errorf("%s: asked %+v", path, q)
		}
	}
}

func TestWriteRefusesAfterAChange(t *testing.T) {
	d := newDesk(t)
	d.put("changed", "old")
	d.put("linked", "old")
	d.put("twin", "old")
	for path, change := range map[string]func(){
		"changed":  func() { d.put("changed", "OLD") },
		"appeared": func() { d.put("appeared", "") },
		"linked":   func() { d.must(os.Remove(d.path("linked"))); d.must(os.Symlink("twin", d.path("linked"))) },
	} {
		d.meanwhile = change
		d.says("write_file", args{"path": path, "content": "new"}, "Error", "nothing was written")
	}
	d.holds("changed", "OLD")
	d.holds("appeared", "")
	d.holds("twin", "old")
}

func TestEditFile(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ before, old, fresh, after, refusal string }{
		{before: "a\nb\n", old: "b\n", after: "a\n"},
		{before: "a\r\nb\r\nc", old: "a\nb", fresh: "x\ny\nz", after: "x\r\ny\r\nz\r\nc"},
		{before: "a\r\nb", old: "\r\nb", fresh: "\nc\r\nd", after: "a\r\nc\r\nd"},
		{before: "a\r\nb\nc\r\n", old: "b", fresh: "x\ny", after: "a\r\nx\ny\nc\r\n"},
		{before: "\uFEFFa\r\n", old: "a\n", fresh: "é\n", after: "\uFEFFé\r\n"},
		{before: "\xFF\xFEa\x00b\x00", old: "a", fresh: "é", after: "\xFF\xFE\xE9\x00b\x00"},
		{before: "caf\xE9 a1", old: "a1", fresh: "b", after: "caf\xE9 b"},
		{before: "caf\xE9 a1", old: "a1", fresh: "é", refusal: "not UTF-8"},
		{before: "\xFF\xFEa\x00\x00\xD8", old: "a", refusal: "damaged"},
		{before: "a\x00", old: "a", refusal: "binary"},
		{before: "a a a", old: "a", refusal: "3 times"},
		{before: "aaa", old: "aa", refusal: "2 times"},
		{before: "a", old: "b", refusal: "0 times"},
	} {
		d.put("f", c.before)
		if c.refusal != "" {
			d.says("edit_file", args{"path": "f", "old": c.old, "new": c.fresh}, "Error", c.refusal)
			d.holds("f", c.before)
			continue
		}
		d.says("edit_file", args{"path": "f", "old": c.old, "new": c.fresh}, "Wrote")
		d.holds("f", c.after)
	}
	d.says("edit_file", args{"path": "gone", "old": "a", "new": "b"}, "Error", "does not exist")
}

func TestASecretIsNotOverwrittenByItsMask(t *testing.T) {
	d := newDesk(t)
	d.Scope.Mask = strings.NewReplacer("hush-hush", tools.Masked).Replace
	d.put("f", "KEY=hush-hush\nDEBUG=0\n")
	d.says("write_file", args{"path": "f", "content": "KEY=[masked]\nDEBUG=1\n"}, "Error", "edit_file")
	d.says("edit_file", args{"path": "f", "old": "DEBUG=0", "new": "DEBUG=1"}, "Wrote")
	d.holds("f", "KEY=hush-hush\nDEBUG=1\n")
	d.says("write_file", args{"path": "notes", "content": "Keys show as [masked]."}, "Wrote")
}

func TestPreviewAppliesAsAPatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	random := rand.New(rand.NewPCG(5, 6))
	d := newDesk(t)
	for _, rarity := range []int{2, 10, 100} {
		var before, after string
		for i := range 1000 {
			line := fmt.Sprintln(i % 37)
			before += line
			if random.IntN(rarity) == 0 {
				line = strings.Repeat("new\n", random.IntN(3))
			}
			after += line
		}
		d.put("f", before)
		d.says("write_file", args{"path": "f", "content": after + "end"}, "Wrote")
		undo := exec.Command("git", "apply", "--reverse")
		undo.Dir, undo.Stdin = d.path(""), strings.NewReader(d.question().Preview.Text)
		d.must(undo.Run())
		d.holds("f", before)
	}
}
