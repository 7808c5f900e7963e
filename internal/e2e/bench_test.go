//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"toolchat/internal/expect"
)

// kilobytes reads a line of the program's /proc status, such as RssAnon.
func (w window) kilobytes(field string) (size float64) {
	_, rest, _ := strings.Cut(w.read(fmt.Sprintf("/proc/%d/status", w.Cmd.Process.Pid)), field+":")
	_, err := fmt.Sscan(rest, &size)
	w.must(err)
	return size
}

func BenchmarkPipedInput(b *testing.B) {
	for _, size := range []int{1 << 20, 10 << 20} {
		d := newDesk(b, "")
		d.write("input", strings.Repeat("2027-01-01 a \"line\" of a log, café\n", size/36))
		b.Run(fmt.Sprint(size>>20, "MB"), func(b *testing.B) {
			for b.Loop() {
				d.must(d.shell(`cat input | "$0" 'say ok'`).Run())
			}
		})
	}
}

// BenchmarkKeyDuringAFlood is from a key to its echo, polled every 5 ms, while a tool prints as fast as it can.
func BenchmarkKeyDuringAFlood(b *testing.B) {
	w := newDesk(b, "[tools.flood]\ncommand = 'yes a line of output from the tool'\nask = false").chat("-i", "call flood")
	w.see("│ +a line of output")
	for i := 0; b.Loop(); i++ {
		w.press("\x15", fmt.Sprint(i), ".")
		w.see(fmt.Sprintf(`> %d\.`, i))
	}
	b.ReportMetric(w.kilobytes("VmHWM")/1024, "peak-MiB")
}

// BenchmarkThousandTurns reports the chat's own memory after 100 turns and after 1,000, each with a call.
func BenchmarkThousandTurns(b *testing.B) {
	for b.Loop() {
		d := newDesk(b, "")
		w := d.chat()
		for i := 1; i <= 1000; i++ {
			w.say(fmt.Sprintf(`call calculate {"expression":"%d*2"}`, i), fmt.Sprint("^ got: ", 2*i, `\b`))
			if i == 100 || i == 1000 {
				b.ReportMetric(w.kilobytes("RssAnon")/1024, fmt.Sprint("MiB-at-", i))
			}
		}
	}
}

// BenchmarkFiles looks through 100,000 files of 1 KB: with a call, with ripgrep, and with the chat's first @.
func BenchmarkFiles(b *testing.B) {
	d := newDesk(b, "")
	for i := range 100_000 {
		d.write(fmt.Sprintf("p%d/m%d/file%d.go", i%50, i%1000, i), strings.Repeat("func example() error { return nil }\n", 28))
	}
	d.write("p1/needle.txt", "a Needle42")
	finds := func(name string, command func() *exec.Cmd) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				output, _ := command().Output()
				expect.Holds(b, string(output), "a Needle42")
			}
		})
	}
	finds("search_files", func() *exec.Cmd { return d.command("call", "search_files", `pattern=Needle\d+`) })
	if _, err := exec.LookPath("rg"); err == nil {
		finds("ripgrep", func() *exec.Cmd { return d.shell(`rg 'Needle\d+' .`) })
	}
	b.Run("complete", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			w := d.chat()
			b.StartTimer()
			w.press("@needle")
			w.see("› @p1/needle.txt")
		}
	})
}
