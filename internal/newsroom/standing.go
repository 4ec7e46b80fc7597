package newsroom

import (
	"slices"
	"strings"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// The share of a story's articles that a rule's search must find. A mute asks
// for more, since what it takes wrongly is never seen.
const (
	watchedShare = 1.0 / 3
	mutedShare   = 0.6
)

// spanWindows is how many windows' lengths one search of a rule serves.
const spanWindows = 6

// A standing is how the editors' edits and rules treat one story.
type standing struct {
	store.Edit          // Muted for whatever reason
	mutedBy    string   // the thread's name or the rule's search, if it is not muted itself
	watched    []string // the searches of the watch words that it matches
	tags       []string // those, and its watchlist tags
}

// standing returns a story's standing, which is the same in all of its
// languages. Its own pin outweighs a mute that was not aimed at it.
func (o *overlay) standing(s story) standing {
	all := o.inAllLanguages(s)
	st := standing{Edit: o.editOf(all)}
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
		case !o.matchesAny(rule, all):
		case rule.Kind == store.Mute:
			mute(rule.Search)
		default:
			st.watched = append(st.watched, rule.Search)
		}
	}
	st.tags = slices.Concat(s.Tags, st.watched)
	return st
}

// editOf returns the edit of the first of a story's languages. A pin on any part
// of it counts, but a mute only on a whole language, as when stories merge by themselves.
func (o *overlay) editOf(languages []story) store.Edit {
	edit := store.Edit{Name: o.name(languages[0])}
	for _, s := range languages {
		edit.Muted = edit.Muted || o.edits[s.ID].Muted
		for _, part := range o.parts(s.topic()) {
			edit.Pinned = edit.Pinned || o.edits[part.ID].Pinned
		}
	}
	return edit
}

func (o *overlay) matchesAny(rule store.Rule, stories []story) bool {
	return slices.ContainsFunc(stories, func(s story) bool { return o.matches(rule, s) })
}

// A ruleSpan is a few days of a desk's articles, as one search finds them.
type ruleSpan struct {
	desk, search string
	start        int64
}

// matches reports whether a rule's search finds enough of a story's articles.
// Stories of about the same time share one search.
func (o *overlay) matches(rule store.Rule, s story) bool {
	length := s.desk.Settings.Window.Length
	start := s.Since.Truncate(spanWindows * length)
	span := ruleSpan{s.desk.Name, rule.Search, start.UnixNano()}
	found, known := o.found[span]
	if !known {
		found = s.desk.Find(rule.Search, start.Add(-length), start.Add(spanWindows*length))
		o.found[span] = found
	}
	share := watchedShare
	if rule.Kind == store.Mute {
		share = mutedShare
	}
	return float64(count(s.Articles, found)) >= share*float64(len(s.Articles))
}

// watchWord returns the rule behind a tag, unless the tag is a watchlist's.
func (o *overlay) watchWord(tag string) (store.Rule, bool) {
	for _, rule := range o.rules {
		if rule.Kind == store.Watch && strings.EqualFold(rule.Search, tag) {
			return rule, true
		}
	}
	return store.Rule{}, false
}

// standingOfAlert is standing for a story as it raised an alert, which is muted
// also if the story that it has since become is.
func (o *overlay) standingOfAlert(s story) standing {
	st := o.standing(s)
	if heir, _ := o.resolve(s.ID); o.edits[heir.ID].Muted {
		st.Muted = true
	}
	return st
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
	s, ok := o.storyAt(e.Subject, e.Time)
	if !ok {
		return len(followed) == 0
	}
	st, thread := o.standingOfAlert(s), o.threadOf(s)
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
