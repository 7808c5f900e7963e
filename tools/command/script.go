package command

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// scriptArgv runs a script by its #! line, which the system would do only for
// an executable file with no byte order mark and no CR.
func scriptArgv(path string) ([]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
	first, _, _ := strings.Cut(text, "\n")
	argv := strings.Fields(strings.TrimPrefix(first, "#!"))
	if !strings.HasPrefix(first, "#!") || len(argv) == 0 {
		return nil, fmt.Errorf("%s does not say how to run it; begin it with a line such as #!/usr/bin/env python3", path)
	}
	if len(text) != len(content) && slices.ContainsFunc(argv, isShell) {
		return append(argv, "-c", text, path), nil // a shell would take the marks for commands
	}
	return append(argv, path), nil
}
