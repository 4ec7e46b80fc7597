package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/store"
)

func newCompactCommand() *cobra.Command {
	return onDatabase(&cobra.Command{
		Use:   "compact",
		Short: "Give a database's free space back to the disk",
		Long: `A database reuses the space that retention frees, but its file never shrinks.
Compact rewrites it without that space. Stop the daemon first. It needs room
for the new file, and leaves the old one as it was if it cannot finish.`,
		Example: "  trackerd compact --db trackerd.db",
		Args:    noFile,
	}, runCompact)
}

func runCompact(cmd *cobra.Command, path string, _ []string) error {
	before := megabytes(path)
	if err := leavingNoPartial(cmd.Context(), path, func() error { return store.Compact(path) }); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: %.1f MB, was %.1f MB\n", path, megabytes(path), before)
	return err
}

// megabytes returns a file's size, or 0 if there is no such file.
func megabytes(path string) float64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return float64(info.Size()) / 1e6
}
