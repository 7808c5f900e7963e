package cli

import (
	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/tools/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools over MCP on stdio; calls that would ask are refused",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withHost(cmd.Context(), host.MCP, nil, func(h *host.Host) error {
				return failed(mcp.Serve(cmd.Context(), a.in, a.out, a.Version, h.View().InUse, h.Caller()))
			})
		},
	}
}
