// Package cli is toolchat's command line. A program with Go tools of its own
// gets all of it, the chat included, by calling [Main].
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/ui/markdown"
	"toolchat/ui/pipe"
	"toolchat/ui/show"
)

// A Program is what a main package brings.
type Program struct {
	// Starter is the text of a tools file that is read before the user's. It may be empty.
	Starter string
	// Tools are in use under their own names, unless a tools file maps to them through builtin.
	Tools []tools.Tool
}

// app is one run: the flags, and the streams.
type app struct {
	host.Options
	files                                       []string
	schemaFile                                  string
	json, stream, verbose, noStdin, interactive bool

	in, out, err *os.File
}

// Main runs the command line in os.Args, and returns the exit code.
func Main(program Program) int {
	// Starting makes little garbage, and a short run is over before it is worth collecting.
	usual := debug.SetGCPercent(400)
	time.AfterFunc(50*time.Millisecond, func() { debug.SetGCPercent(usual) })

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that leaves then gives an error, and the tools can be ended in order.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{Options: host.Options{Version: version(), Starter: program.Starter, Go: program.Tools}, in: os.Stdin, out: os.Stdout, err: os.Stderr}
	return a.exitCode(ctx, a.root().ExecuteContext(ctx))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-devel"
}

// open starts a host for a command that is not the chat.
func (a *app) open(mode string) (*host.Host, error) {
	a.Mode = mode
	if a.verbose {
		a.OnServerLog = func(server, line string) { a.say("%s: %s", server, line) }
	}
	h, err := host.Open(a.Options)
	if err != nil {
		return nil, err
	}
	if project := h.View().Project; project.Trust == config.Untrusted {
		a.say("toolchat: skipped ./%s, which is not trusted; review it with: toolchat trust", config.FileName)
	}
	return h, nil
}

// withHost runs use on a host whose servers are up: those in use, or those that may have the named tools.
func (a *app) withHost(ctx context.Context, mode string, only []string, use func(*host.Host) error) error {
	h, err := a.open(mode)
	if err != nil {
		return err
	}
	defer h.Close()
	warnings, err := h.Connect(ctx, only...)
	for _, warning := range warnings {
		a.say("toolchat: %s", h.Conversation.Secrets.Mask(warning.Error()))
	}
	if err != nil {
		return err
	}
	return use(h)
}

// say writes a line to stderr.
func (a *app) say(format string, values ...any) {
	fmt.Fprintln(a.err, markdown.Sanitize(fmt.Sprintf(format, values...)))
}

// print writes a line to stdout.
func (a *app) print(format string, values ...any) error {
	_, err := fmt.Fprintln(a.out, markdown.Sanitize(fmt.Sprintf(format, values...)))
	return failed(err)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// keyboard is the terminal that the user types on, or nil.
func (a *app) keyboard() *os.File {
	if isTerminal(a.in) {
		return a.in
	}
	for _, name := range []string{"/dev/tty", "CONIN$"} {
		if terminal, err := os.OpenFile(name, os.O_RDWR, 0); err == nil {
			return terminal
		}
	}
	return nil
}

// printer is for one turn outside the chat. It decides whether anyone can be asked.
func (a *app) printer() *pipe.Printer {
	p := &pipe.Printer{Out: a.out, Err: a.err, JSON: a.json, Stream: a.stream, Verbose: a.verbose || isTerminal(a.err)}
	if width, height, err := term.GetSize(a.out.Fd()); err == nil {
		if p.Screen = (&pipe.Screen{Width: width, Height: height}); width < 2 {
			p.Screen.Width = 80
		}
		a.Pace = show.Frame
	}
	if isTerminal(a.err) {
		if keyboard := a.keyboard(); keyboard != nil {
			p.Asker, a.Attended = &pipe.Asker{Terminal: keyboard}, true
		}
	}
	return p
}
