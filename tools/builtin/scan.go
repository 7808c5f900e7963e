package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"toolchat/tools"
)

// A scanner searches one file after another, reusing its buffers.
type scanner struct {
	pattern       *pattern
	room          int // it stops after finding this many bytes
	buffer, lower []byte
}

func (s *scanner) scanFile(ctx context.Context, dir *os.Root, name, folder string) (found []byte, err error) {
	const (
		startSize = 128 << 10
		maxLine   = 8 << 20 // a longer line is searched in parts
	)
	file, err := dir.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if s.buffer == nil {
		s.buffer = make([]byte, startSize)
	}
	var source io.Reader = file
	size, err := io.ReadFull(source, s.buffer)
	if size > 0 && s.buffer[0] >= 0xEF { // only these can start with a byte order mark
		source = decoded(io.MultiReader(bytes.NewReader(bytes.Clone(s.buffer[:size])), file))
		size, err = io.ReadFull(source, s.buffer)
	}
	if isBinary(s.buffer[:size]) {
		return nil, nil
	}
	for line := 1; ctx.Err() == nil && len(found) <= s.room; {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return s.scan(ctx, found, s.buffer[:size], folder, name, line), nil
		} else if err != nil {
			return found, err
		}
		end := bytes.LastIndexByte(s.buffer, '\n') + 1
		if end == 0 && size < maxLine {
			s.buffer = slices.Grow(s.buffer, size)[:2*size]
		} else if end == 0 {
			end = size
		}
		found = s.scan(ctx, found, s.buffer[:end], folder, name, line)
		line += bytes.Count(s.buffer[:end], newline)
		kept := copy(s.buffer, s.buffer[end:size])
		size, err = io.ReadFull(source, s.buffer[kept:])
		size += kept
	}
	return found, nil
}

var newline = []byte{'\n'}

// scan adds the matching lines of text, whose first line has this number.
func (s *scanner) scan(ctx context.Context, found, text []byte, folder, name string, number int) []byte {
	haystack := text
	if s.pattern.folded {
		s.lower = appendLower(s.lower[:0], text)
		haystack = s.lower
	}
	next := s.pattern.candidates(haystack)
	for at := 0; at < len(text) && len(found) <= s.room; number++ {
		hit := next(at)
		if hit == len(text) {
			break
		}
		start := at + bytes.LastIndexByte(text[at:hit], '\n') + 1
		number += bytes.Count(text[at:start], newline)
		line, _, _ := bytes.Cut(text[start:], newline)
		at = start + len(line) + 1
		line = bytes.TrimSuffix(line, []byte{'\r'})
		if match := s.pattern.FindIndex(line); match != nil {
			found = fmt.Appendf(found, "%s:%d:%s\n", printable(folder+name), number, s.excerpt(tools.CallFrom(ctx), line, match[0]))
		}
	}
	return found
}

// excerpt shortens a long line to what lies around the match at this offset.
func (s *scanner) excerpt(call *tools.Call, line []byte, at int) string {
	const before, width = 100, 300
	// Masked before it is cut, since half a secret would not be recognised.
	text := call.Mask(string(bytes.ToValidUTF8(line, []byte("\uFFFD"))))
	if len(text) <= width {
		return text
	}
	if text != string(line) {
		if match := s.pattern.FindStringIndex(text); match != nil {
			at = match[0]
		}
	}
	start := min(at, len(text)) - before
	if start <= 0 {
		return tools.Shorten(text, width)
	}
	for !utf8.RuneStart(text[start]) {
		start--
	}
	return "…" + tools.Shorten(text[start:], width)
}
