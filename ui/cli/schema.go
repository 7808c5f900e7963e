package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/agent/provider"
	"toolchat/tools"
	"toolchat/tools/mcp"
)

var shapes = []string{"openai", "responses", "anthropic", "mcp"}

func (a *app) schemaCommand() *cobra.Command {
	var shape string
	cmd := &cobra.Command{
		Use:               "schema [TOOL]",
		Short:             "Print what a model is told about the tools",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeTool,
		RunE: func(cmd *cobra.Command, words []string) error {
			if !slices.Contains(shapes, shape) {
				return fmt.Errorf("--for takes %s, not %q", strings.Join(shapes, ", "), shape)
			}
			return a.withHost(cmd.Context(), host.Call, slices.Concat(words), func(h *host.Host) error { return a.schema(h.View(), words, shape) })
		},
	}
	cmd.Flags().StringVar(&shape, "for", "openai", "the `API` whose shape to use: "+strings.Join(shapes, ", "))
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(shapes, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) schema(view host.View, names []string, shape string) error {
	set := view.InUse
	if len(names) == 1 {
		tool, err := view.Find(names[0])
		if err != nil {
			return err
		} else if view.Box.Granted.Find(tool.Alias) == nil {
			return fmt.Errorf("%s is not granted; a [[start]] rule of its file must name it", tool.Alias)
		}
		set = tools.Set{tool}
	}
	declarations := make([]json.RawMessage, len(set))
	for i, tool := range set {
		var err error
		if shape == "mcp" {
			declarations[i] = mcp.Declare(tool)
		} else if declarations[i], err = provider.Declare(shape, tool.Declaration()); err != nil {
			return err
		}
	}
	if len(names) == 1 {
		return printJSON(a, declarations[0])
	}
	return printJSON(a, declarations)
}
