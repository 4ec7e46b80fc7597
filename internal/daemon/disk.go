package daemon

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
)

// takeCommands does other commands' tasks. They find the daemon by a small
// file, so on a full disk it waits for room.
func (d *daemon) takeCommands(ctx context.Context, path string) error {
	err := remote.Serve(ctx, d.db, path, d.Tasks...)
	if store.IsFull(err) {
		d.Log.Warn("the disk is full, so commands cannot reach the daemon until there is room", zap.Error(err))
	}
	for store.IsFull(err) {
		if !times.Sleep(ctx, 2*time.Second) {
			return nil
		}
		err = remote.Serve(ctx, d.db, path, d.Tasks...)
	}
	return err
}

// keepReserve lets the database's reserve follow its size, until ctx ends.
func (d *daemon) keepReserve(ctx context.Context) {
	for running := true; running; running = times.Sleep(ctx, time.Hour) {
		if err := d.db.Reserve(); err != nil {
			d.Log.Warn("no room could be set aside for a retention on a full disk", zap.Error(err))
		}
	}
}
