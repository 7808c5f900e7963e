package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"toolchat/tools"
)

// An Exit is how a process ended.
type Exit struct {
	Code           int // 128 plus the signal, if one ended it; -1 if it never ran
	Stdout, Stderr *tools.Buffer

	signal string
}

// Result words the exit for a model, in at most limit bytes. Code 0 and those
// in okExit are success.
func (e Exit) Result(okExit []int, limit int) tools.Result {
	if e.ok(okExit) {
		return tools.OK(e.output(limit))
	}
	status := fmt.Sprintf("exit code %d", e.Code)
	if e.signal != "" {
		status = fmt.Sprintf("ended by signal %d (%s)", e.Code-128, e.signal)
	}
	return e.failure(status, limit)
}

// Unfinished words an error of [Process.Run]. If ctx ended the process, its output so far follows, in at most limit bytes.
func (e Exit) Unfinished(ctx context.Context, err error, limit int) tools.Result {
	if ctx.Err() == nil {
		return tools.Fail(err)
	}
	return e.failure(tools.Interruption(ctx), limit)
}

func (e Exit) ok(okExit []int) bool { return e.Code == 0 || slices.Contains(okExit, e.Code) }

func (e Exit) failure(cause string, limit int) tools.Result {
	limit = cmp.Or(limit, tools.DefaultMaxOutput) - len(tools.Failf("%s\n", cause).Text())
	if output := e.output(max(limit, 1)); output != "" {
		cause += "\n" + output
	}
	return tools.Result{Message: cause}
}

// output shares limit between the streams. What one does not need, the other gets.
func (e Exit) output(limit int) string {
	const label = "stderr:\n"
	limit = cmp.Or(limit, tools.DefaultMaxOutput)
	if e.Stderr.Size() == 0 {
		return e.Stdout.Text(limit)
	}
	room := max(limit-len(label)-1, 2)
	stderr := e.Stderr.Text(room - int(min(e.Stdout.Size(), int64(room/2))))
	stdout := e.Stdout.Text(max(room-len(stderr), room/2))
	if stdout != "" && !strings.HasSuffix(stdout, "\n") {
		stdout += "\n"
	}
	return stdout + label + stderr
}
