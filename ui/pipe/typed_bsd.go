//go:build unix && !linux

package pipe

import (
	"os"

	"golang.org/x/sys/unix"
)

func dropTyped(terminal *os.File) {
	_ = unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCFLUSH, unix.TCIFLUSH) // fails only if it is no terminal
}
