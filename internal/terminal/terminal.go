// Package terminal runs a program in a pseudo-terminal, and reads its screen
// through an emulator. Tests and the README's picture use it.
package terminal

import (
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience is how long anything may take, on a busy machine and under the race detector.
const patience = 30 * time.Second

// A Terminal is safe for concurrent use.
type Terminal struct {
	Cmd *exec.Cmd
	Pty *os.File

	exited chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// Start runs cmd on a screen with that background. Streams that cmd already has stay as they are.
func Start(cmd *exec.Cmd, width, height int, background color.Color) (*Terminal, error) {
	t := &Terminal{Cmd: cmd, screen: vt.NewEmulator(width, height), exited: make(chan struct{})}
	t.screen.SetDefaultBackgroundColor(background)
	t.screen.SetBackgroundColor(background)
	var err error
	if t.Pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		return nil, err
	}
	go func() { // the emulator's replies, which it waits to have read
		_, _ = io.Copy(t.Pty, t.screen)
		_, _ = io.Copy(io.Discard, t.screen)
	}()
	go func() {
		_, _ = io.Copy(t, t.Pty) // it ends with an error once the program has gone
		_ = cmd.Wait()           // ProcessState has the outcome
		close(t.exited)
	}()
	return t, nil
}

// Write draws on the screen.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(p)
	return t.screen.Write(p)
}

// Type sends keys to the program.
func (t *Terminal) Type(keys string) error {
	_, err := t.Pty.WriteString(keys)
	return err
}

// Resize changes the size of the screen.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	return pty.Setsize(t.Pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Screen is the text on the screen.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(t.screen.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
}

// Raw is every byte that the program has written.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// Await polls until the screen meets a condition.
func (t *Terminal) Await(what string, met func(screen string) bool) error {
	for deadline := time.Now().Add(patience); !met(t.Screen()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("never saw %s on this screen:\n%s", what, t.Screen())
		}
	}
	return nil
}

// Wait returns the program's exit code.
func (t *Terminal) Wait() (int, error) {
	select {
	case <-t.exited:
		return t.Cmd.ProcessState.ExitCode(), nil
	case <-time.After(patience):
		return 0, fmt.Errorf("the program did not end; its screen is:\n%s", t.Screen())
	}
}

// Close kills the program if it is still running.
func (t *Terminal) Close() {
	_ = t.Cmd.Process.Kill()
	_ = t.Pty.Close()
	<-t.exited
	_ = t.screen.InputPipe().(io.Closer).Close()
}
