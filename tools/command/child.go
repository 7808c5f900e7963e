package command

import (
	"errors"
	"os"
	"time"
)

// leaveGrace is how long a [Child] has to leave by itself once its stdin is closed.
const leaveGrace = 100 * time.Millisecond

// A Child is a process that stays, and is talked to, such as a server. The
// caller closes Stdout and Stderr.
type Child struct {
	Stdin, Stdout, Stderr *os.File

	process *os.Process
	exited  chan struct{}
	status  string
}

// Start runs the program with no terminal, and does not wait for it. Only Argv,
// Dir and Env apply. Call [Child.End] in every case.
func (p Process) Start() (*Child, error) {
	if len(p.Argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	ends := &pipes{}
	var errs [3]error
	ends.child[0], ends.ours[0], errs[0] = os.Pipe()
	ends.ours[1], ends.child[1], errs[1] = os.Pipe()
	ends.ours[2], ends.child[2], errs[2] = os.Pipe()
	defer ends.closeChildEnds()
	if err := errors.Join(errs[:]...); err != nil {
		closeAll(ends.ours)
		return nil, err
	}
	attributes, _ := isolate(false)
	cmd, err := p.start(ends, attributes)
	if err != nil {
		closeAll(ends.ours)
		return nil, p.explain(err)
	}
	c := &Child{Stdin: ends.ours[0], Stdout: ends.ours[1], Stderr: ends.ours[2], process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the state says the same
		c.status = cmd.ProcessState.String()
		close(c.exited)
	}()
	return c, nil
}

// Exited is closed when the program has ended. Its children may not have.
func (c *Child) Exited() <-chan struct{} { return c.exited }

// End closes stdin, gives the program a moment to leave, and ends its whole
// group. It says how the program exited, or "" if it had to be ended.
func (c *Child) End() (status string) {
	_ = c.Stdin.Close()
	select {
	case <-c.exited:
		status = c.status
	case <-time.After(leaveGrace):
	}
	endGroup(c.process)
	return status
}
