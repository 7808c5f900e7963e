//go:build unix

package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func sh(script string) Process { return Process{Argv: []string{shell, "-c", script}} }

func mustRun(t *testing.T, p Process) Exit {
	t.Helper()
	exit, err := p.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return exit
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestFloodTakesBoundedMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	exit := mustRun(t, sh("echo first; yes | head -c 100000000; echo last; yes err | head -c 1000000 >&2; exit 2"))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
		t.Errorf("allocated %d bytes", used)
	}
	text := exit.Result(nil, 1000).Text()
	if len(text) > 1000 || !strings.HasPrefix(text, "Error: exit code 2\nfirst\n") || !strings.Contains(text, "last\nstderr:\nerr") {
		t.Errorf("got %d bytes: %q", len(text), text)
	}
}

func TestStdinNeverBlocks(t *testing.T) {
	if got := mustRun(t, sh("cat; echo end")).Stdout.String(); got != "end\n" {
		t.Errorf("got %q", got)
	}
	ignores := sh("echo end")
	ignores.Stdin = make([]byte, 4<<20)
	if got := mustRun(t, ignores).Stdout.String(); got != "end\n" {
		t.Errorf("got %q", got)
	}
}

func TestBackgroundChildNeitherHoldsTheCallNorCostsOutput(t *testing.T) {
	for range 20 {
		exit := mustRun(t, sh("sleep 600 & echo $! >&2; head -c 300000 /dev/zero"))
		if err := syscall.Kill(expect.PID(t, exit.Stderr.String()), syscall.SIGKILL); err != nil || exit.Stdout.Size() != 300000 {
			t.Fatalf("read %d bytes; killing the child: %v", exit.Stdout.Size(), err)
		}
	}
}

func TestBackgroundChildMayGoOnPrinting(t *testing.T) {
	p := sh("(until [ -e go ]; do sleep 0.01; done; echo log && : > done) &")
	p.Dir = t.TempDir()
	mustRun(t, p)
	write(t, filepath.Join(p.Dir, "go"), "", 0o600)
	expect.Eventually(t, "the child has printed", func() bool {
		_, err := os.Stat(filepath.Join(p.Dir, "done"))
		return err == nil
	})
}

func TestCancelEndsTheGroup(t *testing.T) {
	for _, script := range []string{
		"sleep 600 & echo $!; wait",
		"trap '' TERM; sleep 600 & echo $!; wait",
		`sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		p := sh(script)
		p.Live = writerFunc(func([]byte) { cancel() })
		exit, err := p.Run(ctx)
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("%s gave %v", script, err)
		}
		expect.Gone(t, exit.Stdout.String())
	}
}

func TestTimeout(t *testing.T) {
	gate := newDesk(t).load(t, Config{Line: "sleep 600"}, func(s *tools.Spec) { s.Timeout = 20 * time.Millisecond })
	if got := gate.Call(t.Context(), "t", nil).Text(); !strings.HasPrefix(got, "Error: timed out") || strings.Contains(got, "\n") {
		t.Errorf("got %q", got)
	}
}

func TestAnInterruptedFloodFitsItsCap(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := sh("seq 100000; echo last >&2; sleep 600")
	p.MaxOutput, p.Live = 500, writerFunc(func(output []byte) {
		if strings.Contains(string(output), "last") {
			cancel()
		}
	})
	exit, err := p.Run(ctx)
	got := exit.Unfinished(ctx, err, p.MaxOutput).Text()
	expect.Holds(t, got, "Error: cancelled by the user\n1\n2\n")
	expect.Holds(t, got, "100000\nstderr:\nlast")
	expect.Equal(t, len(got) <= p.MaxOutput, true)
}

// again runs the current test in a process of its own, where inChild is true.
func again(t *testing.T) (cmd *exec.Cmd, inChild bool) {
	cmd = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "COMMAND_TEST_CHILD=1")
	return cmd, os.Getenv("COMMAND_TEST_CHILD") != ""
}

func TestOnlyATerminalToolReachesTheTerminal(t *testing.T) {
	cmd, inChild := again(t)
	if inChild {
		d := newDesk(t)
		d.Terminal = func(_ context.Context, use func()) error {
			use()
			return nil
		}
		for _, terminal := range []bool{false, true} {
			result := d.load(t, Config{Line: "read v < /dev/tty && show $v", Terminal: terminal}).Call(t.Context(), "t", nil)
			if result.Success != terminal || terminal && result.Message != "<first>" {
				t.Errorf("terminal = %v gave %+v", terminal, result)
			}
		}
		var next string
		if _, err := fmt.Scan(&next); next != "second" {
			t.Errorf("the terminal did not come back: %q, %v", next, err)
		}
		return
	}
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	fmt.Fprint(terminal, "first\nsecond\n")
	screen, _ := io.ReadAll(terminal) // ends with an error when the child does
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v\n%s", err, screen)
	}
}

func TestChildDiesWithAKilledParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux signals a parent's death")
	}
	cmd, inChild := again(t)
	if inChild {
		p := sh("echo $$; exec sleep 600")
		p.Live = os.Stdout
		mustRun(t, p)
		return
	}
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pid string
	if _, err := fmt.Fscan(out, &pid); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	expect.Gone(t, pid)
}
