package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"toolchat/ui/show"
)

func (a *app) statsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stats",
		Short: "Count calls, failures and durations by tool, and tokens by model",
		Args:  takes(0, 0),
		RunE:  func(*cobra.Command, []string) error { return a.stats() },
	}
}

func (a *app) stats() error {
	stats, err := store().Stats()
	if err != nil {
		return failed(err)
	} else if a.json {
		return printJSON(a, stats)
	}
	n := strconv.Itoa
	byTool := [][]string{{"TOOL", "CALLS", "FAILED", "REFUSED", "MEDIAN", "LONGEST", "TOTAL"}}
	for _, t := range stats.Tools {
		byTool = append(byTool, []string{t.Tool, n(t.Calls), n(t.Failures), n(t.Refused), show.Millis(t.MedianMS), show.Millis(t.MaxMS), show.Millis(t.TotalMS)})
	}
	byModel := [][]string{{"MODEL", "REQUESTS", "TOKENS IN", "TOKENS OUT"}}
	for _, m := range stats.Models {
		byModel = append(byModel, []string{m.Model, n(m.Requests), n(m.Input), n(m.Output)})
	}
	for _, rows := range [][][]string{byTool, byModel} {
		if len(rows) > 1 {
			if err := a.printTable(append(rows, nil)); err != nil {
				return err
			}
		}
	}
	return a.print("%s.", show.Count(stats.Sessions, "session"))
}
