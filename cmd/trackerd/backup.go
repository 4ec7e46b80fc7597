package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/store"
)

var backupTask = remote.Task[struct{}]{
	Name: "backup",
	Do:   func(_ context.Context, db *store.Store, _ struct{}, out io.Writer) error { return db.Backup(out) },
}

func newBackupCommand() *cobra.Command {
	return onDatabase(&cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a database, even while a daemon runs on it",
		Long: `Backup copies the database as of one commit to a new file, or for "-" to
standard output. A file appears only once it has passed check. The copy is
itself a database: to restore it, stop the daemon and put it in the file's place.
A running daemon's copy for "-" passes through TMPDIR, if that has room.`,
		Example: `  trackerd backup --db trackerd.db monday.db
  trackerd backup --config trackerd.yaml - | gzip > monday.db.gz`,
	}, runBackup)
}

func runBackup(cmd *cobra.Command, path string, args []string) error {
	if len(args) != 1 || args[0] == "-" && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("name one new file for the copy; --db names the database")
	}
	backup := func(w io.Writer) error { return backupTask.Run(cmd.Context(), path, struct{}{}, w) }
	switch target := args[0]; {
	case target != "-":
		return leavingNoPartial(cmd.Context(), target, func() error { return store.Save(target, backup) })
	case store.IsLocked(path):
		return spool(cmd.OutOrStdout(), backup)
	default:
		return backup(cmd.OutOrStdout())
	}
}
