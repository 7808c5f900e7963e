package load

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/command"
	"toolchat/tools/template"
)

// doubts collects what loads, but will probably not work.
type doubts struct{ config.Problems }

// Doubts lists likely slips, and the programs, databases and variables that the files need and this machine lacks.
func (s *Snapshot) Doubts() config.Problems {
	var found doubts
	for _, d := range s.declared {
		if d.decl != nil {
			found.tool(d.decl, d.tool.Spec())
		}
	}
	for _, hook := range s.Config.Hooks {
		found.line(hook.Decl, "command", hook.Command)
	}
	for _, server := range s.Servers {
		found.line(server.Decl, "command", command.Quote(server.Command...))
		found.variables(server.Decl, server.URL, server.Env, server.Headers)
	}
	return found.Problems
}

func (d *doubts) tool(t *config.Tool, spec tools.Spec) {
	d.line(t.Decl, "command", t.Command)
	d.line(t.Decl, "on_save", t.OnSave)
	d.variables(t.Decl, t.URL, t.Env, t.Headers)
	for _, doubt := range template.Doubts(t.Command + t.URL) {
		d.Add(t.At(t.Kind()), doubt, "")
	}
	for _, name := range template.EnvNames(string(tools.Args(t.Body).JSON())) {
		d.Add(t.At("body"), fmt.Sprintf("${%s} is sent as it is written", name), "only url, headers and env read the environment")
	}
	if t.Database != "" && spec.Effect == tools.Read {
		d.file(t.Decl, "database", "database", t.File.Resolve(t.Database))
	}
	if !t.Script {
		return
	}
	if first, err := command.Shebang(t.File.Path); err != nil {
		d.Add(t.At(), err.Error(), "")
	} else {
		d.line(t.Decl, "", command.Quote(first...))
	}
}

func (d *doubts) line(decl config.Decl, key, text string) {
	programs, scripts := command.Programs(text, decl.File.Dir())
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			d.Add(decl.At(key), fmt.Sprintf("the program %s was not found", name), "install it, or check that it is executable, and that a path is relative to this file")
		}
	}
	for _, path := range scripts {
		d.file(decl, key, "script", path)
	}
}

func (d *doubts) file(decl config.Decl, key, noun, path string) {
	if _, err := os.Stat(path); err != nil {
		d.Add(decl.At(key), fmt.Sprintf("the %s %s was not found", noun, path), "its path is relative to this file")
	}
}

func (d *doubts) variables(decl config.Decl, url string, tables ...map[string]string) {
	for _, table := range append(tables, map[string]string{"": url}) {
		for _, name := range template.EnvNames(strings.Join(slices.Sorted(maps.Values(table)), " ")) {
			if _, set := os.LookupEnv(name); !set {
				d.Add(decl.At(), fmt.Sprintf("the variable %s is not set", name), "")
			}
		}
	}
}
