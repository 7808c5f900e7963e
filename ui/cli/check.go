package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/ui/show"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Report every mistake in the tools files; runs nothing",
		Args:  takes(0, 0),
		RunE:  func(*cobra.Command, []string) error { return a.check() },
	}
}

func (a *app) check() error {
	snapshot, err := host.Inspect(a.Options)
	if snapshot == nil {
		return err
	}
	warnings := warned(slices.Concat(snapshot.Warnings, snapshot.Doubts()))
	problems, _ := errors.AsType[config.Problems](err)
	if all := slices.Concat(problems, warnings).Err(); all != nil {
		a.say("%s", all)
	}
	if err != nil {
		a.say("%s.", show.Count(len(problems), "mistake"))
		return exitUsage
	}
	box, err := snapshot.Toolbox(nil, nil)
	if err != nil {
		return err
	}
	if trust := snapshot.Project.Trust; trust == config.Untrusted || trust == config.Changed {
		defer a.say("./%s does not apply until you run: toolchat trust", config.FileName)
	}
	return a.print("OK: %s, no mistakes.", show.Count(len(box.All), "tool"))
}

func warned(doubts config.Problems) config.Problems {
	for i := range doubts {
		doubts[i].Cause = "warning: " + doubts[i].Cause
	}
	return doubts
}
