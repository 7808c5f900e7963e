package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
)

func (a *app) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "models [PROVIDER]",
		Short:             "List the models that can be reached",
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			return a.withHost(cmd.Context(), host.Call, []string{}, func(h *host.Host) error {
				models, err := h.View().Catalog.Models(cmd.Context(), strings.Join(words, ""))
				if err != nil && len(models) == 0 {
					return modelError(h, err)
				} else if err != nil {
					a.say("toolchat: %s", modelError(h, err))
				}
				if a.json {
					return printJSON(a, append([]string{}, models...))
				}
				return a.print("%s", strings.Join(models, "\n"))
			})
		},
	}
}
