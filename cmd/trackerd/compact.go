package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/store"
)

func newCompactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compact",
		Short: "Give a database's free space back to the disk",
		Long: `A database reuses the space that retention frees, but its file never shrinks.
Compact rewrites it without that space. Stop the daemon first. It needs room
for the new file, and leaves the old one as it was if it cannot finish.`,
		Example: "  trackerd compact --db trackerd.db",
		Args:    cobra.NoArgs,
	}
	flags := addConfigFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.load(cmd.Flags())
		if err != nil {
			return err
		}
		before, err := os.Stat(cfg.DB)
		if err != nil {
			return err
		}
		if err := store.Compact(cfg.DB); err != nil {
			return err
		}
		after, err := os.Stat(cfg.DB)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %.1f MB, was %.1f MB\n", cfg.DB, float64(after.Size())/1e6, float64(before.Size())/1e6)
		return err
	}
	return cmd
}
