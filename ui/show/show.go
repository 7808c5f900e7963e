// Package show words values for people, the same way in the chat and on the command line.
package show

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"toolchat/tools"
	"toolchat/ui/markdown"
)

// Frame is the time between drawings of streamed text.
const Frame = time.Second / 20

// Line makes any text one safe line of at most width cells.
func Line(text string, width int) string {
	text = markdown.Sanitize(tools.Shorten(strings.TrimSpace(text), 8*max(width, 0)+64))
	return ansi.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
}

// Args is a call's arguments at a glance: a lone value by itself, and several by name, the shortest first.
func Args(args tools.Args, width int) string {
	names := slices.Sorted(maps.Keys(args))
	if len(names) == 1 {
		return Line(tools.Shorten(args.String(names[0]), 8*width), width)
	}
	const long = 24
	slices.SortStableFunc(names, func(a, b string) int { return len(args[a])/long - len(args[b])/long })
	for i, name := range names {
		names[i] = name + "=" + tools.Shorten(args.String(name), 8*width)
	}
	return Line(strings.Join(names, " "), width)
}

// JSON indents a value for reading.
func JSON(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, value, "", "  ") != nil {
		return string(value)
	}
	return out.String()
}

// Millis is a duration given in milliseconds.
func Millis(ms float64) string {
	switch {
	case ms < 1:
		return "<1 ms"
	case ms < 999.5:
		return fmt.Sprintf("%.0f ms", ms)
	case ms < 60_000:
		return fmt.Sprintf("%.1f s", ms/1000)
	}
	return (time.Duration(ms/1000) * time.Second).String()
}

// Short is a large number in few digits: 3.2k.
func Short(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// Count is a number with its noun: 1 call, 3 calls.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// When is a moment in local time.
func When(moment time.Time) string { return moment.Local().Format("2006-01-02 15:04") }

// Path writes the user's home folder as ~.
func Path(path string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 && (path == home || strings.HasPrefix(path, home+string(os.PathSeparator))) {
		return "~" + path[len(home):]
	}
	return path
}

// Style is how Markdown should look before the terminal has said anything of itself.
func Style(width int) markdown.Style {
	colours := os.Getenv("COLORFGBG")
	background := colours[strings.LastIndex(colours, ";")+1:]
	return markdown.Style{Width: width, Dark: background != "7" && background != "15", Plain: os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"}
}

// SafeJSON escapes the characters that JSON allows in a string and a terminal
// would act on: DEL, the C1 controls and bidirectional marks. The value is the same.
func SafeJSON(encoded []byte) []byte {
	unsafe := func(r rune) bool { return r >= 0x7f && (r <= 0x9f || unicode.Is(unicode.Bidi_Control, r)) }
	var safe []byte
	for at := bytes.IndexFunc(encoded, unsafe); at >= 0; at = bytes.IndexFunc(encoded, unsafe) {
		r, size := utf8.DecodeRune(encoded[at:])
		safe, encoded = fmt.Appendf(append(safe, encoded[:at]...), `\u%04x`, r), encoded[at+size:]
	}
	if safe == nil {
		return encoded
	}
	return append(safe, encoded...)
}
