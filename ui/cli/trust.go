package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/ui/pipe"
	"toolchat/ui/show"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Show what ./tools.toml would run, and trust it",
		Args:  takes(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.trust(cmd.Context(), revoke) },
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return cmd
}

func (a *app) trust(ctx context.Context, revoke bool) error {
	a.ToolsFile = ""
	snapshot, err := host.Inspect(a.Options)
	if snapshot == nil {
		return err
	}
	project := snapshot.Project
	switch {
	case revoke:
		if err := project.Revoke(); err != nil {
			return failed(err)
		}
		return a.print("%s is not trusted now.", project.Path)
	case err != nil:
		return err
	case project.Trust == config.NoProject && exists(project.Path):
		return a.print("%s needs no trust: it is your own file, or a copy of the starter.", project.Path)
	case project.Trust == config.NoProject:
		return errors.New("there is no ./tools.toml to trust; to write one: toolchat init --project")
	}
	fmt.Fprintf(a.out, "%s\n\n", show.Review(snapshot))
	if project.Trust == config.Trusted {
		return a.print("It is already trusted.")
	}
	if !a.Yes {
		if !isTerminal(a.in) {
			return errors.New("not trusted, since nobody could be asked; to confirm: toolchat trust --yes")
		}
		answer, _ := (&pipe.Asker{Terminal: a.in}).Line(ctx, a.err, "Trust it? [y/N] ")
		if answer = strings.ToLower(answer); answer != "y" && answer != "yes" {
			a.say("Not trusted.")
			return exitFailed
		}
	}
	if err := project.Grant(); err != nil {
		return failed(err)
	}
	return a.print("Trusted, until it or a file that it includes changes.")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
