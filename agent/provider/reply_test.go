package provider

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func summary(m *tools.Message, cut bool) string {
	var lines []string
	if m.Content != "" {
		lines = append(lines, fmt.Sprintf("text %q", m.Content))
	}
	if m.Reasoning != "" {
		lines = append(lines, fmt.Sprintf("reasoning %q", m.Reasoning))
	}
	for _, call := range m.Calls {
		lines = append(lines, fmt.Sprintf("call %s %s %s", cmp.Or(call.ID, "-"), call.Name, call.Arguments))
	}
	if cut {
		lines = append(lines, "cut")
	}
	return strings.Join(lines, "\n")
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	fmt.Fprint(w, text)
	_ = w.Close()
	return out.String()
}

func streamFiles(t testing.TB) []string {
	paths, _ := filepath.Glob("testdata/[acr]*/*.txt")
	if len(paths) == 0 {
		t.Fatal("no stream files")
	}
	return paths
}

// decode reads a body with no HTTP around it.
func decode(w *wire, body io.Reader) (*tools.Message, *draft, error) {
	s := &stream{ctx: context.Background(), body: io.NopCloser(body), limits: defaultLimits, timer: time.AfterFunc(time.Hour, func() {})}
	defer s.timer.Stop()
	d := newDraft(ask(), func(Delta) {})
	decoder := w.decoder(d)
	if err := readReply(s, d, decoder); err != nil {
		return nil, d, err
	}
	m, err := d.message()
	if err == nil {
		m.State = decoder.state()
	}
	return m, d, err
}

// Each file under testdata has the outcome, "---", and the body of a 200.
func TestStreams(t *testing.T) {
	for _, path := range streamFiles(t) {
		want, body := streamFile(t, path)
		api := filepath.Base(filepath.Dir(path))
		for form, body := range map[string]string{"lf": body, "crlf": "\ufeff" + strings.ReplaceAll(body, "\n", "\r\n"), "gzip": zipped(body)} {
			t.Run(path+"/"+form, func(t *testing.T) {
				s := serve(t, respond(200, body))
				var text, reasoning string
				reply, err := s.client(t, Config{API: api}).Generate(t.Context(), ask(), func(d Delta) {
					text, reasoning = text+d.Text, reasoning+d.Reasoning
				})
				if err != nil {
					attempts, words, _ := strings.Cut(want, ": ")
					expect.Equal(t, fmt.Sprint("error after ", len(s.requests())), attempts)
					holds(t, err.Error(), words, "!\n")
					return
				}
				expect.Equal(t, summary(reply.Message, reply.Cut), want)
				expect.Equal(t, text, reply.Message.Content)
				expect.Equal(t, reasoning, reply.Message.Reasoning)

				m, d, err := decode(wires[api], iotest.OneByteReader(strings.NewReader(body)))
				must(t, err)
				expect.Equal(t, summary(m, d.cut), want)
			})
		}
	}
}

func TestAThoughtWithNoOpeningTag(t *testing.T) {
	for content, want := range map[string]string{
		"Hm.\n</think>\n\nYes":              "text \"Yes\"\nreasoning \"Hm.\"",
		"It ends with </think>\nas a rule":  "",
		"So:\n```\nx\n</think>\n```":        "",
		"So:\n<think>\nx\n</think>\nand on": "",
		"It ends with\n</think>\n":          "",
	} {
		m, _, err := decode(&chatWire, strings.NewReader(chunk(fmt.Sprintf(`{"content":%q}`, content))+finish))
		must(t, err)
		expect.Equal(t, summary(m, false), cmp.Or(want, fmt.Sprintf("text %q", content)))
	}
}

func TestSizes(t *testing.T) {
	text := func(size int) string { return chunk(`{"content":"` + strings.Repeat("x", size) + `"}`) }
	calls := func(n int) (body string) {
		for i := range n {
			body += chunk(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"name":"now"}}]}`, i))
		}
		return body
	}
	for name, test := range map[string]struct{ body, want string }{
		"long line":       {text(3 << 20), "<nil>"},
		"many comments":   {strings.Repeat(": wait\n\n", 50_000) + text(1), "<nil>"},
		"128 calls":       {calls(128), "<nil>"},
		"129 calls":       {calls(129), "128 calls"},
		"endless calls":   {calls(1000), "128 calls"},
		"too much text":   {strings.Repeat(text(1<<20), 33), "32 MiB"},
		"too long a line": {text(34 << 20), "32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := decode(&chatWire, strings.NewReader(test.body+finish))
			holds(t, fmt.Sprint(err), test.want)
		})
	}
}

func TestEmptyReplyToAResultIsAnAnswer(t *testing.T) {
	s := serve(t, respond(200, finish))
	reply := generate(t, s.client(t, Config{}), ask(assistant("", tools.Request{ID: "a", Name: "now"}), result("a", "noon")))
	expect.Equal(t, summary(reply.Message, reply.Cut), "")
	expect.Equal(t, len(s.requests()), 1)
}
