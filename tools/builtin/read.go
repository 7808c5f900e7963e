package builtin

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"toolchat/tools"
)

type readArgs struct {
	Path   string `json:"path" type:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"First line, from 1"`
	Limit  int    `json:"limit,omitempty" jsonschema:"Lines"`
	Column int    `json:"column,omitempty" jsonschema:"To resume a line"`
}

// ReadFile reads a text file, in pages if it is long.
func ReadFile() tools.Tool {
	return tools.Func("read_file", "Read a text file, in pages.", readFile, kind, tools.ReadOnly)
}

func readFile(ctx context.Context, a readArgs) (string, error) {
	if min(a.Offset, a.Limit, a.Column) < 0 {
		return "", errors.New("offset, limit and column cannot be negative; the first line is offset 1")
	}
	a.Offset, a.Column = max(a.Offset, 1), max(a.Column, 1)
	call := tools.CallFrom(ctx)
	root, name, err := locate(call, a.Path)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, info, err := openRegular(root, name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	text := bufio.NewReaderSize(decoded(file), 64<<10)
	if start, _ := text.Peek(sniffSize); isBinary(start) {
		return "", fmt.Errorf("%s is a binary file of %d bytes; only UTF-8 text, or UTF-16 with a byte order mark, can be read", name, info.Size())
	}
	if err := skipLines(ctx, text, a.Offset-1); err != nil {
		return "", explain(name, err)
	}
	if err := skipInLine(ctx, text, a.Column-1); err != nil {
		return "", explain(name, err)
	}
	// A little more than fits tells a last page from a cut one.
	rest, err := io.ReadAll(io.LimitReader(text, int64(call.Tool.MaxOutput)+utf8.UTFMax))
	if err != nil {
		return "", explain(name, err)
	}
	size := lengthOfLines(rest, a.Limit)
	if size > call.Tool.MaxOutput {
		size = cutBefore(rest, call.Tool.MaxOutput)
	}
	for {
		// Masking can lengthen a page, and the gate would cut its middle out.
		page := a.page(rest, size)
		excess := len(call.Mask(page)) - call.Tool.MaxOutput
		if excess <= 0 {
			return page, nil
		}
		if size = cutBefore(rest, size-min(excess, (size+1)/2)); size == 0 {
			return "", fmt.Errorf("no page fits in %d bytes; raise the tool's max_output", call.Tool.MaxOutput)
		}
	}
}

func skipLines(ctx context.Context, text *bufio.Reader, count int) error {
	for lines := 0; count > 0; {
		if _, err := text.Peek(1); errors.Is(err, io.EOF) {
			return fmt.Errorf("offset %d is past the end; the last line is %d", count+1, lines)
		} else if lines == count {
			break
		}
		for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if _, err = text.ReadSlice('\n'); err != nil && !errors.Is(err, bufio.ErrBufferFull) && !errors.Is(err, io.EOF) {
				return err
			}
		}
		lines++
	}
	return nil
}

func skipInLine(ctx context.Context, text *bufio.Reader, count int) error {
	for count > 0 && ctx.Err() == nil {
		part, err := text.Peek(min(count, text.Size()))
		if errors.Is(err, io.EOF) || bytes.IndexByte(part, '\n') >= 0 {
			return errors.New("column is past the end of that line; leave it out")
		} else if err != nil {
			return err
		}
		skipped, _ := text.Discard(len(part)) // they are in the buffer
		count -= skipped
	}
	return ctx.Err()
}

// lengthOfLines measures the first limit lines of text, or all of it for 0.
func lengthOfLines(text []byte, limit int) (size int) {
	for line := range bytes.Lines(text) {
		size += len(line)
		if limit--; limit == 0 {
			break
		}
	}
	return size
}

// cutBefore returns where to end a page of at most size bytes: after a line if it
// can, else after a word, so that a secret stays whole for masking, else anywhere
// between characters.
func cutBefore(text []byte, size int) int {
	if end := bytes.LastIndexByte(text[:size], '\n'); end >= 0 {
		return end + 1
	}
	if end := bytes.LastIndexAny(text[:size], " \t,\""); end > size/2 {
		return end + 1
	}
	for back := 1; back < utf8.UTFMax && size > 0 && !utf8.RuneStart(text[size]); back++ {
		size--
	}
	return size
}

// page words the first size bytes of rest, with how to go on if there is more.
func (a readArgs) page(rest []byte, size int) string {
	page := string(rest[:size])
	next := a.Offset + strings.Count(page, "\n")
	var notes []string
	if !utf8.ValidString(page) {
		page = string([]rune(page))
		notes = append(notes, "[The file is not UTF-8: \uFFFD stands for a byte that could not be read.]")
	}
	switch {
	case size == len(rest):
	case strings.HasSuffix(page, "\n"):
		notes = append(notes, fmt.Sprintf("[Lines %d-%d. Continue with offset=%d.]", a.Offset, next-1, next))
	default:
		notes = append(notes, fmt.Sprintf("[Line %d goes on. Continue with offset=%d column=%d.]", next, next, a.Column+size))
	}
	return strings.Join(append([]string{page}, notes...), "\n")
}
