package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/store"
)

var checkQuery = remote.Query[struct{}, []store.DeskCounts]{
	Name: "check",
	Do:   func(_ context.Context, db *store.Store, _ struct{}) ([]store.DeskCounts, error) { return db.Check() },
}

func newCheckCommand() *cobra.Command {
	return onDatabase(&cobra.Command{
		Use:   "check",
		Short: "Read a whole database, and verify its invariants",
		Long: `Check reads every record and page, and verifies that the indexes, windows,
topics and events agree. It changes nothing, and works while a daemon runs.
The exit status is 1 if the database is damaged.`,
		Example: "  trackerd check --db monday.db",
		Args:    noFile,
	}, runCheck)
}

func runCheck(cmd *cobra.Command, path string, _ []string) error {
	tallies, err := checkQuery.Run(cmd.Context(), path, struct{}{})
	if err != nil {
		return err
	}
	count := func(title string) terminal.Column { return terminal.Column{Title: title, Right: true} }
	table := terminal.NewTable(terminal.Column{Title: "DESK", Shrink: true},
		count("ARTICLES"), count("REJECTS"), count("WINDOWS"), count("TOPICS"), count("EVENTS"), terminal.Column{Title: "LAST WINDOW"})
	for _, t := range tallies {
		last := "none"
		if !t.End.IsZero() {
			last = t.End.Format(time.RFC3339)
		}
		table.Row(t.Desk, strconv.Itoa(t.Articles), strconv.Itoa(t.Rejects), strconv.Itoa(t.Windows), strconv.Itoa(t.Topics), strconv.Itoa(t.Events), last)
	}
	if err := table.Write(cmd.OutOrStdout()); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "ok")
	return err
}
