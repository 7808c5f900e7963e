package builtin

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// diff shows a change as a unified diff. It is never empty.
func diff(before snapshot, after []byte) string {
	name := filepath.ToSlash(before.name)
	from, to := printable("a/"+name), printable("b/"+name)
	if !before.exists {
		from = "/dev/null"
	}
	old := asText(before.data)
	if isBinary([]byte(old[:min(len(old), sniffSize)])) {
		old = fmt.Sprintf("(%d bytes of binary data)\n", len(before.data))
	}
	if text := udiff.Unified(from, to, old, asText(after)); text != "" {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	note := "(no change to the text)"
	if !before.exists {
		note = "(a new, empty file)"
	}
	return fmt.Sprintf("--- %s\n+++ %s\n%s\n", from, to, note)
}

func asText(data []byte) string {
	text, _ := io.ReadAll(decoded(bytes.NewReader(data))) // bad bytes are replaced, not errors
	return string(text)
}
