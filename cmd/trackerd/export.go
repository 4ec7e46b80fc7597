package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/store"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export events|articles|rejects",
		Short: "Print what a database holds, as JSON Lines",
		Long: `Export prints the events as they were sent, the articles with all that a replay
needs to give those events again, or the records that were not articles, each
with the reason. It works while a daemon runs on the database.`,
		Example: `  trackerd export events --db trackerd.db
  trackerd export articles --db trackerd.db | gzip > articles.jsonl.gz`,
		ValidArgs: []string{string(store.Events), string(store.Articles), string(store.Rejects)},
	}
	flags := addConfigFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("say what to export: events, articles or rejects")
		}
		what, err := config.Choose(args[0], store.Exports()...)
		if err != nil {
			return err
		}
		cfg, err := flags.load(cmd.Flags())
		if err != nil {
			return err
		}
		db, err := store.Open(cfg.DB, store.Read)
		if err != nil {
			return err
		}
		return errors.Join(db.Export(cmd.OutOrStdout(), what), db.Close())
	}
	return cmd
}
