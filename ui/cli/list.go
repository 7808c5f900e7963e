package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/tools"
	"toolchat/ui/show"
)

type listed struct {
	Name        string       `json:"name"`
	Module      string       `json:"module"`
	Kind        string       `json:"kind"`
	Effect      tools.Effect `json:"effect"`
	Description string       `json:"description"`
	Source      string       `json:"source"`
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the tools in use",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withHost(cmd.Context(), host.Call, nil, func(h *host.Host) error { return a.list(h.View()) })
		},
	}
}

func (a *app) list(view host.View) error {
	list, rows := []listed{}, [][]string{{"NAME", "MODULE", "KIND", "EFFECT", "DESCRIPTION", "SOURCE"}}
	for _, t := range view.InUse {
		list = append(list, listed{t.Name, t.Module, t.Kind, t.Effect, t.Description, t.Source.String()})
		rows = append(rows, []string{t.Name, t.Module, t.Kind, string(t.Effect), show.Line(t.Description, 80), show.Path(t.Source.String())})
	}
	if a.json {
		return printJSON(a, list)
	}
	if len(list) == 0 {
		a.say("No tools are in use. To add one: toolchat add NAME 'COMMAND'")
		return nil
	}
	err := a.printTable(rows)
	if off := view.Box.Granted.Filter(func(t *tools.Entry) bool { return !slices.Contains(view.Box.On, t) && !slices.Contains(view.InUse, t) }); len(off) > 0 && isTerminal(a.out) {
		a.say("\nOff until --use: %v", off.Aliases())
	}
	return err
}
