//go:build unix

package expect

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// PID reads a process id as a shell prints it.
func PID(t testing.TB, text string) int {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

// Gone waits for the end of the process whose id is in text.
// A zombie has ended, as nothing may reap an orphan in a container.
func Gone(t testing.TB, text string) {
	t.Helper()
	pid := PID(t, text)
	Eventually(t, fmt.Sprint("the end of process ", pid), func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) || bytes.Contains(stat, []byte(") Z "))
	})
}
