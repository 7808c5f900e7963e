package command

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"toolchat/tools"
	"toolchat/tools/template"
)

// What exec accepts on Linux and macOS alike, with a little to spare.
const (
	maxString = 128<<10 - 1
	maxTotal  = 900 << 10
)

const contextVariable = "TOOLCHAT_CONTEXT"

// execSize is what a string costs exec: its bytes, a NUL and a pointer.
func execSize(texts ...string) (size int) {
	for _, text := range texts {
		size += len(text) + 9
	}
	return size
}

// passable reports a value that exec can't pass, given the total size so far.
func passable(param, value string, total int) error {
	switch {
	case strings.Contains(value, "\x00"):
		return fmt.Errorf(`%s: holds a NUL character, which a command line can't carry; leave it out, or have the tool use stdin = "{{%[1]s}}"`, param)
	case len(value) > maxString || total > maxTotal:
		return fmt.Errorf(`%s: is too large for a command line (128 KiB a word, %d KiB in all); send less, or have the tool use stdin = "{{%[1]s}}"`, param, maxTotal>>10)
	}
	return nil
}

// A setting is one entry of the env table.
type setting struct {
	name  string
	value []template.Part
}

func (s setting) expand(args tools.Args) (string, error) {
	value, err := template.Fill(s.value, args.String).Expand()
	if err != nil {
		return "", fmt.Errorf("env %s: %w", s.name, err)
	}
	for _, part := range s.value {
		if part.Name == "" {
			continue
		}
		// Exec's own error covers values that are too long only together.
		if err := passable(part.Name, s.name+"="+args.String(part.Name), 0); err != nil {
			return "", err
		}
	}
	return s.name + "=" + value, nil
}

// environ returns the child's environment, and the part of it that the call supplies.
func (t *tool) environ(call *tools.Call, args tools.Args, argv []string) (env, supplied []string, err error) {
	env = make([]string, 0, len(call.Environ)+len(args)+len(t.env)+3)
	for _, entry := range call.Environ {
		if !strings.HasPrefix(entry, "ARG_") && !strings.HasPrefix(entry, contextVariable+"=") {
			env = append(env, entry)
		}
	}
	settings := make([]string, len(t.env))
	for i, s := range t.env {
		if settings[i], err = s.expand(args); err != nil {
			return nil, nil, err
		}
	}
	room := maxTotal - execSize(argv...) - execSize(env...) - execSize(settings...)
	for _, name := range slices.Sorted(maps.Keys(args)) {
		// Under a schema that allows any name, a stray "Limit" must not pass for "limit".
		stray := !t.declares(name) && slices.ContainsFunc(t.Params, func(p tools.Param) bool { return argVariable(p.Name) == argVariable(name) })
		entry := argVariable(name) + "=" + args.String(name)
		if !stray && execSize(entry) <= room && passable(name, entry, 0) == nil {
			supplied, room = append(supplied, entry), room-execSize(entry)
		}
	}
	supplied = append(supplied, "TOOLCHAT_ROLE="+call.Role, "TOOLCHAT_TOOL="+call.Tool.Name)
	return append(append(env, supplied...), settings...), supplied, nil
}

// writeContext saves the conversation in a file that only its owner can read.
func writeContext(call *tools.Call) (name string, err error) {
	file, err := os.CreateTemp("", "toolchat-context-*.json")
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = file.Write(tools.JSON(struct {
		Messages []*tools.Message `json:"messages"`
		Model    string           `json:"model"`
		Session  string           `json:"session"`
		Role     string           `json:"role"`
	}{append([]*tools.Message{}, call.Messages()...), call.Model, call.Session, call.Role}))
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}
