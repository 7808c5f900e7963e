package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/command"
	"toolchat/ui/show"
)

// added is the table that add writes.
type added struct {
	Description string `toml:"description,omitempty"`
	Command     string `toml:"command"`
	Effect      string `toml:"effect,omitempty"`
}

func (a *app) addCommand() *cobra.Command {
	var table added
	var read, project bool
	cmd := &cobra.Command{
		Use:   "add NAME 'COMMAND'",
		Short: "Add a command line as a tool",
		Long: `Add a command line as a tool.

Each {{name}} in the command is a parameter that the model fills in, and that stays one argument.
It is text, unless it says {{name:integer}}, {{name:number}} or {{name:path}}. A path must lie inside the folder that toolchat runs in.`,
		Example:           "  toolchat add last_change 'git log -1 -- {{file:path}}' -d 'Who last changed a file' --read",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, words []string) error {
			if len(words) != 2 {
				return errors.New("usage: toolchat add NAME 'COMMAND', with the whole command in one pair of quotes\nTo send this as a prompt: toolchat -- add " + strings.Join(words, " "))
			}
			if table.Command = words[1]; read {
				table.Effect = string(tools.Read)
			}
			return a.add(words[0], table, a.target(project))
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put the whole command in one pair of quotes, or see toolchat add --help", err)
	})
	cmd.Flags().StringVarP(&table.Description, "description", "d", "", "what the model is told, as `TEXT`")
	cmd.Flags().BoolVar(&read, "read", false, "it changes nothing, so it runs unasked")
	cmd.Flags().BoolVar(&project, "project", false, "write to ./tools.toml, not to your own file")
	return cmd
}

// target is the file that add and init write.
func (a *app) target(project bool) string {
	switch {
	case project:
		a.ToolsFile = ""
		return config.FileName
	case a.ToolsFile != "":
		return a.ToolsFile
	}
	return config.UserFile()
}

func (a *app) add(name string, table added, path string) error {
	if !tools.ValidName(name) {
		return fmt.Errorf("%q cannot name a tool; use letters, digits, _ and -, at most 64", name)
	}
	tool, err := command.New(tools.Spec{Name: name}, command.Config{Line: table.Command})
	if err != nil {
		return fmt.Errorf("%s was not added: %w", name, err)
	}
	before, _ := host.Inspect(a.Options) // mistakes in other files do not stop this
	if err := appendTool(path, name, table); err != nil {
		return fmt.Errorf("%s was not added: %w", name, err)
	}
	after, _ := host.Inspect(a.Options)
	if before == nil || after == nil {
		return nil
	}
	if file, _ := filepath.Abs(path); path == config.FileName || file == after.Project.Path && a.ToolsFile != "" {
		if before.Project.Trust == config.Trusted {
			if err := after.Project.Grant(); err != nil {
				return failed(err)
			}
		} else if a.ToolsFile == "" {
			defer a.say("./%s does not apply until you run: toolchat trust", config.FileName)
		}
	}
	for _, param := range command.PathLike(table.Command) {
		a.say("{{%s}} looks like a path. Write {{%[1]s:path}} to keep it inside the workspace.", param)
	}
	known := before.Doubts()
	if fresh := slices.DeleteFunc(after.Doubts(), func(p config.Problem) bool { return slices.Contains(known, p) }); len(fresh) > 0 {
		a.say("%s", warned(fresh))
	}
	if box, err := after.Toolbox(nil, nil); err == nil && box.All.Find(name) != nil && box.Granted.Find(name) == nil {
		defer a.say("It is not in use until a [[start]] rule of that file names it.")
	}
	try, asks := "toolchat call "+name, "It asks before each run; --read, or effect = \"read\", lets it run unasked."
	for _, p := range tools.ParamsOf(tool.Spec().Schema) {
		try += " " + p.Name + "=…"
	}
	if table.Effect != "" {
		asks = "It runs unasked."
	}
	return a.print("Added %s to %s. %s\nTry it: %s", name, show.Path(path), asks, try)
}

// appendTool leaves what is in the file as it is, and writes nothing unless the whole is still TOML.
func appendTool(path, name string, table added) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !utf8.Valid(old) {
		return fmt.Errorf("%s is not in UTF-8; save it as that, or add the tool by hand", path)
	}
	var parsed struct{ Tools map[string]toml.Primitive }
	if meta, err := toml.Decode(string(old), &parsed); err != nil {
		return fmt.Errorf("%s is not TOML (%w); see: toolchat check", path, err)
	} else if meta.IsDefined("tools", name) {
		return fmt.Errorf("%s already has a tool of that name; choose another, or edit the file", path)
	}
	keys, err := toml.Marshal(table)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("[tools.%s]\n%s", name, keys)
	if kept := config.Text(old); kept != "" && !strings.HasSuffix(kept, "\n\n") {
		if text = "\n" + text; !strings.HasSuffix(kept, "\n") {
			text = "\n" + text
		}
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if _, err := toml.Decode(string(old)+text, &parsed); err != nil {
		return fmt.Errorf("%s cannot take it at its end (%w); add it by hand", path, err)
	}
	return writeFile(path, os.O_APPEND, text)
}

func writeFile(path string, mode int, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
