package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"toolchat/tools"
)

type editArgs struct {
	Path string `json:"path" type:"path"`
	Old  string `json:"old" min:"1"`
	New  string `json:"new"`
}

// EditFile replaces one piece of a file, which keeps its encoding and line ends.
func EditFile(own Own) tools.Tool {
	return tools.PlanFunc("edit_file", "Replace old, which must occur exactly once in the file, with new.",
		func(ctx context.Context, a editArgs) (tools.Plan, error) {
			return planChange(tools.CallFrom(ctx), own, a.Path, a.apply)
		}, kind)
}

func (a editArgs) apply(file snapshot) ([]byte, error) {
	if !file.exists {
		return nil, explain(file.name, fs.ErrNotExist)
	}
	form := encodingOf(file.data)
	text := asText(file.data)
	if same, _ := form.NewEncoder().Bytes([]byte(text)); !bytes.Equal(same, file.data) || strings.ContainsRune(text[:min(len(text), sniffSize)], 0) {
		return nil, fmt.Errorf("%s is binary or damaged, so an edit could corrupt it", file.name)
	}
	// ASCII is all that the other encodings have in common with UTF-8.
	if !utf8.ValidString(text) && utf8.RuneCountInString(a.Old+a.New) != len(a.Old+a.New) {
		return nil, fmt.Errorf("%s is not UTF-8, so old and new must be plain ASCII; or convert the file first", file.name)
	}
	edited, err := a.replace(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.name, err)
	}
	return form.NewEncoder().Bytes([]byte(edited))
}

// encodingOf returns the encoding that puts back what [decoded] took away.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// replace takes CRLF and LF for the same, and leaves every byte outside the match alone.
func (a editArgs) replace(text string) (string, error) {
	plain, old, fresh := toLF(text), toLF(a.Old), toLF(a.New)
	at := strings.Index(plain, old)
	if at < 0 {
		return "", errors.New("old occurs 0 times; read the file and copy the text exactly, with its spaces and tabs")
	}
	if strings.Contains(plain[at+1:], old) { // Count alone would miss matches that overlap
		return "", fmt.Errorf("old occurs %d times; add lines around it until it occurs once", max(strings.Count(plain, old), 2))
	}
	start := advance(text, 0, at)
	end := advance(text, start, len(old))
	if usesCRLF(text, start) {
		fresh = strings.ReplaceAll(fresh, "\n", "\r\n")
	}
	return text[:start] + fresh + text[end:], nil
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// advance moves count bytes on from at, counting CRLF as one.
func advance(text string, at, count int) int {
	for range count {
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

// usesCRLF reports how the line at this offset ends or, if it does not, the one before.
func usesCRLF(text string, at int) bool {
	end := strings.LastIndexByte(text, '\n')
	if next := strings.IndexByte(text[at:], '\n'); next >= 0 {
		end = at + next
	}
	return end > 0 && text[end-1] == '\r'
}
