package markdown

import (
	"fmt"
	"strings"
	"testing"
)

const section = "## Step %[1]d\n\nThe **server** reads `config%[1]d.toml` at start, and *then* listens. " +
	"See [the guide](https://example.com/%[1]d) for what each setting means and when to change it.\n\n" +
	"- Check the `port` first\n- Keep the timeout under %[1]d seconds\n  - unless a proxy is in front\n\n" +
	"```go\n// handle%[1]d answers one request.\nfunc handle%[1]d(w http.ResponseWriter, r *http.Request) error {\n" +
	"\tbody, err := io.ReadAll(io.LimitReader(r.Body, %[1]d))\n\tif err != nil {\n" +
	"\t\treturn fmt.Errorf(\"step %[1]d: %%w\", err)\n\t}\n\treturn save(r.Context(), body, %[1]d)\n}\n```\n\n"

// stream sends text in 10-byte chunks and draws new blocks after every eighth,
// as 60 frames a second would at 500 chunks a second.
func stream(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		var d Document
		r, drawn := NewRenderer(Style{Width: 100, Dark: true}), 0
		for at := 0; at < len(text); at += 10 {
			d.Append(text[at:min(at+10, len(text))])
			if at%80 == 0 {
				for i := drawn; i < d.Len(); i++ {
					d.Block(i, r)
				}
				drawn = d.Settled()
			}
		}
		d.Finish()
		lines(&d, r)
	}
}

func BenchmarkStreamTypical40KB(b *testing.B) { stream(b, numbered(100, section)[:40_000]) }

// Each kind is streamed at two sizes: the same MB/s means linear time.
func BenchmarkStreamOneBlock(b *testing.B) {
	for _, c := range []struct {
		name, head, unit string
		n                int
	}{
		{"code", "```go\n", "\tx%[1]d := add(y, %[1]d) // sum\n", 5000},
		{"unknown", "```nosuch\n", "\tx%[1]d := add(y, %[1]d) // sum\n", 5000},
		{"backslashes", "```json\n", `"C:` + strings.Repeat(`\\%[1]d`, 40) + "\n", 100},
		{"table", "|n|name|note|\n|-|-|-|\n", "| %[1]d | `item%[1]d` | in stock |\n", 1000},
		{"list", "", "%d. An item with **bold** text\n", 5000},
		{"paragraph", "", "Line %d of a paragraph with *some* style in it.\n", 2000},
		{"line", "", "Part %d of one long line with *some* style here. ", 2000},
	} {
		for _, n := range []int{c.n / 5, c.n} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) { stream(b, c.head+numbered(n, c.unit)) })
		}
	}
}

func BenchmarkSanitize(b *testing.B) {
	text := numbered(100, section)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Sanitize(text)
	}
}

func BenchmarkWrap(b *testing.B) {
	text := strings.Repeat("some words 日本語 ", 5000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Wrap(text, 80)
	}
}
