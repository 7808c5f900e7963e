package cli

import (
	"bufio"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/tools"
	"toolchat/tools/forms"
	"toolchat/ui/show"
)

func (a *app) entriesCommand() *cobra.Command {
	var csv bool
	var history int64
	cmd := &cobra.Command{
		Use:               "entries FORM",
		Short:             "Print a form's entries",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeForm,
		RunE: func(cmd *cobra.Command, words []string) error {
			if csv && (a.json || history != 0) {
				return errors.New("--csv goes with neither --json nor --history")
			}
			return a.withHost(cmd.Context(), host.Call, []string{}, func(h *host.Host) error {
				form, err := h.View().Form(words[0])
				switch out := bufio.NewWriter(a.out); {
				case err != nil:
					return err
				case history != 0:
					return failed(a.history(cmd.Context(), form, history))
				case csv:
					return failed(errors.Join(form.WriteCSV(cmd.Context(), out), out.Flush()))
				case a.json:
					return failed(errors.Join(form.WriteJSON(cmd.Context(), out), out.Flush()))
				}
				return failed(a.entries(cmd.Context(), form))
			})
		},
	}
	cmd.Flags().BoolVar(&csv, "csv", false, "write CSV for a spreadsheet")
	cmd.Flags().Int64Var(&history, "history", 0, "print the earlier values of the entry `ID`")
	return cmd
}

func cells(columns []string, entry tools.Args) []string {
	row := make([]string, len(columns))
	for i, column := range columns {
		if string(entry[column]) != "null" {
			row[i] = entry.String(column)
		}
	}
	return row
}

// entries prints a table. A long one is laid out a page at a time, in constant memory.
func (a *app) entries(ctx context.Context, form *forms.Form) error {
	const page = 1000
	columns, err := form.Columns(ctx)
	if err != nil {
		return err
	}
	rows, total := [][]string{append([]string{}, columns...)}, 0
	err = form.Entries(ctx, func(entry tools.Args) (err error) {
		if total++; len(rows) > page {
			err, rows = a.printTable(rows), rows[:1]
		}
		rows = append(rows, cells(columns, entry))
		return err
	})
	if err != nil || total == 0 {
		if err == nil {
			a.say("The form %s has no entries yet.", form.Name)
		}
		return err
	}
	return a.printTable(rows)
}

func (a *app) history(ctx context.Context, form *forms.Form, id int64) error {
	type version struct {
		Replaced time.Time  `json:"replaced"`
		Entry    tools.Args `json:"entry"`
	}
	columns, err := form.Columns(ctx)
	if err != nil {
		return err
	}
	versions, rows := []version{}, [][]string{append([]string{"replaced"}, columns...)}
	err = form.History(ctx, id, func(when time.Time, entry tools.Args) error {
		versions, rows = append(versions, version{when, entry}), append(rows, append([]string{show.When(when)}, cells(columns, entry)...))
		return nil
	})
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(a, versions)
	case len(versions) == 0:
		a.say("Entry %d has never been changed.", id)
		return nil
	}
	return a.printTable(rows)
}
