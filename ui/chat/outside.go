package chat

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"toolchat/config"
	"toolchat/tools/command"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// An errand is work that needs the terminal to itself.
type errand struct {
	run func(terminal errand) error
	in  io.Reader
	out io.Writer
}

func (e *errand) Run() error            { return e.run(*e) }
func (e *errand) SetStdin(r io.Reader)  { e.in = r.(keyboard).File } // a child must get the terminal itself
func (e *errand) SetStdout(w io.Writer) { e.out = w }
func (e *errand) SetStderr(io.Writer)   {}

// stepAside gives up the terminal while run lasts. If it works, done follows.
func (m *model) stepAside(run func(terminal errand) error, done then) tea.Cmd {
	return tea.Exec(&errand{run: func(terminal errand) error {
		m.away.Store(true)
		defer m.away.Store(false)
		return run(terminal)
	}}, func(err error) tea.Msg {
		return then(func(m *model) tea.Cmd {
			if err != nil {
				return m.fail(err)
			} else if done == nil {
				return nil
			}
			return done(m)
		})
	})
}

// edit opens a file in the user's editor, at a line if it is not 0.
func (m *model) edit(path string, line int, done then) tea.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	path, _ = filepath.Abs(path) // so that it cannot be read as an option
	args := []string{path}
	switch name := filepath.Base(strings.Fields(editor)[0]); {
	case line == 0:
	case name == "code" || name == "codium" || name == "cursor":
		args = []string{"--goto", fmt.Sprintf("%s:%d", path, line)}
	case name == "subl" || name == "zed" || name == "hx":
		args = []string{fmt.Sprintf("%s:%d", path, line)}
	default:
		args = []string{fmt.Sprintf("+%d", line), path}
	}
	return m.stepAside(func(terminal errand) error {
		argv, err := command.Shell(editor+" "+command.Quote(args...), "")
		if err == nil {
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal.in, terminal.out, terminal.out
			err = cmd.Run()
		}
		if err != nil {
			return fmt.Errorf("the editor (%s) failed: %w; $VISUAL or $EDITOR names another", editor, err)
		}
		return nil
	}, done)
}

// editText has the user edit words, and hands the result to set.
func (m *model) editText(words string, set func(string)) tea.Cmd {
	file, err := os.CreateTemp("", "toolchat-*.md")
	if err != nil {
		return m.fail(err)
	}
	_, err = file.WriteString(words)
	if err = errors.Join(err, file.Close()); err != nil {
		return m.fail(errors.Join(err, os.Remove(file.Name())))
	}
	m.drafts = append(m.drafts, file.Name())
	return m.edit(file.Name(), 0, func(m *model) tea.Cmd {
		content, err := os.ReadFile(file.Name())
		if err != nil {
			return m.fail(err)
		}
		edited := config.Text(content)
		if !strings.HasSuffix(words, "\n") { // editors add one
			edited = strings.TrimSuffix(edited, "\n")
		}
		set(edited)
		return nil
	})
}

// copy asks the terminal to take text, which works over ssh, and also tries this machine's own clipboard.
func (m *model) copy(words, what string) tea.Cmd {
	words = markdown.Sanitize(words) // controls would act when it is pasted
	local := func() tea.Msg {
		if os.Getenv("SSH_CONNECTION") == "" {
			_ = clipboard.WriteAll(words) // the terminal may have taken it
		}
		return nil
	}
	return tea.Batch(tea.SetClipboard(words), local, m.say("Copied "+what+": "+show.Line(words, 40)))
}
