package provider

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

// Whatever a server sends, a reply that is accepted can be sent back.
func FuzzReply(f *testing.F) {
	for _, path := range streamFiles(f) {
		_, body := streamFile(f, path)
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, w := range wires {
			m, _, err := decode(w, strings.NewReader(body))
			if err != nil {
				continue
			}
			d := dialect{wire: w}
			m.State = d.seal(m.State)
			for i := range m.Calls {
				m.Calls[i].State = d.seal(m.Calls[i].State)
			}
			next, err := new(Cache).body(d, "m", ask(m), nil)
			if err != nil || !json.Valid(next) {
				t.Fatalf("%s: %v: %s", w.path, err, next)
			}
		}
	})
}

// However two calls are cut up and labelled, each comes out once.
func FuzzFragments(f *testing.F) {
	for habits := range 256 {
		f.Add(`a "}{" b`, uint8(habits), uint8(habits%7))
	}
	f.Fuzz(func(t *testing.T, text string, habits, size uint8) {
		has := func(bit int) bool { return habits>>bit&1 == 1 }
		a := assembler{declared: testTools}
		var want []string
		var again []fragment
		for i := range 2 {
			arguments := fmt.Sprintf(`{"n":%d,"s":%s}`, i, tools.JSON(text))
			want = append(want, arguments)
			head := fragment{name: "echo", index: []string{"", "0", fmt.Sprint(i), fmt.Sprint(i - 1)}[habits&3]}
			head.id = []string{"", "same", fmt.Sprint("id", i), fmt.Sprint("id", i)}[habits>>2&3]
			if has(4) {
				a.add(head)
			}
			for at := 0; at < len(arguments); at += int(size) + 1 {
				piece := head
				piece.arguments = arguments[at:min(at+int(size)+1, len(arguments))]
				if at > 0 || has(4) {
					if !has(5) {
						piece.id = ""
					}
					if !has(6) {
						piece.name = ""
					}
				}
				a.add(piece)
			}
			head.arguments = arguments
			again = append(again, head)
		}
		if has(7) {
			a.add(again[0])
			a.add(again[1])
		}
		var got []string
		for _, call := range a.finish(false) {
			expect.Equal(t, call.Name, "echo")
			got = append(got, call.Arguments)
		}
		expect.Equal(t, strings.Join(got, "\n"), strings.Join(want, "\n"))
	})
}

// Skipping the parser for events that fit a frame changes nothing.
func FuzzFrame(f *testing.F) {
	for _, second := range []string{`"b"`, `"\u00e9\n"`, `"b","content":"c"`, `"b","reasoning":"c"`, `null`, `"`, `"b\"`, `7`, `["b"]`} {
		for _, rest := range []string{``, `,"role":"assistant","refusal":null`, `,"reasoning":"r"`, `,"tool_calls":[{"function":{"name":"echo","arguments":"1"}}]`} {
			f.Add(`"a"`, second, rest)
		}
	}
	f.Fuzz(func(t *testing.T, first, second, rest string) {
		read := func(framed bool) string {
			var body string
			for i, text := range []string{first, second, first} {
				if framed {
					i = 0
				}
				body += fmt.Sprintf(`data: {"n":%d,"choices":[{"delta":{"content":%s%s}}]}`+"\n\n", i, text, rest)
			}
			m, d, err := decode(&chatWire, strings.NewReader(body+finish))
			if err != nil {
				return "failed"
			}
			return summary(m, d.cut)
		}
		expect.Equal(t, read(true), read(false))
	})
}
