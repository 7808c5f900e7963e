package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"toolchat/tools"
)

// A Process is a program to run in a process group of its own.
type Process struct {
	Argv      []string
	Dir       string
	Env       []string  // toolchat's own if nil; its PATH finds the program
	Stdin     []byte    // empty if nil
	Live      io.Writer // gets both streams as they come, one write at a time
	MaxOutput int       // bytes kept of each stream; tools.DefaultMaxOutput if 0
	Terminal  bool      // it may open /dev/tty, which the caller has freed
}

// Run waits for the program, but not for children that it leaves behind. The
// error says that it could not start, or is that of ctx, which ended the whole
// group. The Exit holds the output so far in every case.
func (p Process) Run(ctx context.Context) (Exit, error) {
	limit := cmp.Or(p.MaxOutput, tools.DefaultMaxOutput)
	exit := Exit{Code: -1, Stdout: tools.NewBuffer(limit), Stderr: tools.NewBuffer(limit)}
	if err := ctx.Err(); err != nil {
		return exit, err
	}
	if len(p.Argv) == 0 {
		return exit, errors.New("the command is empty")
	}
	pipes, err := openPipes(p.Stdin, p.Live, exit.Stdout, exit.Stderr)
	if err != nil {
		return exit, err
	}
	defer pipes.finish()
	attributes, release := isolate(p.Terminal)
	defer release()
	cmd, err := p.start(pipes, attributes)
	pipes.closeChildEnds()
	if err != nil {
		return exit, p.explain(err)
	}

	ended := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(ended)
		endGroup(cmd.Process)
	})
	err = cmd.Wait()
	if cmd.ProcessState != nil {
		exit.Code, err = cmd.ProcessState.ExitCode(), nil
		if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			exit.Code, exit.signal = 128+int(status.Signal()), status.Signal().String()
		}
	}
	if !stop() {
		<-ended
		err = ctx.Err()
	}
	return exit, err
}

func (p Process) start(pipes *pipes, attributes *syscall.SysProcAttr) (*exec.Cmd, error) {
	if p.Env == nil {
		p.Env = os.Environ()
	}
	path, err := lookPath(p.Argv[0], p.Dir, p.Env)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: p.Argv, Dir: p.Dir, Env: p.Env, SysProcAttr: attributes}
	if p.Dir != "" {
		cmd.Env = append(slices.Clip(p.Env), "PWD="+p.Dir)
	}
	pipes.attach(cmd)
	if err = cmd.Start(); errors.Is(err, syscall.ENOEXEC) && p.Argv[0] != shell {
		// A file with no #! line is a shell script, as it would be in a longer line.
		p.Argv = slices.Concat([]string{shell, path}, p.Argv[1:])
		return p.start(pipes, attributes)
	}
	return cmd, err
}

// explain says why the program did not start.
func (p Process) explain(err error) error {
	program := tools.Shorten(p.Argv[0], 200)
	if info, statErr := os.Stat(cmp.Or(p.Dir, ".")); statErr != nil || !info.IsDir() {
		return fmt.Errorf("cannot run %s in %s, which is not a folder; create it, or change dir", program, p.Dir)
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("the program %q was not found; install it, or add its folder to PATH", program)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the program %q was not found, or the interpreter on its #! line was not", program)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("the program %q is not executable; try chmod +x", program)
	case errors.Is(err, syscall.E2BIG):
		return fmt.Errorf("the command line of %s is too long for the system; pass large values on stdin", program)
	}
	return fmt.Errorf("cannot run %s: %w", program, err)
}
