//go:build unix

package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools/sqlite"
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, glob := range []string{"../../*.md", "../../docs/*.md", "../../examples/*.md"} {
		paths, _ := filepath.Glob(glob)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(content)
		}
	}
	return texts
}

func TestEveryToolsFileInTheDocsLoads(t *testing.T) {
	t.Parallel()
	d, blocks := newDesk(t, ""), 0
	for path, text := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```(toml|python)\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if d.write(userFile, block[2]); block[1] == "python" {
				d.write("../.config/toolchat/script.py", block[2])
				d.write(userFile, `include = ["script.py"]`)
			}
			if output, code := d.run("check"); code != 0 {
				t.Errorf("%s:\n%s\n%s", path, block[2], output)
			}
			blocks++
		}
	}
	if blocks < 10 {
		t.Errorf("only %d blocks were found", blocks)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			content, _ := os.ReadFile(target)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", " ") + "$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.Match(content) {
				t.Errorf("%s: %s", path, link[0])
			}
		}
	}
}

// example copies an example into a new workspace.
func example(t *testing.T, name string) *desk {
	d := newDesk(t, "")
	d.must(os.CopyFS(d.work, os.DirFS("../../examples/"+name)))
	return d
}

func TestExamplesLoadAndPassTheirTests(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/*/tools.toml")
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		if name == "gotool" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := example(t, name)
			switch name {
			case "orders":
				d.must(sqlite.With(t.Context(), d.path("shop.db"), sqlite.Create, func(conn *sql.Conn) error {
					_, err := conn.ExecContext(t.Context(), d.read("shop.sql"))
					return err
				}))
			case "git":
				d.must(d.shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first").Run())
			}
			output, code := d.run("--tools", "tools.toml", "check")
			if code != 0 {
				t.Fatal(output)
			} else if _, err := exec.LookPath("python3"); err != nil || strings.Contains(output, "the program") {
				t.Skip("it loads, but needs a program that is not here")
			}
			if output, code = d.run("--tools", "tools.toml", "test", "--yes"); code != 0 {
				t.Error(output)
			}
		})
	}
}

func TestLeadsExampleCallsItsWebhook(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	posted := make(chan []byte, 1)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- body
	}))
	defer hook.Close()
	d := example(t, "leads")
	d.env = append(d.env, "LEAD_WEBHOOK="+hook.URL)
	output, code := d.run("--tools", "tools.toml", "call", "capture_lead", "name=A", "email=a@example.com", "projectDetails=Logo")
	if code != 0 || len(posted) == 0 {
		t.Fatal(output)
	}
	expect.Holds(t, string(<-posted), `"email":"a@example.com"`)
}

func TestGoExample(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("it builds a program")
	}
	d := example(t, "gotool")
	if output, err := exec.Command("go", "build", "-o", d.path("gotool"), "../../examples/gotool").CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	output, err := d.shell("./gotool --tools tools.toml call roll_d20 dice=3").CombinedOutput()
	if !regexp.MustCompile(`^\[\d+,\d+,\d+\]\n$`).Match(output) {
		t.Error(fmt.Sprint(string(output), err))
	}
}
