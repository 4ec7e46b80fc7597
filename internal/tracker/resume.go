package tracker

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// skipStored passes over what an earlier run has committed. That must be the
// beginning of this very replay, which may since have grown at its end.
func skipStored(tx *store.Tx, desks []*plannedDesk) error {
	for _, stored := range tx.Desks() {
		err := errors.New("the input has no articles for it")
		if i := slices.IndexFunc(desks, func(d *plannedDesk) bool { return d.name == stored.Name }); i >= 0 {
			err = desks[i].skip(stored)
		}
		if err != nil {
			return fmt.Errorf("the database holds another run of desk %q: %w; replay into a new file with --db", stored.Name, err)
		}
	}
	return nil
}

func (d *plannedDesk) skip(stored *store.Desk) error {
	if was := stored.State.Watchlist; was != "" && was != lineage.Digest(d.input.settings.Watchlist) {
		return errors.New("its watchlist was different")
	}
	if now, was := d.input.settings.ArticleEvents, stored.Settings.ArticleEvents; now != was && (now.On() || was.On()) {
		return errors.New("its --article-events were different")
	}
	next, stop := iter.Pull2(d.input.articles.All())
	defer stop()
	for number, a := range stored.Articles(0) {
		given, err, ok := next()
		if err != nil {
			return err
		}
		if !ok || !same(a, given) {
			return fmt.Errorf("the input differs from it at article %q", a.ID)
		}
		if a.FirstWindow.After(d.end) {
			// It is taken from the input again, since there may be too many to hold.
			d.accepted = min(d.accepted, number-1)
		}
	}
	if d.end.IsZero() {
		return nil
	}
	given, err, ok := next()
	if err != nil {
		return err
	}
	if ok && !given.FirstWindow.After(d.end) {
		return fmt.Errorf("article %q belongs in a window that it has closed", given.ID)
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
