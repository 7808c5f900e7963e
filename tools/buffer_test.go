package tools_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func TestBufferKeepsHeadAndTailAndCountsTheRest(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab é世🙂")
	for range 2000 {
		var whole strings.Builder
		for range random.IntN(400) {
			whole.WriteRune(letters[random.IntN(len(letters))])
		}
		text, limit := whole.String(), 1+random.IntN(300)
		buffer := tools.NewBuffer(limit)
		for rest := []byte(text); len(rest) > 0; {
			n, _ := buffer.Write(rest[:1+random.IntN(len(rest))])
			rest = rest[n:]
		}
		got := buffer.String()
		expect.Equal(t, tools.Clip(text, limit), got)
		if len(text) <= limit {
			expect.Equal(t, got, text)
			continue
		}
		head, _, _ := strings.Cut(got, "\n")
		_, tail, _ := strings.Cut(got, "]\n")
		if !utf8.ValidString(got) || len(got) > max(limit, 70) || !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) ||
			!strings.Contains(got, fmt.Sprintf(" %d bytes left out", len(text)-len(head)-len(tail))) {
			t.Fatalf("%q in %d bytes is %q", text, limit, got)
		}
	}
}

func TestWhatIsNotText(t *testing.T) {
	expect.Equal(t, tools.Clip("caf\xe9", 100), "caf\uFFFD")
	expect.Equal(t, tools.Clip("caf\xe9", 4), "caf?")
	expect.Equal(t, tools.Clip("\x89PNG\x00", 100), "(5 bytes of binary data)")
	expect.Equal(t, tools.Shorten("a世界", 5), "a世…")
}
