package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/command"
)

var samples = []string{
	`command = "du -sh {{folder:path}}"`,
	`command = "grep -rn -- {{pattern}} . | head -n 20"`,
	"command = 'git log {{count}} -- {{file}}'\nparams.file = \"Whose history\"\n" +
		`params.count = { type = "integer", default = 10, min = 1, flag = "-n" }`,
	"command = 'echo \"hello {{name}}\"'\ntimeout = \"5s\"",
}

// BenchmarkLoad takes command tools from a file to a registry.
func BenchmarkLoad(b *testing.B) {
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	for _, count := range []int{200, 2000} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "[tools.tool_%d]\ndescription = \"What tool %[1]d is for\"\neffect = \"read\"\n%s\n\n", i, samples[i%len(samples)])
		}
		options := config.Options{File: filepath.Join(b.TempDir(), "tools.toml")}
		if err := os.WriteFile(options.File, []byte(text.String()), 0o600); err != nil {
			b.Fatal(err)
		}
		for _, stage := range []string{"read", "register"} {
			b.Run(fmt.Sprint(stage, "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					c, err := config.Load(options)
					if err != nil {
						b.Fatal(err)
					}
					if stage == "register" {
						register(b, c.Tools)
					}
				}
			})
		}
	}
}

func register(b *testing.B, decls []*config.Tool) {
	var registry tools.Registry
	for _, decl := range decls {
		line := command.Config{Line: decl.Command, HasParams: decl.Has("params")}
		for _, p := range decl.Params {
			line.Params = append(line.Params, tools.Param{Name: p.Name, Type: tools.Type(p.Type), Default: p.Default, Min: p.Min, Flag: p.Flag})
		}
		tool, err := command.New(tools.Spec{Name: decl.Name, Version: decl.Digest(), Source: tools.Source(decl.At())}, line)
		if err == nil {
			err = registry.Register(tool)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	registry.List()
}
