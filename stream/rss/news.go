package rss

import (
	"cmp"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

const (
	// lapse is how long a feed may go unread, past its interval, and still count
	// as watched. It is longer than longestTrust and longestCache together.
	lapse = time.Hour

	// recent is how old an item may be, by its date, and still be news after a lapse.
	recent = 3 * time.Hour

	// wrongZone is the most that a mistaken time zone can put a date back.
	wrongZone = 14 * time.Hour

	// dailyItems is how many items a feed may add at once. That allowance
	// comes back evenly over a day.
	dailyItems = 10_000
)

// take returns the articles that are new in a reading of the feed.
func (w *watch) take(feed *Feed, now time.Time) []stream.Article {
	if len(feed.Articles) == 0 { // as it may be while it is rebuilt, so this tells nothing
		return nil
	}
	s := &w.state
	s.Publisher = feed.Publisher()
	news := w.ration(note(s, feed), now)
	watched := now.Sub(s.LastRead) <= w.settings.Interval+lapse
	for i := range news {
		a := &news[i]
		a.Backlog = !watched && !w.datedAsNews(a, now)
		arrived := now
		if a.Backlog {
			arrived = a.Published
		}
		if arrived.After(s.LastNewItem) {
			s.LastNewItem = arrived
		}
		// A slow clock must not cost news its place in a short window.
		if age := now.Sub(a.Published); watched && age <= wrongZone && age > w.settings.Window*3/4 {
			a.Published = time.Time{}
		}
	}
	s.LastRead = now
	if len(feed.Skipped) > 0 && len(news) > 0 {
		w.log.Warn("feed is partly unreadable", w.named(), zap.Int("faults", len(feed.Skipped)), zap.Error(feed.Skipped[0]))
	}
	return news
}

// datedAsNews reports whether an item says that it came out lately, and since the
// feed last answered. Nothing in a feed's first answer did.
func (w *watch) datedAsNews(a *stream.Article, now time.Time) bool {
	last := w.state.LastSuccess
	return timed(a) && !last.IsZero() && a.Published.After(last.Add(-clockSkew)) && now.Sub(a.Published) < recent
}

// ration returns the newest of the articles that the feed's allowance covers.
func (w *watch) ration(articles []stream.Article, now time.Time) []stream.Article {
	const day, perItem = 24 * time.Hour, 24 * time.Hour / dailyItems
	s := &w.state
	spent := min(max(s.Refilled.Sub(now), 0), day)
	if allowed := int((day - spent) / perItem); len(articles) > allowed {
		if !s.Flooding() {
			w.log.Warn("feed is over its limit of items, and the excess is dropped", w.named(), zap.Int("items_a_day", dailyItems))
		}
		s.Dropped, s.LastDropped = s.Dropped+uint64(len(articles)-allowed), now
		slices.SortStableFunc(articles, func(a, b stream.Article) int { return cmp.Or(b.Published, now).Compare(cmp.Or(a.Published, now)) })
		articles = articles[:allowed]
	}
	s.Refilled = now.Add(spent + time.Duration(len(articles))*perItem)
	return articles
}

// Publisher returns the source of most of the feed's articles, or "" if it has many.
func (f *Feed) Publisher() string {
	sources := make([]string, len(f.Articles))
	for i, a := range f.Articles {
		sources[i] = a.Source
	}
	return stream.Majority(sources)
}
