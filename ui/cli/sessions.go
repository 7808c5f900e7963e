package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/event"
	"toolchat/agent/session"
	"toolchat/config"
	"toolchat/ui/show"
)

func store() session.Store { return session.Store{Dir: config.DataDir()} }

func (a *app) sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "sessions [QUERY]",
		Short:             "List or search saved sessions",
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(_ *cobra.Command, words []string) error { return a.sessions(strings.Join(words, " ")) },
	}
	cmd.AddCommand(&cobra.Command{
		Use:               "show ID",
		Short:             "Print a session as Markdown, or its events with --json",
		Args:              takes(1, 1),
		ValidArgsFunction: completeSession,
		RunE: func(_ *cobra.Command, words []string) error {
			_, events, err := store().Read(words[0])
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a, append([]event.Event{}, events...))
			}
			return a.print("%s", strings.TrimRight(session.Markdown(events), "\n"))
		},
	}, &cobra.Command{
		Use:               "rm ID…",
		Short:             "Delete sessions",
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: completeSession,
		RunE: func(_ *cobra.Command, ids []string) error {
			for _, id := range ids {
				if err := store().Remove(id); err != nil {
					return err
				}
			}
			return nil
		},
	})
	return cmd
}

func (a *app) sessions(query string) error {
	list, err := store().List(query)
	switch {
	case err != nil:
		return failed(err)
	case a.json:
		return printJSON(a, append([]session.Summary{}, list...))
	case len(list) == 0:
		a.say("No sessions were found.")
		return nil
	}
	rows := [][]string{{"ID", "UPDATED", "FOLDER", "TITLE", ""}}
	if query != "" {
		rows[0][4] = "MATCH"
	}
	for _, s := range list {
		rows = append(rows, []string{s.ID, show.When(s.Updated), show.Path(s.Folder), s.Title, s.Match})
	}
	return a.printTable(rows)
}
