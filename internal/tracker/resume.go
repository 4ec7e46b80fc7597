package tracker

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// skipStored passes over what an earlier run has committed. That must be the
// beginning of this very replay, which may since have grown at its end.
func skipStored(tx *store.Tx, desks []*plannedDesk, o ReplayOptions) error {
	for _, stored := range tx.Desks() {
		err := errors.New("the input has no articles for it")
		if i := slices.IndexFunc(desks, func(d *plannedDesk) bool { return d.name == stored.Name }); i >= 0 {
			err = desks[i].skip(stored, o.Settings(stored.Name).Watchlist)
		}
		if err != nil {
			return fmt.Errorf("the database holds another run of desk %q: %w; replay into a new file with --db", stored.Name, err)
		}
	}
	return nil
}

func (d *plannedDesk) skip(stored *store.Desk, watchlist []lineage.Watch) error {
	if !slices.EqualFunc(watchlist, stored.Settings.Watchlist, func(a, b lineage.Watch) bool { return fmt.Sprint(a) == fmt.Sprint(b) }) {
		return errors.New("its watchlist was different")
	}
	for _, a := range stored.Articles(0) {
		if len(d.input) == 0 || !same(a, d.input[0]) {
			return fmt.Errorf("the input differs from it at article %q", a.ID)
		}
		d.input = d.input[1:]
	}
	d.waiting = slices.Collect(stored.Waiting(d.end))
	if d.end.IsZero() {
		return nil
	}
	if len(d.input) > 0 && !d.input[0].FirstWindow.After(d.end) {
		return fmt.Errorf("article %q belongs in a window that it has closed", d.input[0].ID)
	}
	if !slices.ContainsFunc(d.stages, func(s stage) bool { return !s.To.Before(d.end) }) {
		return fmt.Errorf("it goes further, to %s", d.end.Format(time.RFC3339))
	}
	d.stored = stored.CountWindows()
	return nil
}

func same(a, b *stream.Article) bool {
	return a.ID == b.ID && a.Title == b.Title && a.Body == b.Body && a.URL == b.URL && a.Source == b.Source && a.Lang == b.Lang &&
		a.Published.Equal(b.Published) && a.Seen.Equal(b.Seen) && a.FirstWindow.Equal(b.FirstWindow) && a.Backlog == b.Backlog
}
