// Package chat is the full-screen chat: the conversation, the trace beside it,
// and the input below.
package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

	"toolchat/agent/host"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// Options say how to open the chat.
type Options struct {
	host.Options
	In, Out *os.File    // the terminal
	Draft   *host.Draft // what the command line brought
	Send    bool        // the draft is the first message; else it waits to go with that
}

// Run shows the chat until the user quits. After a signal, or once its terminal has closed, it returns [context.Canceled].
func Run(options Options) error {
	var program atomic.Pointer[tea.Program]
	send := func(msg tea.Msg) {
		if p := program.Load(); p != nil {
			p.Send(msg)
		}
	}
	logs := &serverLogs{}
	options.OnServerLog = func(server, line string) {
		if logs.add(server, line) {
			go send(then((*model).showServerLogs))
		}
	}
	options.OnServerChange = func() { go send(then((*model).serversChanged)) }
	options.Pace = show.Frame
	h, err := host.Open(options.Options)
	if err != nil {
		return err
	}
	defer h.Close()

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	m := newModel(ctx, h, send)
	m.logs = logs
	m.begin(options.Draft, options.Send)
	// The renderer draws a change at once if its last frame is this old; the chat paces streams itself.
	program.Store(tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(keyboard{options.In, cancel}), tea.WithOutput(options.Out), tea.WithoutSignalHandler(), tea.WithFPS(120)))
	go watchSignals(ctx, cancel, &m.away)

	_, err = program.Load().Run()
	_, _, gone := term.GetSize(options.Out.Fd())
	signalled := ctx.Err() != nil || gone != nil
	cancel()
	m.turns.Wait() // so that tools have ended, and the log has their results
	for _, path := range m.drafts {
		_ = os.Remove(path) // it is in the temporary folder
	}
	if id := h.Saved(); id != "" {
		fmt.Fprintf(options.Out, "To go on: %s   (or: toolchat --session %s)\n", markdown.Sanitize(h.ResumeCommand()), id)
	}
	if signalled {
		return context.Canceled
	}
	return err
}

// A keyboard ends the chat when its terminal has closed, since SIGHUP does not reach every process.
type keyboard struct {
	*os.File
	closed func()
}

func (k keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO) {
		k.closed()
	}
	return n, err
}

func watchSignals(ctx context.Context, quit func(), away *atomic.Bool) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	for {
		select {
		case s := <-signals:
			if s == syscall.SIGTERM || s == syscall.SIGHUP || !away.Load() { // keys in an editor are the editor's
				quit()
			}
		case <-ctx.Done():
			return
		}
	}
}
