package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, root, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
	must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
}

func walked(t *testing.T, root, under string) (names []string) {
	t.Helper()
	must(t, Walk(t.Context(), root, under, func(relative string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			names = append(names, relative)
		}
		return nil
	}))
	slices.Sort(names)
	return names
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	must(t, err)
	return string(out)
}

func TestWalkAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	root := t.TempDir()
	git(t, root, "init", "-q")
	for _, dir := range []string{"", "a/", "a/b/", "a/b/c/", "b/", "build/", "a/build/", "[d]/"} {
		for _, name := range []string{"x.log", "keep.log", "x.go", "x1", "#x", "!x", "s ", "s", "{x,y}", "x", "]", ".h", "local"} {
			put(t, root, dir+name, "")
		}
	}
	put(t, root, "b/build", "")
	put(t, root, ".git/info/exclude", "local\n")
	must(t, os.Symlink("../a", filepath.Join(root, "b/link")))
	for _, lines := range []string{
		"*.log\n!keep.log", "build/", "/build", "build\n!build/x.go", "build/*\n!build/x.go", "a/b", "b/", "link/", "*\n!*/\n!*.go",
		"a/**", "a/**\n!a/x", "a/**/", "**/b", "**/b/x", "a/**/x", "a/***/x", "**", "**/", "a**", "a/x**", "/*.go", "*/x", "/*\n!/a", "*b/c",
		"#x", `\#x`, `\!x`, `s\ `, "s  ", " s", "{x,y}", "x[0-9]", "x[[:digit:]]", "[[:punct:]]x", "[!x]", "[^x]", "[]]", `\[d\]`, "x[", `x\`, "?", ".*",
		"\uFEFFx\r\n*.go\r\n", "!local", "/", "!", "//x", "a//", "./x",
	} {
		for _, at := range [][2]string{{".gitignore", "a/.gitignore"}, {"a/.gitignore", ".gitignore"}} {
			put(t, root, at[0], lines)
			put(t, root, at[1], "!x.log\nx1\n")
			want := strings.FieldsFunc(git(t, root, "ls-files", "-zo", "--exclude-standard"), func(r rune) bool { return r == 0 })
			slices.Sort(want)
			if got := walked(t, root, ""); !slices.Equal(got, want) {
				t.Fatalf("%q in %s:\n got %q\nwant %q", lines, at[0], got, want)
			}
			want = slices.DeleteFunc(want, func(name string) bool { return !strings.HasPrefix(name, "a/b/") })
			if got := walked(t, root, "a/b"); len(want) > 0 && !slices.Equal(got, want) {
				t.Fatalf("%q in %s, under a/b:\n got %q\nwant %q", lines, at[0], got, want)
			}
		}
	}
}

func TestWalkStarts(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{".git/HEAD", "out/a.log", "src/a.log", "src/a.go", "src/inner/.git/HEAD", "src/inner/b.log"} {
		put(t, root, name, "")
	}
	put(t, root, ".gitignore", "out\n*.log")
	for _, c := range []struct{ root, under, want string }{
		{"", "out", "out/a.log"}, {"", "src/a.log", "src/a.log"}, {"src", "", "a.go inner/b.log"},
		{"", filepath.Join(root, "src/inner"), "src/inner/b.log"},
	} {
		if got := strings.Join(walked(t, filepath.Join(root, c.root), c.under), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if Walk(t.Context(), root, "..", nil) == nil {
		t.Error("walked outside the root")
	}
}

func TestWalkStops(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a/x", "b", "c"} {
		put(t, root, name, "")
	}
	seen := ""
	must(t, Walk(t.Context(), root, "", func(name string, _ fs.DirEntry) error {
		seen += name
		return map[string]error{"a": fs.SkipDir, "b": fs.SkipAll}[name]
	}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Walk(ctx, root, "", nil); seen != "ab" || !errors.Is(err, context.Canceled) {
		t.Errorf("saw %q; when cancelled: %v", seen, err)
	}
}
