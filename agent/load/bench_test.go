package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"toolchat/agent/load"
	"toolchat/config"
)

var samples = []string{
	`command = "du -sh {{folder:path}}"`,
	`command = "grep -rn -- {{pattern}} . | head -n 20"`,
	"command = 'git log {{count}} -- {{file}}'\nparams.file = \"Whose history\"\n" +
		`params.count = { type = "integer", default = 10, min = 1, flag = "-n" }`,
	"command = 'echo \"hello {{name}}\"'\ntimeout = \"5s\"",
}

// BenchmarkLoad takes command tools from a file to a session's toolbox.
func BenchmarkLoad(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as while the program starts
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	b.Setenv("XDG_DATA_HOME", b.TempDir())
	for _, count := range []int{0, 200, 2000} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "[tools.tool_%d]\ndescription = \"What tool %[1]d is for\"\neffect = \"read\"\n%s\n\n", i, samples[i%len(samples)])
		}
		options := load.Options{Options: config.Options{File: filepath.Join(b.TempDir(), "tools.toml")}}
		if err := os.WriteFile(options.File, []byte(text.String()), 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				snapshot, err := load.Load(options)
				if err != nil {
					b.Fatal(err)
				}
				if box, err := snapshot.Toolbox(nil, nil); err != nil || len(box.On) != count {
					b.Fatal(err)
				}
			}
		})
	}
}
