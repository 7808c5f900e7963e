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
	argv, cleaned, err := readScript(path)
	if cleaned != "" && slices.ContainsFunc(argv, isShell) {
		return append(argv, "-c", cleaned, path), err // a shell would take the marks for commands
	}
	return append(argv, path), err
}

// Shebang returns the words of a script's #! line.
func Shebang(path string) ([]string, error) {
	argv, _, err := readScript(path)
	return argv, err
}

// readScript also gives the text without a byte order mark and CRs, if it had any.
func readScript(path string) (shebang []string, cleaned string, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
	first, _, _ := strings.Cut(text, "\n")
	if shebang = strings.Fields(strings.TrimPrefix(first, "#!")); !strings.HasPrefix(first, "#!") || len(shebang) == 0 {
		return nil, "", fmt.Errorf("%s does not say how to run it; begin it with #!/usr/bin/env and its program, such as python3, node or sh", path)
	}
	if len(text) != len(content) {
		cleaned = text
	}
	return shebang, cleaned, nil
}
