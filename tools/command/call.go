package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// maxResult bounds the stdout of a tool with output = "result", which must be read whole.
const maxResult = 4 << 20

func (t *tool) prepare(_ context.Context, call *tools.Call) (tools.Plan, error) {
	if t.Terminal && call.Terminal == nil {
		return tools.Plan{}, errors.New("this tool needs a terminal, and nobody is at one; use it in the chat")
	}
	process := Process{Dir: cmp.Or(t.Dir, call.Workspace), Terminal: t.Terminal, MaxOutput: call.Tool.MaxOutput}
	if t.ResultJSON {
		process.MaxOutput = max(process.MaxOutput, maxResult)
	}
	args := t.located(call, process.Dir)
	var secrets []string
	var err error
	if t.line == nil {
		process.Argv, err = scriptArgv(t.Script)
	} else if err = t.line.refuse(call, values{args, call.Args}); err == nil {
		process.Argv = t.line.argv(values{args, call.Args})
		secrets, err = t.line.confine(call, process.Dir)
	}
	if err != nil {
		return tools.Plan{}, err
	}
	if t.line == nil && t.stdin == nil {
		process.Stdin = append(args.JSON(), '\n')
	}
	for _, part := range t.stdin {
		if process.Stdin = append(process.Stdin, part.Text...); part.Name != "" {
			process.Stdin = append(process.Stdin, args.String(part.Name)...)
		}
	}
	var supplied []string
	if process.Env, supplied, err = t.environ(call, args, process.Argv); err != nil {
		return tools.Plan{}, err
	}
	plan := tools.Plan{
		Preview: t.preview(call, args, process, supplied),
		Run:     func(ctx context.Context) tools.Result { return t.run(ctx, call, process) },
	}
	plan.AskAbout(secrets)
	return plan, nil
}

// located makes path arguments absolute if the command would look for them in another folder.
func (t *tool) located(call *tools.Call, dir string) tools.Args {
	if filepath.Clean(dir) == filepath.Clean(call.Root()) && (t.line == nil || !t.line.moves) {
		return call.Args
	}
	args := maps.Clone(call.Args)
	for _, name := range call.Tool.Paths {
		if !args.Has(name) {
			continue
		}
		paths := args.Strings(name)
		for i, path := range paths {
			if path != "" && !filepath.IsAbs(path) {
				// Not Join: cleaning link/.. would name another file than the one that was checked.
				paths[i] = strings.TrimSuffix(call.Root(), "/") + "/" + path
			}
		}
		if args[name][0] == '[' {
			args[name] = tools.JSON(paths)
		} else {
			args[name] = tools.JSON(paths[0])
		}
	}
	return args
}

func (t *tool) run(ctx context.Context, call *tools.Call, process Process) tools.Result {
	process.Live = call.Output
	if t.Context {
		name, err := writeContext(call)
		if err != nil {
			return tools.Failf("cannot write the context file: %v", err)
		}
		defer os.Remove(name)
		process.Env = append(slices.Clip(process.Env), contextVariable+"="+name)
	}
	var exit Exit
	var err error
	if use := func() { exit, err = process.Run(ctx) }; !t.Terminal {
		use()
	} else if err := call.Terminal(ctx, use); err != nil {
		return tools.Fail(err)
	}
	limit := call.Tool.MaxOutput
	switch {
	case err != nil:
		return exit.Unfinished(ctx, err, limit)
	case t.ResultJSON:
		return exit.declared(t.OKExit, limit)
	}
	return exit.Result(t.OKExit, limit)
}

// declared reads stdout as a result. A failed exit is a failure whatever that says.
func (e Exit) declared(okExit []int, limit int) tools.Result {
	var printed struct {
		tools.Result
		Success *bool `json:"success"`
	}
	err := json.Unmarshal([]byte(e.Stdout.String()), &printed)
	switch valid := err == nil && printed.Success != nil; {
	case valid && (e.ok(okExit) || !*printed.Success):
		printed.Result.Success = *printed.Success
		return printed.Result
	case !e.ok(okExit):
		return e.Result(okExit, limit)
	case e.Stdout.Size() > int64(max(limit, maxResult)):
		return e.failure(fmt.Sprintf("the result is larger than %d MiB; print less", maxResult>>20), limit)
	}
	return e.failure(`with output = "result", stdout must be JSON such as {"success": true, "data": …, "message": "…"}`, limit)
}
