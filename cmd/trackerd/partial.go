package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/trackerd/trackerd/store"
)

// leavingNoPartial calls write, which saves or compacts a database at path. At
// an interrupt it removes the unfinished file and returns, for the process to exit.
func leavingNoPartial(ctx context.Context, path string, write func() error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- write() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		store.RemovePartial(path)
		return fmt.Errorf("%s was not written: %w", path, context.Cause(ctx))
	}
}
