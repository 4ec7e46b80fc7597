package newsroom

import (
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// The share of a story's articles that a rule's search must find. A mute asks
// for more, since what it takes wrongly is never seen.
const (
	watchedShare = 1.0 / 3
	mutedShare   = 0.6
)

// A standing is how the editors' edits and rules treat one story.
type standing struct {
	store.Edit          // Muted for whatever reason
	mutedBy    string   // the thread's name or the rule's search, if it is not muted itself
	watched    []string // the searches of the watch words that it matches
}

// standing returns a story's standing. Its own pin outweighs a mute that was
// not aimed at it.
func (o *overlay) standing(s story) standing {
	st := standing{Edit: o.edits[s.ID]}
	mute := func(by string) {
		if !st.Muted && !st.Pinned {
			st.Muted, st.mutedBy = true, by
		}
	}
	if thread := o.threadOf(s); o.edits[thread.ID].Muted {
		mute(thread.Name)
	}
	for _, rule := range o.rules {
		switch {
		case !o.matches(rule, s):
		case rule.Kind == store.Mute:
			mute(rule.Search)
		default:
			st.watched = append(st.watched, rule.Search)
		}
	}
	return st
}

// A ruleSpan is two windows' lengths of a desk's articles, as one search finds them.
type ruleSpan struct {
	desk, search string
	middle       int64
}

// matches reports whether a rule's search finds enough of a story's articles.
// Stories of about the same time share one search.
func (o *overlay) matches(rule store.Rule, s story) bool {
	length := s.desk.Settings.Window.Length
	middle := s.Since.Truncate(length)
	span := ruleSpan{s.desk.Name, rule.Search, middle.UnixNano()}
	found, known := o.found[span]
	if !known {
		found = s.desk.Find(rule.Search, middle.Add(-length), middle.Add(length))
		o.found[span] = found
	}
	share := watchedShare
	if rule.Kind == store.Mute {
		share = mutedShare
	}
	return float64(count(s.Articles, found)) >= share*float64(len(s.Articles))
}

// isWatchWord reports whether a tag is one of the editors', and not of a watchlist.
func (o *overlay) isWatchWord(tag string) bool {
	return slices.ContainsFunc(o.rules, func(r store.Rule) bool { return r.Kind == store.Watch && strings.EqualFold(r.Search, tag) })
}

// raisedBy returns the story that raised an event, as it stood then, and its
// standing. It is muted also if the story that it has since become is.
func (o *overlay) raisedBy(subject string, when time.Time) (story, standing) {
	s, ok := o.storyAt(subject, when)
	if !ok {
		return story{}, standing{}
	}
	st := o.standing(s)
	if heir, _ := o.resolve(subject); o.edits[heir.ID].Muted {
		st.Muted = true
	}
	return s, st
}

// What a hook may follow, besides a thread by its id.
const (
	Pinned  = "pinned"  // every pinned thread and story
	Watched = "watched" // every story that matches a watch word
)

// Wanted reports whether the editors want a hook to hear of an event: its story
// is not muted and, if the hook follows anything, is among that.
func Wanted(tx *store.Tx, e lineage.Event, followed []string) bool {
	o := newOverlay(tx, Query{})
	s, st := o.raisedBy(e.Subject, e.Time)
	if s.ID == "" {
		return len(followed) == 0
	}
	thread := o.threadOf(s)
	isAmong := func(what string) bool {
		switch what {
		case Pinned:
			return st.Pinned || o.edits[thread.ID].Pinned
		case Watched:
			return st.watched != nil
		}
		other, ok := o.thread(what)
		return ok && other.ID == thread.ID
	}
	return !st.Muted && (len(followed) == 0 || slices.ContainsFunc(followed, isAmong))
}
