package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolchat/agent/demo"
	"toolchat/agent/event"
	"toolchat/agent/host"
	"toolchat/agent/provider"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/ui/chat"
	"toolchat/ui/pipe"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:               `demo ["PROMPT"]`,
		Short:             "Try it with a scripted stand-in for the model; the tools really run",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			a.Demo = true
			return a.talk(cmd.Context(), words)
		},
	}
}

// talk opens the chat, or runs one turn.
func (a *app) talk(ctx context.Context, words []string) error {
	if err := a.readSchema(); err != nil {
		return err
	}
	draft := &host.Draft{Text: strings.Join(words, " ")}
	for _, path := range a.files {
		if err := draft.AddFile(path); err != nil {
			return fmt.Errorf("--file: %w", err)
		}
	}
	if a.interactive || len(words) == 0 && !a.json && isTerminal(a.in) && isTerminal(a.out) {
		return a.chat(ctx, draft, len(words) > 0)
	}
	printer := a.printer()
	if a.Schema != nil { // only a checked answer may be written
		printer.Screen, printer.Stream = nil, false
	}
	return a.withHost(ctx, host.Pipe, nil, func(h *host.Host) error {
		if err := a.readInput(ctx, draft, len(words) > 0); err != nil {
			return err
		}
		prompt := draft.Message()
		if prompt == nil && !h.Unanswered() {
			if a.Continue || a.Session != "" {
				return errors.New(`the session has nothing pending; give a prompt: toolchat -c "PROMPT"`)
			}
			return errors.New(`there is no prompt, and the chat needs a terminal; try: toolchat "PROMPT"`)
		}
		if err := h.CheckResume(); err != nil && prompt == nil {
			return err
		}
		for _, e := range h.Conversation.Events() {
			if damage, ok := e.(*event.Notice); ok {
				a.say("toolchat: %s", damage.Text)
			}
		}
		if a.Continue && len(h.Conversation.Events()) == 0 && a.Session == "" {
			a.say("toolchat: this folder has no earlier session, so this is a new one")
		}
		return a.turn(ctx, h, printer, prompt)
	})
}

// turn is the one turn of pipe mode.
func (a *app) turn(ctx context.Context, h *host.Host, printer *pipe.Printer, prompt *tools.Message) error {
	_, noModel := h.OpenModel(ctx)
	if errors.Is(noModel, provider.ErrNoModel) {
		return fmt.Errorf("%w\nOr run toolchat with no prompt to set one up, or try: toolchat demo", noModel)
	} else if noModel != nil && !a.json { // with --json, the turn reports it in its done event
		return modelError(h, noModel)
	}
	if a.Demo && printer.Screen == nil {
		a.say("%s", demo.Label)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcome, err := printer.Print(ctx, h.Send(ctx, prompt), cancel)
	if outcome.Status == event.Deferred {
		a.say("toolchat: to try the pending calls again, run %s", h.ResumeCommand())
	}
	if noModel != nil && !askedAServer(noModel) {
		return exitUsage
	}
	return cmp.Or(failed(err), exitOf(outcome))
}

func modelError(h *host.Host, err error) error {
	masked := errors.New(h.Conversation.Secrets.Mask(err.Error()))
	if askedAServer(err) {
		return failed(masked)
	}
	return masked
}

// askedAServer tells a failure to open the model from a mistake in its settings.
func askedAServer(err error) bool { return errors.Unwrap(err) != nil }

func (a *app) chat(ctx context.Context, draft *host.Draft, hasPrompt bool) error {
	if err := a.readInput(ctx, draft, hasPrompt); err != nil {
		return err
	}
	keyboard := a.keyboard()
	if keyboard == nil || !isTerminal(a.out) {
		return errors.New("the chat needs a terminal; leave out -i to get one answer")
	}
	a.Mode, a.Attended = host.Chat, true
	// Files with no prompt wait for the first message.
	return chat.Run(chat.Options{Options: a.Options, In: keyboard, Out: a.out, Draft: draft, Send: hasPrompt || !isTerminal(a.in)})
}

func (a *app) readSchema() error {
	if a.schemaFile == "" {
		return nil
	}
	content, err := os.ReadFile(a.schemaFile)
	if err == nil {
		a.Schema, err = tools.ParseSchema([]byte(config.Text(content)))
	}
	if err != nil {
		return fmt.Errorf("--schema %s: %w", a.schemaFile, err)
	}
	return nil
}

// readInput adds piped input to the draft.
func (a *app) readInput(ctx context.Context, draft *host.Draft, hasPrompt bool) error {
	defer func() {
		for _, warning := range draft.Warnings {
			a.say("toolchat: %s", warning)
		}
	}()
	info, err := a.in.Stat()
	if a.noStdin || err != nil || isTerminal(a.in) {
		return nil
	}
	if offset, _ := a.in.Seek(0, io.SeekCurrent); hasPrompt && info.Mode().IsRegular() && offset > 0 {
		return nil // a shell loop is reading it
	}
	silence := time.AfterFunc(time.Second, func() { a.say("toolchat: waiting for piped input; if there is none, pass --no-stdin") })
	defer silence.Stop()
	read, piped := make(chan error, 1), *draft
	go func() { read <- piped.AddInput(heard{a.in, silence}) }()
	select {
	case err := <-read:
		*draft = piped
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// heard starts the wait for silence again with each read. Once that has been reported, it is over.
type heard struct {
	io.Reader
	silence *time.Timer
}

func (h heard) Read(p []byte) (int, error) {
	n, err := h.Reader.Read(p)
	if h.silence.Stop() {
		h.silence.Reset(time.Second)
	}
	return n, err
}
