package builtin

import (
	"context"

	"toolchat/tools"
	"toolchat/tools/command"
)

type shellArgs struct {
	Command string `json:"command" min:"1"`
}

// Shell runs a command line. An answer of "always" covers that exact line.
func Shell() tools.Tool {
	return tools.PlanFunc("shell", "Run an sh command in the workspace, with no stdin.", func(ctx context.Context, a shellArgs) (tools.Plan, error) {
		call := tools.CallFrom(ctx)
		argv := []string{"sh", "-c", a.Command}
		return tools.Plan{
			Preview: tools.Preview{Text: a.Command, Shell: a.Command},
			Covers:  a.Command,
			Run: func(ctx context.Context) tools.Result {
				limit := call.Tool.MaxOutput
				exit, err := command.Process{Argv: argv, Dir: call.Root(), Env: call.Environ, Live: call.Output, MaxOutput: limit}.Run(ctx)
				if err != nil {
					return exit.Unfinished(ctx, err, limit)
				}
				return exit.Result(nil, limit)
			},
		}, nil
	}, kind)
}
