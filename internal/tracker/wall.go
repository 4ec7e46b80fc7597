package tracker

import (
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

const (
	// maxSleep is the longest sleep. Timers follow the monotonic clock, and miss
	// a jump of the wall clock or a suspend.
	maxSleep = time.Minute

	// A leap of more than longLeap may be a wrong clock, and a window closed by
	// mistake would stall the desk until that time really came. So a leap waits
	// for a recent article to confirm it, or for maxLeapWait.
	longLeap    = 24 * time.Hour
	maxLeapWait = 15 * time.Minute
)

// A wallClock decides when a desk with feeds closes its windows.
type wallClock struct {
	window.Settings
	feeds   int
	now     func() time.Time // the wall clock alone; time.Since measures waits
	pause   *pause           // nil while windows close on time
	problem error
}

// A pause follows downtime. It lets the feeds be polled before a window
// closes, since every topic would otherwise seem to have faded.
type pause struct {
	began     time.Time
	polled    map[string]bool
	confirmed bool // an article's own date agrees with the clock
}

func newWallClock(s window.Settings, feeds int) *wallClock {
	return &wallClock{Settings: s, feeds: feeds, now: func() time.Time { return time.Now().UTC() }, pause: newPause()}
}

func newPause() *pause { return &pause{began: time.Now(), polled: map[string]bool{}} }

// maxFeedWait is how long a pause waits for slow feeds.
func (w *wallClock) maxFeedWait() time.Duration { return min(w.Hop, 15*time.Second) }

// observe notes what a batch says about a pause.
func (w *wallClock) observe(b stream.Batch) {
	if w.pause == nil {
		return
	}
	for _, feed := range b.Feeds {
		w.pause.polled[feed.Key] = true
	}
	if slices.ContainsFunc(b.Articles, func(a stream.Article) bool { return w.now().Sub(a.Published).Abs() < longLeap }) {
		w.pause.confirmed = true
	}
}

// hasUnconfirmedLeap reports whether the clock has made a leap, since the last closed end,
// that nothing confirms yet.
func (w *wallClock) hasUnconfirmedLeap(last time.Time) bool {
	return w.pause != nil && !w.pause.confirmed && time.Since(w.pause.began) < maxLeapWait &&
		!last.IsZero() && w.now().Sub(last) > w.Hop+longLeap
}

// setArrival sets an article's arrival, given the last closed end. Whatever the
// article says of its own arrival was on some other clock.
func (w *wallClock) setArrival(a *stream.Article, last time.Time) {
	if w.hasUnconfirmedLeap(last) {
		a.Arrive(last)
	} else {
		a.Arrive(w.now())
	}
	// It joins the next window to close, which in a pause is already due.
	a.FirstWindow = w.LastEnd(a.Seen)
}

// due returns the latest window, if it is time to close it.
func (w *wallClock) due(last time.Time) (end time.Time, ok bool) {
	now := w.now()
	end = w.LastEnd(now)
	w.problem = nil
	if w.pause == nil && !last.IsZero() && end.Sub(last) > w.Hop+maxSleep {
		w.pause = newPause()
	}
	switch {
	case last.Sub(now) > maxSleep:
		w.problem = fmt.Errorf("the clock is behind the last closed window, %s; articles are stored, and windows go on when it gets there; "+
			"set the clock, or restore an earlier backup if it was wrong before", last.Format(time.RFC3339))
	case w.hasUnconfirmedLeap(last):
		if time.Since(w.pause.began) >= w.maxFeedWait() {
			w.problem = fmt.Errorf("the clock has leapt ahead since %s, and no article is that recent; check the clock: windows go on within %v",
				last.Format(time.RFC3339), maxLeapWait)
		}
		return end, false
	case w.pause != nil && len(w.pause.polled) < w.feeds && time.Since(w.pause.began) < w.maxFeedWait():
		return end, false
	}
	w.pause = nil
	return end, end.After(last)
}

// sleep returns how long it is until due may have another answer.
func (w *wallClock) sleep() time.Duration {
	now := w.now()
	sleep := min(w.EndAfter(now).Sub(now), maxSleep)
	if w.pause != nil {
		if left := w.maxFeedWait() - time.Since(w.pause.began); left > 0 {
			sleep = min(sleep, left)
		}
	}
	return sleep
}

// trouble returns what is wrong with the clock. A desk without one has none.
func (w *wallClock) trouble() error {
	if w == nil {
		return nil
	}
	return w.problem
}
