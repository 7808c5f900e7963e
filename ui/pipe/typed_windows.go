package pipe

import (
	"os"

	"golang.org/x/sys/windows"
)

func dropTyped(terminal *os.File) {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(terminal.Fd())) // fails only if it is no console
}
