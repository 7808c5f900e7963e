package chat

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/tools"
)

// BenchmarkFrame is one input and the frame after it, at 120×40. With 5,000 turns, the chat has 10,000 messages and 5,000 calls.
func BenchmarkFrame(b *testing.B) {
	inputs := []struct {
		name string
		msg  func(i int) tea.Msg
	}{
		{"key", func(i int) tea.Msg { return []tea.Msg{letter('a'), tea.KeyPressMsg{Code: tea.KeyBackspace}}[i%2] }},
		{"scroll", func(i int) tea.Msg { return tea.KeyPressMsg{Code: []rune{tea.KeyPgUp, tea.KeyPgDown}[i/2000%2]} }},
		{"resize", func(i int) tea.Msg { return tea.WindowSizeMsg{Width: 100 + i%40, Height: 40} }},
	}
	for _, turns := range []int{5, 5000, 50_000} {
		for _, streaming := range []bool{false, true} {
			for _, input := range inputs {
				b.Run(fmt.Sprintf("%s/turns=%d/streaming=%t", input.name, turns, streaming), func(b *testing.B) {
					m, words := filled(b, turns), strings.SplitAfter(reply, " ")
					for i := 0; b.Loop(); i++ {
						if streaming {
							m.show(&event.Text{Text: words[i%len(words)]})
						}
						draw(m, input.msg(i))
					}
				})
			}
		}
	}
}

func BenchmarkPaste(b *testing.B) {
	for _, size := range []int{1 << 20, 10 << 20} {
		m, text := filled(b, 5), strings.Repeat("\tsome pasted text\r", size/18)
		b.Run(fmt.Sprint(size>>20, "MB"), func(b *testing.B) {
			for b.Loop() {
				m.input.set("")
				draw(m, tea.PasteMsg{Content: text})
				draw(m, letter('a'))
			}
		})
	}
}

// BenchmarkComplete is a key after @, once the files are indexed.
func BenchmarkComplete(b *testing.B) {
	list := make([]indexed, 100_000)
	for i := range list {
		path := fmt.Sprintf("src/part%d/module%d/file_%d.go", i%50, i%1000, i)
		list[i] = indexed{path, path, strings.LastIndexByte(path, '/') + 1}
	}
	for b.Loop() {
		if matchFiles(list, "file_77") == nil {
			b.Fatal("no match")
		}
	}
}

// BenchmarkHeldPerTurn is the memory that a drawn turn keeps, for 230 bytes of Markdown and one call.
func BenchmarkHeldPerTurn(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, turns := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			for b.Loop() {
				m := filled(b, 1)
				before := heap()
				for i := range turns {
					m.show(&event.ToolStart{ID: fmt.Sprint("call", i), Tool: "echo"})
					m.show(&event.ToolEnd{ID: fmt.Sprint("call", i), OK: true})
					m.show(&event.Text{Text: reply})
					m.show(&event.Message{Message: &tools.Message{Role: tools.RoleAssistant, Content: reply}})
					m.View()
				}
				b.ReportMetric((heap()-before)/float64(turns), "B/turn")
				runtime.KeepAlive(m)
			}
		})
	}
}
