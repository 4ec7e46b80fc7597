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

var exportTask = remote.Task[store.Export]{
	Name: "export",
	Do: func(_ context.Context, db *store.Store, what store.Export, out io.Writer) error {
		return db.Export(out, what)
	},
}

func newExportCommand() *cobra.Command {
	return onDatabase(&cobra.Command{
		Use:   "export events|articles|rejects",
		Short: "Print what a database holds, as JSON Lines",
		Long: `Export prints the events as they were sent, the articles with all that a replay
needs to give those events again, or the records that were not articles, each
with the reason. It works while a daemon runs on the database.`,
		Example: `  trackerd export events --db trackerd.db
  trackerd export articles --db trackerd.db | gzip > articles.jsonl.gz`,
		ValidArgs: []string{string(store.Events), string(store.Articles), string(store.Rejects)},
	}, runExport)
}

func runExport(cmd *cobra.Command, path string, args []string) error {
	if len(args) != 1 {
		return errors.New("say what to export: events, articles or rejects")
	}
	what, err := config.Choose(args[0], store.Exports()...)
	if err != nil {
		return err
	}
	return exportTask.Run(cmd.Context(), path, what, cmd.OutOrStdout())
}
