package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/tools"
)

func (a *app) callCommand() *cobra.Command {
	var object string
	cmd := &cobra.Command{
		Use:               "call TOOL [name=value …]",
		Short:             "Run one tool with no model, and print what the model would see",
		Example:           "  toolchat call disk_usage path=.\n  toolchat call count_lines --args '{\"files\": [\"README.md\"]}'",
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: a.completeCall,
		RunE: func(cmd *cobra.Command, words []string) error {
			return a.call(cmd.Context(), words[0], words[1:], object)
		},
	}
	cmd.Flags().StringVar(&object, "args", "", "the arguments as a `JSON` object; - reads it from stdin")
	return cmd
}

func (a *app) call(ctx context.Context, name string, words []string, object string) error {
	if object == "-" {
		content, err := io.ReadAll(io.LimitReader(a.in, tools.MaxArgs+1))
		if err != nil {
			return failed(err)
		}
		object = config.Text(content)
	}
	printer := a.printer()
	printer.Direct = true
	return a.withHost(ctx, host.Call, []string{name}, func(h *host.Host) error {
		view := h.View()
		tool, err := view.Find(name)
		if _, unknown := errors.AsType[*tools.UnknownError](err); unknown {
			return fmt.Errorf("%w\nTo see the tools in use: toolchat list", err)
		} else if err != nil {
			return err
		}
		args, err := tools.ParseArgs(object)
		if err != nil {
			return failed(err)
		}
		typed, err := host.Args(tool, words)
		if err != nil {
			return failed(err)
		}
		maps.Copy(args, typed)
		if !slices.Contains(view.InUse, tool) && slices.Contains(view.Box.Granted, tool) {
			a.say("toolchat: %s is switched off; add --use %[1]s", tool.Alias)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		outcome, err := printer.Print(ctx, h.Run(ctx, tool.Alias, args, true), cancel)
		return cmp.Or(failed(err), exitOf(outcome))
	})
}
