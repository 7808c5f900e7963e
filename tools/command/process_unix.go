//go:build unix

package command

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	systemShell = "/bin/sh"
	// termGrace is how long a group has between TERM and KILL.
	termGrace = 500 * time.Millisecond
)

// isolate gives a child its own session, which has no terminal, or else its own
// group in the terminal's foreground. Call release once the child has ended.
func isolate(terminal bool) (_ *syscall.SysProcAttr, release func()) {
	if terminal {
		if tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
			return lend(tty)
		}
	}
	return dieWithParent(&syscall.SysProcAttr{Setsid: true}), func() {}
}

func lend(tty *os.File) (_ *syscall.SysProcAttr, takeBack func()) {
	fd := int(tty.Fd())
	state, err := term.GetState(fd)
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, syscall.SIGCHLD)
	go func() {
		for range changes { // Ctrl+Z would stop the child with nobody to wake it, and the terminal with it
			if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && group > 1 {
				_ = syscall.Kill(-group, syscall.SIGCONT)
			}
		}
	}()
	return dieWithParent(&syscall.SysProcAttr{Foreground: true, Ctty: fd}), func() {
		signal.Stop(changes)
		close(changes)
		// From the background, taking the terminal would stop us with SIGTTOU.
		// A child can do it for our group, as it starts with signals blocked.
		group, _ := unix.Getpgid(0)
		back := exec.Command(systemShell, "-c", ":")
		back.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Ctty: fd, Pgid: group}
		if back.Run() == nil && err == nil {
			_ = term.Restore(fd, state) // a prompt that was killed leaves echo off
		}
		_ = tty.Close()
	}
}

// endGroup returns when the leader's group is empty, or has been sent KILL.
func endGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGTERM)
	for deadline := time.Now().Add(termGrace); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if syscall.Kill(-leader.Pid, 0) != nil {
			return
		}
	}
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}

// interrupt makes a Read of the pipe return os.ErrDeadlineExceeded.
func interrupt(pipe *os.File) { _ = pipe.SetReadDeadline(time.Unix(1, 0)) }

// readWaiting reads what an interrupted pipe holds, and does not wait for more.
func readWaiting(pipe *os.File, chunk []byte) (n int, err error) {
	_ = pipe.SetReadDeadline(time.Time{})
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	_ = raw.Control(func(fd uintptr) { n, err = syscall.Read(int(fd), chunk) })
	switch {
	case errors.Is(err, syscall.EAGAIN):
		return 0, nil
	case n <= 0:
		return 0, io.EOF
	}
	return n, nil
}

// lookPath searches the child's PATH, where os/exec would search ours.
func lookPath(name, dir string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	search := "/usr/local/bin:/usr/bin:/bin"
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			search = value
		}
	}
	for folder := range strings.SplitSeq(search, ":") {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			if name == shell {
				continue // the workspace does not get to supply the shell
			}
			path, _ = filepath.Abs(filepath.Join(dir, path))
		}
		if _, err := exec.LookPath(path); err == nil {
			return path, nil
		}
	}
	if name == shell {
		return systemShell, nil
	}
	return "", exec.ErrNotFound
}
