package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/store"
)

// An exportFormat is how an export is written.
type exportFormat string

const (
	jsonLines exportFormat = "jsonl"
	flatTable exportFormat = "csv"
)

type exportArgs struct {
	What   store.Export
	Format exportFormat
}

var exportTask = remote.Task[exportArgs]{
	Name: "export",
	Do: func(_ context.Context, db *store.Store, a exportArgs, out io.Writer) error {
		if a.Format == flatTable {
			return db.ExportTable(out, a.What)
		}
		return db.Export(out, a.What)
	},
}

func newExportCommand() *cobra.Command {
	format := jsonLines
	cmd := &cobra.Command{
		Use:   "export events|articles|rejects",
		Short: "Print what a database holds, as JSON Lines or flat tables",
		Long: `Export prints the events as they were sent, the articles with all that a replay
needs to give those events again, or the records that were not articles, each
with the reason. It works while a daemon runs on the database.

With --format csv it prints a flat table for a backtest: the topics' events, or
the articles with their stories and tags. A row holds only what was known at its
time, so an article has a new one whenever its story changes.`,
		Example: `  trackerd export events --db trackerd.db
  trackerd export articles --db trackerd.db | gzip > articles.jsonl.gz
  trackerd export articles --db trackerd.db --format csv > articles.csv`,
		ValidArgs: []string{string(store.Events), string(store.Articles), string(store.Rejects)},
	}
	cmd.Flags().Var(oneOf(&format, jsonLines, flatTable), "format", "JSON Lines, or a flat table")
	return onDatabase(cmd, func(cmd *cobra.Command, path string, args []string) error {
		if len(args) != 1 {
			return errors.New("say what to export: events, articles or rejects")
		}
		what, err := config.Choose(args[0], store.Exports()...)
		if err != nil {
			return err
		}
		return exportTask.Run(cmd.Context(), path, exportArgs{what, format}, cmd.OutOrStdout())
	})
}
