//go:build unix

package e2e

import (
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"toolchat/internal/mock"
	"toolchat/internal/terminal"
	"toolchat/ui/cli"
)

// TestMain is toolchat when it is started by a desk, so the race detector covers that too.
func TestMain(m *testing.M) {
	if path := os.Getenv("E2E_STARTER"); path != "" {
		starter, _ := os.ReadFile(path)
		os.Exit(cli.Main(cli.Program{Starter: string(starter)}))
	}
	os.Exit(m.Run())
}

// A desk is a user with an empty home, a workspace and a model that does as [mock.Follow] says.
type desk struct {
	testing.TB
	work   string
	env    []string
	server *mock.Server
}

// newDesk makes tools the user's own file.
func newDesk(t testing.TB, tools string) *desk {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	starter, _ := filepath.Abs("../../tools.toml")
	d := &desk{TB: t, work: filepath.Join(home, "work")}
	d.env = []string{
		"E2E_STARTER=" + starter, "HOME=" + home, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8",
		"SSH_CONNECTION=test", "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(home, "race"),
	}
	d.must(os.Mkdir(d.work, 0o700))
	d.write(userFile, tools)
	d.serve(mock.Follow)
	t.Cleanup(func() {
		reports, _ := filepath.Glob(filepath.Join(home, "race.*"))
		for _, report := range reports {
			t.Error(d.read(report))
		}
	})
	return d
}

const userFile = "../.config/toolchat/tools.toml"

func (d *desk) serve(pick func(*mock.Request) mock.Reply) {
	d.server = mock.Start(d.TB, pick)
	d.env = append(d.env, d.server.Env()...)
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.work, name)
}

func (d *desk) write(name, content string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
	d.must(os.WriteFile(d.path(name), []byte(content), 0o700))
}

// read gives "" for a file that is not there.
func (d *desk) read(name string) string {
	content, _ := os.ReadFile(d.path(name))
	return string(content)
}

func (d *desk) command(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = d.work, d.env
	return cmd
}

// shell runs a line in which "$0" is toolchat.
func (d *desk) shell(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line, d.command().Path)
	cmd.Dir, cmd.Env = d.work, d.env
	return cmd
}

// run gives stdout and stderr together.
func (d *desk) run(args ...string) (output string, code int) {
	cmd := d.command(args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (d *desk) lastRequest() *mock.Request {
	requests := d.server.Requests()
	return requests[len(requests)-1]
}

// A window is toolchat in a terminal.
type window struct {
	*terminal.Terminal
	*desk
}

// Keys. Escape is written as terminals write it when they can, so that no key after it joins it.
const enter, escape, tab, up, pageUp = "\r", "\x1b[27u", "\t", "\x1b[A", "\x1b[5~"

func (d *desk) open(width, height int, cmd *exec.Cmd) window {
	d.Helper()
	screen, err := terminal.Start(cmd, width, height, color.Black)
	d.must(err)
	d.Cleanup(screen.Close)
	return window{screen, d}
}

// chat opens the chat, and waits until it has its model.
func (d *desk) chat(args ...string) window {
	d.Helper()
	w := d.open(100, 30, d.command(args...))
	w.see("mock-model ·")
	return w
}

func (w window) press(keys ...string) {
	w.Helper()
	w.must(w.Type(strings.Join(keys, "")))
}

func (w window) paste(text string) { w.press("\x1b[200~", text, "\x1b[201~") }

// see waits until the screen matches every pattern.
func (w window) see(patterns ...string) {
	w.Helper()
	for _, pattern := range patterns {
		w.must(w.Await(pattern, regexp.MustCompile("(?m)"+pattern).MatchString))
	}
}

func (w window) seeNo(text string) {
	w.Helper()
	w.must(w.Await("the end of "+text, func(screen string) bool { return !strings.Contains(screen, text) }))
}

// say sends a line, and waits for the patterns and for the end of the turn.
func (w window) say(line string, patterns ...string) {
	w.Helper()
	w.press(line, enter)
	w.see(patterns...)
	w.seeNo("Esc cancels")
}

// answer waits for a question, presses a letter, and waits for the question to go.
func (w window) answer(question, letter string) {
	w.Helper()
	w.see(question)
	w.press(letter)
	asked := regexp.MustCompile(question)
	w.must(w.Await("the answer being taken", func(screen string) bool { return !asked.MatchString(screen) }))
}

func (w window) exits(want int) {
	w.Helper()
	code, err := w.Wait()
	if w.must(err); code != want {
		w.Fatalf("exit code %d, want %d:\n%s", code, want, w.Screen())
	}
}
