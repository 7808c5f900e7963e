//go:build unix && !linux

package command

import "syscall"

// dieWithParent changes nothing, as macOS has no such signal.
func dieWithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr { return attributes }
