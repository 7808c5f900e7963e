package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// Command is the whole command tree, for writing manuals from.
func Command() *cobra.Command { return (&app{}).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   `toolchat ["PROMPT"]`,
		Short: "A terminal chat whose model can use your own tools",
		Long: `toolchat is a terminal chat whose model can use your own tools.

With no prompt it opens the chat. With a prompt, or piped input, it answers once and exits.
Exit codes: 0 finished, 1 failed, 2 usage or configuration, 3 a call needed approval,
4 unfinished, 130 interrupted.`,
		Example: `  toolchat demo
  toolchat add big_files 'du -ah {{folder:path}} | sort -rh | head' --read
  git diff | toolchat "write a commit message"`,
		Version:           a.Version,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, words []string) error { return a.talk(cmd.Context(), words) },
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.checkFlags(cmd) },
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help, or put -- before a prompt that begins with a dash", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVarP(&a.Model, "model", "m", "", "the model, as `[PROVIDER/]MODEL`")
	flags.StringVar(&a.ToolsFile, "tools", "", "read `FILE` in place of ./tools.toml and the starter")
	flags.StringSliceVarP(&a.Use, "use", "u", nil, "use only these `TOOLS`: names, @module or globs")
	flags.BoolVar(&a.NoTools, "no-tools", false, "use no tools")
	flags.StringArrayVar(&a.With, "with", nil, "fix a parameter for this run, as `TOOL.PARAM=VALUE`")
	flags.BoolVarP(&a.Yes, "yes", "y", false, "approve the calls that ask by default")
	flags.StringSliceVar(&a.Allow, "allow", nil, "approve every call of these `TOOLS`")
	flags.BoolVarP(&a.Continue, "continue", "c", false, "go on with this folder's last session")
	flags.StringVar(&a.Session, "session", "", "open or create the session `NAME`")
	flags.BoolVar(&a.NoSave, "no-save", false, "keep nothing of this run")
	flags.StringVarP(&a.Agent, "agent", "a", "", "talk to the declared agent `NAME`")
	flags.StringVarP(&a.System, "system", "s", "", "the system prompt, as `TEXT`")
	flags.StringArrayVarP(&a.files, "file", "f", nil, "attach the text or image at `PATH`")
	flags.BoolVarP(&a.interactive, "interactive", "i", false, "open the chat with the prompt as its first message")
	flags.BoolVar(&a.json, "json", false, "write JSON; for a turn, an event per line")
	flags.BoolVar(&a.stream, "stream", false, "write text as it comes, also into a pipe")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "write a line per call to stderr")
	flags.StringVar(&a.schemaFile, "schema", "", "make the answer JSON that meets the JSON Schema in `FILE`")
	flags.BoolVarP(&a.noStdin, "no-stdin", "n", false, "do not read piped input")
	flags.IntVar(&a.MaxSteps, "max-steps", 0, "at most `N` model requests in a turn (default 100)")
	flags.IntVar(&a.TokenBudget, "token-budget", 0, "no new request once `N` tokens are used")

	root.AddCommand(
		a.demoCommand(), a.callCommand(), a.listCommand(), a.schemaCommand(), a.checkCommand(), a.testCommand(),
		a.addCommand(), a.initCommand(), a.trustCommand(), a.sessionsCommand(), a.entriesCommand(),
		a.statsCommand(), a.modelsCommand(), a.mcpCommand(),
	)
	a.completeFlags(root)
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(cmd *cobra.Command, words []string) error {
		if _, rest, _ := root.Find(words); len(rest) > 0 {
			return takes(0, 0)(cmd, words)
		}
		return nil
	}
	return root
}

func (a *app) checkFlags(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"max-steps", "token-budget"} {
		if n, _ := flags.GetInt(name); flags.Changed(name) && n < 1 {
			return fmt.Errorf("--%s must be at least 1", name)
		}
	}
	// An unset shell variable must not widen what a job may use, or send it elsewhere.
	for _, name := range []string{"tools", "use", "session", "agent", "model", "schema"} {
		if flag := flags.Lookup(name); flag != nil && flag.Changed && strings.Trim(flag.Value.String(), "[] ") == "" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	for _, list := range [][]string{a.Use, a.Allow} {
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
	}
	if a.NoTools && len(a.Use) > 0 {
		return errors.New("--use and --no-tools contradict each other; give one")
	}
	return nil
}

// takes allows from least to most words, and says how to make the line a prompt.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, words []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(words) < least:
			return fmt.Errorf("usage: %s", usage)
		case len(words) > most:
			return fmt.Errorf("usage: %s\nTo send this as a prompt: toolchat -- %s %s", usage, cmd.Name(), strings.Join(words, " "))
		}
		return nil
	}
}
