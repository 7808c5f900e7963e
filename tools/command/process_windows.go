package command

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// isolate keeps a child off our console, unless it may use the terminal.
func isolate(terminal bool) (_ *syscall.SysProcAttr, release func()) {
	if terminal {
		return nil, func() {}
	}
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}, func() {}
}

func endGroup(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	_ = leader.Kill()
}

// interrupt closes the pipe after a while, since pipes have no deadlines here.
func interrupt(pipe *os.File) { time.AfterFunc(250*time.Millisecond, func() { _ = pipe.Close() }) }

func readWaiting(*os.File, []byte) (int, error) { return 0, io.EOF }

func lookPath(name, _ string, _ []string) (string, error) { return exec.LookPath(name) }
