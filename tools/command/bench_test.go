//go:build unix

package command

import (
	"os/exec"
	"testing"
)

func BenchmarkCall(b *testing.B) {
	b.Run("os-exec", func(b *testing.B) {
		for b.Loop() {
			if _, err := exec.Command("basename", "x").Output(); err != nil {
				b.Fatal(err)
			}
		}
	})
	for name, line := range map[string]string{"direct": "basename {{x}}", "shell": "echo {{x}}", "1GB": "head -c 1000000000 /dev/zero # {{x}}"} {
		b.Run(name, func(b *testing.B) {
			gate := newDesk(b).load(b, Config{Line: line})
			b.ReportAllocs()
			for b.Loop() {
				if result := gate.Call(b.Context(), "t", x("x")); !result.Success {
					b.Fatal(result.Message)
				}
			}
		})
	}
}
