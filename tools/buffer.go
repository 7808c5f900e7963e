package tools

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Buffer keeps the head and the tail of what is written to it, in bounded memory.
type Buffer struct {
	limit      int
	head, tail []byte
	size       int64
}

// NewBuffer makes a buffer that can give back up to limit bytes.
func NewBuffer(limit int) *Buffer { return &Buffer{limit: limit} }

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	written := len(p)
	b.size += int64(written)
	fits := min(b.limit-len(b.head), len(p))
	b.head, p = append(b.head, p[:fits]...), p[fits:]
	if len(p) >= b.limit {
		b.tail, p = b.tail[:0], p[len(p)-b.limit:]
	} else if len(b.tail)+len(p) > 2*b.limit {
		b.tail = append(b.tail[:0], b.tail[len(b.tail)-b.limit:]...)
	}
	b.tail = append(b.tail, p...)
	return written, nil
}

// Size is the number of bytes written, kept or not.
func (b *Buffer) Size() int64 { return b.size }

// String is [Buffer.Text] at the buffer's own limit.
func (b *Buffer) String() string { return b.Text(b.limit) }

// Text returns valid UTF-8 of at most limit bytes. What does not fit is left out
// of the middle, with a line that says how much; that line may pass a tiny limit.
func (b *Buffer) Text(limit int) string {
	limit = min(limit, b.limit)
	if bytes.IndexByte(b.head, 0) >= 0 && !utf8.Valid(wholeRunes(b.head)) {
		return fmt.Sprintf("(%d bytes of binary data)", b.size)
	}
	if b.size <= int64(limit) {
		if text := valid(b.head); len(text) <= limit {
			return text
		}
		return string(bytes.ToValidUTF8(b.head, []byte("?")))
	}
	const marker = "\n[… %d bytes left out …]\n"
	keep := max((limit-len(marker)-20)/2, min(limit/2, 16))
	head := wholeRunes(b.head[:keep])
	tail := b.tail
	if len(tail) < keep {
		tail = append(bytes.Clone(b.head[len(b.head)-(keep-len(tail)):]), tail...)
	}
	tail = tail[len(tail)-keep:]
	for i := 1; i < utf8.UTFMax && len(tail) > 0 && !utf8.RuneStart(tail[0]); i++ {
		tail = tail[1:]
	}
	// "?" is no longer than what it replaces, so the limit holds.
	return fmt.Sprintf("%s"+marker+"%s", bytes.ToValidUTF8(head, []byte("?")),
		b.size-int64(len(head)+len(tail)), bytes.ToValidUTF8(tail, []byte("?")))
}

func valid(p []byte) string { return strings.ToValidUTF8(string(p), "\uFFFD") }

// wholeRunes drops a character that the end of p cuts in two.
func wholeRunes(p []byte) []byte {
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if utf8.RuneStart(p[i]) {
			if !utf8.FullRune(p[i:]) {
				return p[:i]
			}
			break
		}
	}
	return p
}

// Clip fits text into limit bytes the way a [Buffer] does.
func Clip(text string, limit int) string {
	if len(text) <= limit && utf8.ValidString(text) {
		return text
	}
	b := NewBuffer(limit)
	_, _ = b.Write([]byte(text))
	return b.String()
}

// Shorten cuts text after limit bytes, between characters, for quoting it in a message.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return string(wholeRunes([]byte(text[:limit]))) + "…"
}
