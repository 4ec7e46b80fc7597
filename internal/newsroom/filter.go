package newsroom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/store"
)

// A storyFilter is a query's filters on stories, with the thread and the publisher
// that they name looked up.
type storyFilter struct {
	Query
	overlay *overlay
}

func (o *overlay) filterOf(q Query) (storyFilter, error) {
	if q.Thread != "" {
		thread, ok := o.thread(q.Thread)
		if !ok {
			return storyFilter{}, noThread(q.Thread)
		}
		q.Thread = thread.ID
	}
	if q.Publisher != "" {
		all := o.publishers.All()
		i := slices.IndexFunc(all, func(p store.ListedPublisher) bool { return o.publishers.GoesBy(p.Publisher, q.Publisher) })
		if i < 0 {
			return storyFilter{}, fmt.Errorf("%q: %w; give its name or its domain", q.Publisher, store.ErrNoPublisher)
		}
		q.Publisher = all[i].Key
	}
	if q.Missed && len(o.publishers.Ours()) == 0 {
		return storyFilter{}, Invalid("no publisher is marked as our own outlet; mark one on the page of publishers")
	}
	return storyFilter{q, o}, nil
}

// takes reports whether a story with some tags passes the filters, apart from
// those on its text, its growth and muting.
func (f storyFilter) takes(s story, tags []string) bool {
	isAsked := func(tag string) bool { return strings.EqualFold(tag, f.Tag) }
	return (f.Tag == "" || slices.ContainsFunc(tags, isAsked)) && f.takesUntagged(s)
}

// takesUntagged is takes but for the tag, which costs a search of each watch word.
func (f storyFilter) takesUntagged(s story) bool {
	return f.speaks(s.Lang) &&
		(f.Thread == "" || f.overlay.threadOf(s).ID == f.Thread) &&
		(f.Abroad == "" || f.isOnlyAbroad(s)) &&
		(f.Publisher == "" || f.covered(s, func(p store.Publisher) bool { return p.Key == f.Publisher })) &&
		(!f.Missed || !f.covered(s, func(p store.Publisher) bool { return p.Ours }))
}

func (f storyFilter) takesMuted(muted bool) bool { return f.Muted == nil || *f.Muted == muted }

// isOnlyAbroad reports whether a story has raised an alert in some language, and
// is not told in the reader's own.
func (f storyFilter) isOnlyAbroad(s story) bool {
	all := f.overlay.inAllLanguages(s)
	return slices.ContainsFunc(all, func(s story) bool { return !s.Emerged.IsZero() }) &&
		!slices.ContainsFunc(all, func(s story) bool { return strings.EqualFold(s.Lang, f.Abroad) })
}

// covered reports whether such a publisher has had an article in the story, in
// any language, even one that has since left the window.
func (f storyFilter) covered(s story, by func(store.Publisher) bool) bool {
	for _, s := range f.overlay.inAllLanguages(s) {
		for _, m := range f.overlay.members(s, f.at()) {
			if a := s.desk.Article(m.Article); a != nil && m.Out.IsZero() && by(f.overlay.publishers.Of(a.Source)) {
				return true
			}
		}
	}
	return false
}
