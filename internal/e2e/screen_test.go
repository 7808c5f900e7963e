//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/internal/mock"
)

var update = flag.Bool("update", false, "write the golden screens")

const shop = `
starter = false

[[start]]
use = ["*"]
suggest = [{ tool = "stock", label = "在庫 📦", args = { item = "all" } }]

[agents.clerk]
tools = ["stock"]

[tools.ask_clerk]
agent = "clerk"

[tools.stock]
command = "echo 3 of {{item}}"
effect = "read"

[tools.broken]
command = "echo no such shelf >&2; exit 2"
effect = "read"

[tools.order]
command = "echo {{item}} >> orders.txt"
`

const report = "## 在庫 report 📦\n\nWe have **three** やかん left, and `0` 🫖. This line is long enough to be wrapped in all but the widest pane.\n\n" +
	"| 品名 | left |\n|---|--:|\n| やかん 🔥 | 3 |\n| teapot | 0 |\n\n- one\n- 二\n\n```go\nfmt.Println(\"こんにちは\")\n```"

// steady takes the durations out of a screen.
func steady(screen string) string {
	screen = regexp.MustCompile(`(✓ ask_clerk).*`).ReplaceAllString(screen, "$1 …") // how much of it fits depends on its duration
	return regexp.MustCompile(`(?m) +(<1 ms|\d+ ms|[\d.]+ s)$`).ReplaceAllString(screen, " TIME")
}

func (w window) looksLike(name string) {
	w.Helper()
	path := "testdata/" + name + ".txt"
	if *update {
		w.must(os.WriteFile(path, []byte(steady(w.Screen())), 0o644))
	}
	want, err := os.ReadFile(path)
	w.must(err)
	w.must(w.Await("this:\n"+string(want), func(screen string) bool { return steady(screen) == string(want) }))
}

func TestGoldenScreens(t *testing.T) {
	for _, size := range [][2]int{{60, 20}, {80, 24}, {200, 50}} {
		name := fmt.Sprintf("%dx%d", size[0], size[1])
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, shop)
			d.serve(mock.Script(
				mock.Calls("stock", `{"item":"やかん"}`, "broken", "{}", "ask_clerk", `{"message":"🫖?"}`),
				mock.Calls("stock", `{"item":"🫖"}`), mock.Text("None."),
				mock.Reply{Reasoning: "Put it in a table.", Text: report},
				mock.Calls("order", `{"item":"急須 🫖; rm -rf ~"}`),
			))
			w := d.open(size[0], size[1], d.command())
			w.see("mock-model ·")
			w.looksLike(name + "-empty")
			w.say("在庫は? 🙂", "こんにちは")
			w.looksLike(name + "-answer")
			w.press("order one", enter)
			w.see("waiting for your answer", `approve\?`)
			w.looksLike(name + "-approval")
		})
	}
}

func TestResizeInMidStream(t *testing.T) {
	t.Parallel()
	pause, half := make(chan struct{}), strings.Index(report, "| teapot")
	screenOf := func(reply mock.Reply, width, height int, meanwhile func(window)) window {
		d := newDesk(t, shop)
		d.serve(mock.Script(reply))
		w := d.open(width, height, d.command("-i", "report"))
		meanwhile(w)
		w.see("こんにちは", "15 tokens")
		w.seeNo("Esc cancels")
		return w
	}
	calm := screenOf(mock.Text(report), 90, 30, func(window) {}).Screen()
	w := screenOf(mock.Reply{Text: report[:half], Pause: pause, More: report[half:]}, 200, 50, func(w window) {
		w.see("🔥")
		for _, size := range [][2]int{{60, 20}, {1, 1}, {90, 30}} {
			w.must(w.Resize(size[0], size[1]))
		}
		close(pause)
	})
	w.must(w.Await(calm, func(screen string) bool { return screen == calm }))
}

func TestScrollingUpIsNotYankedBack(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "line %d\n\n", i)
	}
	d, pause := newDesk(t, ""), make(chan struct{})
	d.serve(mock.Script(mock.Reply{Text: long.String(), Pause: pause, More: long.String() + "the end"}))
	w := d.chat("-i", "go")
	w.see("line 99")
	w.press(pageUp, pageUp)
	w.see("more below", "line 65")
	close(pause)
	w.see("15 tokens", "line 65")
	w.press("\x1b[F")
	w.see("the end")
}

func TestNoControlSequenceReachesTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;OWNED\a\x1b]52;c;T1dORUQ=\a\u009b31m\u202e"
	d := newDesk(t, "")
	d.write("evil.txt", "from a tool"+hostile)
	d.serve(mock.Script(
		mock.Reply{Reasoning: hostile, Text: hostile + "&#27;]0;OWNED&#7;", Calls: mock.Calls("read_file", `{"path":"evil.txt"}`, "no"+hostile, "{}").Calls},
		mock.Calls("shell", `{"command":"echo safe\u001b]0;OWNED\u0007\u202e"}`),
	))
	w := d.chat("-i", "go")
	w.see("Approve shell", "echo safe")
	w.press(escape)
	w.see("Cancelled")
	w.press(tab, "g", enter)
	w.see("from a tool")
	for _, part := range []string{"\x1b]0;OWNED", "\x1b]52", "\u009b", "\u202e"} {
		if strings.Contains(w.Raw(), part) {
			t.Errorf("%q got through", part)
		}
	}
}

func TestAThoughtThatStreamedAsTheAnswerIsDimmed(t *testing.T) {
	t.Parallel()
	w := newDesk(t, "").chat()
	w.say(`say Let me see.\n</think>\n\nIt is so.`, `^ ┊ Let me see\.[\s│]*^ It is so\.`)
	expect.Equal(t, strings.Count(w.Screen(), "It is so."), 2) // as typed, and as answered
}

func TestNoColor(t *testing.T) {
	t.Parallel()
	d := newDesk(t, shop)
	d.env = append(d.env, "NO_COLOR=1")
	d.serve(mock.Script(mock.Calls("broken", "{}"), mock.Text(report)))
	w := d.chat("-i", "go")
	w.see("こんにちは")
	expect.Equal(t, regexp.MustCompile(`\x1b\[(\d+;)*([349][0-8]|10[0-7])(;\d+)*m`).FindString(w.Raw()), "")
}
