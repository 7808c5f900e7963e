package pipe

import (
	"os"

	"golang.org/x/sys/unix"
)

func dropTyped(terminal *os.File) {
	_ = unix.IoctlSetInt(int(terminal.Fd()), unix.TCFLSH, unix.TCIFLUSH) // fails only if it is no terminal
}
