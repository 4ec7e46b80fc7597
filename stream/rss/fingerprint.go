package rss

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// fingerprints are those of the items that a feed last listed, and then of
// the items that left it lately. They identify an item whose id has changed.
type fingerprints []fingerprint

// A fingerprint is what an item is known by. Its layout is part of the stored format.
type fingerprint struct {
	ID        stream.IDHash // of the id that it is stored under
	LocalID   stream.IDHash // of its link, or of what stands in for one
	GUID      stream.IDHash // zero if it has none of its own
	Content   stream.IDHash // of its date, and its title or whole text
	Published int64         // Unix time
	Opening   stream.OpeningWords
}

func newFingerprint(it *candidate, localID string) fingerprint {
	content := it.Published.String() + it.Title
	if !hasTimeOfDay(&it.Article) || it.Title == "" {
		content += it.Body
	}
	return fingerprint{
		ID: stream.HashID(it.ID), LocalID: stream.HashID(localID), GUID: stream.HashID(it.guid), Content: stream.HashID(content),
		Published: it.Published.Unix(),
	}
}

// hasTimeOfDay reports whether an article has a date with a time of day.
func hasTimeOfDay(a *stream.Article) bool { return !a.Published.IsZero() && !a.DayOnly }

// storedFingerprints returns the fingerprints in a feed's state.
func storedFingerprints(s *stream.FeedState) fingerprints {
	stored := make(fingerprints, len(s.Fingerprints)/binary.Size(fingerprint{}))
	_, _ = binary.Decode(s.Fingerprints, binary.LittleEndian, stored) // it has the size to fit
	if len(stored) == 0 {
		for _, id := range s.Listed { // format 1 kept only these, and its ids were local ids
			stored = append(stored, fingerprint{ID: id, LocalID: id, Published: math.MaxInt64})
		}
	}
	return stored
}

// rememberItems puts a reading into the feed's state, and returns the articles new in it.
func rememberItems(s *stream.FeedState, feed *Feed) (unseen []stream.Article) {
	old := storedFingerprints(s)
	next := slices.Clone(feed.fingerprints)
	known, left := old.match(feed, len(s.Listed))
	localIDs := map[stream.IDHash]bool{}
	for _, f := range old {
		localIDs[f.LocalID] = true
	}
	s.Listed = make([]stream.IDHash, len(next))
	for i, a := range feed.Articles {
		if known[i] != nil {
			next[i].ID = known[i].ID
		} else {
			if localIDs[next[i].LocalID] { // it has taken another article's link
				a.ID = stream.DeriveID(a.ID, a.Title, a.Body)
			}
			next[i].ID = stream.HashID(a.ID)
			unseen = append(unseen, a)
		}
		s.Listed[i] = next[i].ID
	}
	next = append(next, left[:min(len(left), maxUnlisted)]...)
	s.Fingerprints, _ = binary.Append(nil, binary.LittleEndian, next) // a fingerprint has a fixed size
	return unseen
}

// match returns the stored fingerprint of each of a feed's articles, or nil, and
// the fingerprints that are left over. Those before index listed were in the last
// reading. The surest rules are tried first, and no fingerprint is matched twice.
func (stored fingerprints) match(feed *Feed, listed int) (known []*fingerprint, left fingerprints) {
	known = make([]*fingerprint, len(feed.fingerprints))
	taken := make([]bool, len(stored))
	type key [2]stream.IDHash
	// pair matches each unmatched article, at index now, with a fingerprint, at
	// index then, that has the same key and passes the test.
	pair := func(keyOf func(*fingerprint) key, same func(now, then int) bool) {
		candidates := map[key][]int{}
		for then := range stored {
			if k := keyOf(&stored[then]); !taken[then] && k != (key{}) {
				candidates[k] = append(candidates[k], then)
			}
		}
		for now := range known {
			k := keyOf(&feed.fingerprints[now])
			if c := candidates[k]; known[now] == nil && len(c) > 0 && same(now, c[0]) {
				known[now] = &stored[c[0]]
				taken[c[0]] = true
				candidates[k] = c[1:]
			}
		}
	}
	alike := func(now, then int) bool { return feed.fingerprints[now].Opening.Resembles(stored[then].Opening) }

	// It is unchanged.
	pair(func(f *fingerprint) key { return key{f.LocalID, f.Content} }, func(int, int) bool { return true })
	// Its link or its number has changed. An item with no time of day that left
	// the feed and comes back may be news again.
	pair(func(f *fingerprint) key { return key{f.Content} }, func(now, then int) bool {
		return alike(now, then) && (then < listed || hasTimeOfDay(&feed.Articles[now]))
	})
	// It was edited.
	pair(func(f *fingerprint) key { return key{f.LocalID} }, func(now, then int) bool {
		return !feed.fingerprints[now].replaces(&stored[then], hasTimeOfDay(&feed.Articles[now]))
	})
	// Its link has followed its edited headline.
	pair(func(f *fingerprint) key { return key{f.GUID} }, func(now, then int) bool {
		return alike(now, then) && !feed.Articles[now].Published.IsZero() && feed.fingerprints[now].Published == stored[then].Published
	})

	for then, f := range stored {
		if !taken[then] {
			left = append(left, f)
		}
	}
	return known, left
}

// replaces reports whether an item is another article than the one whose link it has.
func (f *fingerprint) replaces(old *fingerprint, hasTime bool) bool {
	later := f.Published > old.Published
	rewritten := (later || !hasTime) && !f.Opening.Resembles(old.Opening)
	reissued := later && f.GUID != old.GUID && f.Opening != old.Opening
	return rewritten || reissued
}
