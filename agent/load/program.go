package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/command"
	"toolchat/tools/template"
)

// A program is an author's command line that reads JSON: a hook, or on_save.
type program struct {
	name    string
	argv    []string
	timeout time.Duration
}

func newProgram(line string, file *config.File, timeout time.Duration) (program, error) {
	line, err := template.Literal(line)
	if err != nil {
		return program{}, fmt.Errorf("%w; the command is given JSON on stdin", err)
	}
	argv, err := command.Shell(line, file.Dir())
	first, _, _ := strings.Cut(strings.TrimSpace(line), "\n")
	return program{tools.Shorten(first, 60), argv, timeout}, err
}

// run returns what the program printed. Any exit but 0 is an error.
func (p program) run(ctx context.Context, scope *tools.Scope, input json.RawMessage) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %s", p.timeout))
	defer cancel()
	exit, err := command.Process{
		Argv: p.argv, Dir: scope.Workspace, Stdin: append(slices.Clip(input), '\n'),
		Env:       append(slices.Clip(scope.Environ), "TOOLCHAT_ROLE="+scope.Role),
		MaxOutput: len(input) + 1<<20, // it may pass its input on, as tee does
	}.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("`%s`: %w", p.name, cmp.Or(context.Cause(ctx), err))
	}
	if exit.Code != 0 {
		said := strings.TrimSpace(cmp.Or(exit.Stderr.Text(2000), exit.Stdout.Text(2000)))
		return "", fmt.Errorf("`%s` exited with %d%s", p.name, exit.Code, strings.TrimSuffix(": "+said, ": "))
	}
	return exit.Stdout.String(), nil
}
