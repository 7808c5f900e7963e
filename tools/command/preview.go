package command

import (
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/template"
)

// preview shows a call, and spells it for pasting into a shell in the workspace.
func (t *tool) preview(call *tools.Call, args tools.Args, process Process, supplied []string) tools.Preview {
	command, oneProgram := Quote(process.Argv...), true
	if t.line != nil {
		command, oneProgram = t.line.text(values{args, call.Args}), t.line.direct != nil
	}
	var settings []string
	for _, entry := range supplied {
		if name, value, _ := strings.Cut(entry, "="); t.reads(name) {
			settings = append(settings, name+"="+literal(value, true))
		}
	}
	text := command
	if t.line == nil {
		text = Quote(t.Script)
	}
	shown := len(settings)
	for _, s := range t.env {
		settings = append(settings, s.name+"="+template.Fill(s.value, args.String).Shell())
	}
	for i, setting := range settings {
		if t.line != nil || i >= shown { // a script's arguments are shown as its stdin
			text += "\nenv: " + setting
		}
	}

	if !oneProgram && (len(settings) > 0 || len(process.Stdin) > 0 || process.Dir != call.Workspace) {
		command = Quote(shell, "-c", command)
	}
	if len(settings) > 0 {
		command = "env " + strings.Join(settings, " ") + " " + command
	}
	if stdin := string(process.Stdin); stdin != "" {
		command = feed(stdin) + " | " + command
	}
	if process.Dir != call.Workspace {
		text += "\nfolder: " + process.Dir
		command = "(cd " + Quote(process.Dir) + " && " + command + ")"
	}
	if len(process.Stdin) > 0 {
		text += "\nstdin: " + strings.TrimSuffix(string(process.Stdin), "\n")
	}
	return tools.Preview{Text: text, Shell: command}
}

// feed is a command that prints text.
func feed(text string) string {
	if !strings.Contains(text, "\x00") {
		return "printf %s " + template.Quote(text)
	}
	return "printf %b " + template.Quote(strings.NewReplacer(`\`, `\\`, "\x00", `\0000`).Replace(text))
}

// reads reports whether the command seems to depend on a variable that the call supplies:
// it is a script, it names the variable, or an argument can reach it in no other way.
func (t *tool) reads(variable string) bool {
	if t.line == nil || strings.Contains(t.Line, variable) {
		return true
	}
	return strings.HasPrefix(variable, "ARG_") &&
		!slices.ContainsFunc(t.line.slots, func(s *slot) bool { return argVariable(s.param.Name) == variable }) &&
		!slices.ContainsFunc(t.stdin, func(p template.Part) bool { return argVariable(p.Name) == variable })
}
