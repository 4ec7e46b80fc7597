package notify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	day             = 24 * time.Hour
	longestBriefing = 7 * day // of news, however long ago the last one was

	// maxWindowWait is how long a briefing waits for the latest window, which
	// after downtime closes only once the feeds have been polled.
	maxWindowWait = 2 * time.Minute
)

// A briefingSender sends one hook its briefing each day.
type briefingSender struct {
	sender
	done store.BriefingState // ahead of the store if that could not write, so that a full disk repeats nothing
}

// run looks at the clock each minute, since a timer would miss a jump or a suspend.
func (b *briefingSender) run(ctx context.Context) {
	for ctx.Err() == nil {
		err := b.sendIfDue(ctx)
		if err != nil && ctx.Err() == nil {
			b.log.Warn("the briefing failed", zap.String("sink", b.hook.Name), zap.Error(err))
		}
		times.Sleep(ctx, max(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute)), pauseFor(err)))
	}
}

// sendIfDue sends one briefing, however many days were missed. A failure that
// may pass leaves it due. After a refusal, the next day's covers both.
func (b *briefingSender) sendIfDue(ctx context.Context) error {
	now := time.Now()
	if b.done.Due.IsZero() || b.done.Due.Sub(now) > day { // or the clock was wrong
		b.done = store.BriefingState{Due: now}
		return b.db.SetBriefingState(b.hook.Name, b.done)
	}
	due := b.hook.Briefing.last(now)
	date := due.Format(time.DateOnly)
	if !due.After(b.done.Due) || date == b.done.Date {
		return nil
	}
	if err := b.awaitWindow(ctx, now); err != nil {
		return err
	}
	briefing, err := b.read()
	if err != nil {
		return err
	}
	err = b.postUnlessStopped(ctx, b.hook.composeBriefing(briefing))
	reply, rejected := errors.AsType[*rejection](err)
	switch {
	case err == nil:
		b.done = store.BriefingState{Due: due, Date: date, End: briefing.End}
	case ctx.Err() != nil:
		return nil
	case rejected && reply.final():
		b.done.Due = due
		b.done.Date = date
		b.done.Error = "the briefing was refused: " + err.Error()
	default:
		b.done.Error = "the briefing will be tried again: " + err.Error()
	}
	return errors.Join(err, b.db.SetBriefingState(b.hook.Name, b.done))
}

// awaitWindow returns once the last window that was due by now has closed, or after maxWindowWait.
func (b *briefingSender) awaitWindow(ctx context.Context, now time.Time) error {
	timeout := time.After(maxWindowWait)
	for {
		changed := b.db.Changed()
		var extent newsroom.Extent
		err := b.db.View(func(tx *store.Tx) error {
			extent = newsroom.ReadExtent(tx, newsroom.Query{})
			return nil
		})
		if err != nil || extent.Last.Add(extent.Hop()).After(now) {
			return err
		}
		select {
		case <-changed:
		case <-timeout:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// read returns what has happened since the last briefing's end, among the stories that the hook takes.
func (b *briefingSender) read() (briefing newsroom.Briefing, err error) {
	err = b.db.View(func(tx *store.Tx) error {
		q := newsroom.Query{Period: day, Reader: b.hook.Filter.Languages}
		if !b.done.End.IsZero() {
			q.Since = times.Later(b.done.End, newsroom.ReadExtent(tx, q).Last.Add(-longestBriefing))
		}
		briefing, err = newsroom.ReadBriefing(tx, q)
		for _, section := range []*newsroom.Section{&briefing.Broke, &briefing.Developed, &briefing.Ended} {
			for i, item := range section.Items {
				section.Items[i].Stories = slices.DeleteFunc(item.Stories, func(n newsroom.News) bool { return !b.hook.Filter.takes(tx, n, briefing.End) })
			}
			section.Items = slices.DeleteFunc(section.Items, func(item newsroom.Item) bool { return len(item.Stories) == 0 })
		}
		return err
	})
	return briefing, err
}

// takes reports whether a story of a briefing passes the fields that are about stories.
func (f Filter) takes(tx *store.Tx, n newsroom.News, at time.Time) bool {
	topic, ok := tx.Topic(n.ID)
	if !ok || n.Publishers < f.Publishers || !passes(f.Desks, topic.Desk.Name) || !passes(f.Languages, n.Lang) {
		return false
	}
	version, _ := topic.Desk.Version(topic.Number, cmp.Or(n.Left, at))
	return passes(f.Tags, version.Tags...) && (len(f.Follow) == 0 || newsroom.Wanted(tx, lineage.Event{Subject: n.ID, Time: at}, f.Follow))
}
