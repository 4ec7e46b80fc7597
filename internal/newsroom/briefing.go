package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	// briefingPeriod is how far back a briefing looks unless it is told.
	briefingPeriod = 8 * time.Hour

	// BriefingItems is how many threads of a section fit a page, or a meeting.
	BriefingItems = 10

	// A story from before a briefing has developed if it has gained this many
	// articles, and they are this share of it.
	leastGain      = 5
	leastGainShare = 0.2

	mostBriefed = 4 // stories of one thread
)

// A Briefing is what broke, developed and ended in a period, by thread.
type Briefing struct {
	Since time.Time `json:"since,omitzero"`
	End   time.Time `json:"end,omitzero"` // zero before the first window
	Extent
	Broke     Section `json:"broke"`     // threads that were quiet, and have raised an alert
	Developed Section `json:"developed"` // threads that were running, with a new or a growing story
	Ended     Section `json:"ended"`     // threads that had an alert, and whose last story has faded
}

// A Section of a briefing has its weightiest threads first, after any pinned ones.
type Section struct {
	Items []Item `json:"items"`
	More  int    `json:"more"` // the items beyond the limit
}

// A Heading is a section with its title.
type Heading struct {
	Title string
	Section
}

// Sections returns the sections in the order in which they are read.
func (b Briefing) Sections() []Heading {
	return []Heading{{"Broke", b.Broke}, {"Developed", b.Developed}, {"Ended", b.Ended}}
}

// An Item is one thread in a briefing, or a story that has none.
type Item struct {
	Thread  string `json:"thread,omitempty"`
	Name    string `json:"name,omitempty"` // given if the thread has other stories than the first here
	Stories []News `json:"stories"`        // the weightiest first
	More    int    `json:"more"`           // its other stories of the period

	lead   story
	pinned bool
	weight float64
}

// News is a story in a briefing. One that has faded is as it stood at its largest.
type News struct {
	Story
	Added   int      `json:"added,omitzero"`    // the articles that it has gained, if it is from before
	Watched []string `json:"watched,omitempty"` // the watch words that it matches
}

// A progress is what a period did to a story.
type progress struct {
	line
	standing
	added  int     // articles, if it is from before
	weight float64 // its publishers, times the share of it that is new; 0 if it only faded
}

func (p *progress) takeIn(other progress) {
	p.line.takeIn(other.line)
	p.added, p.weight, p.Pinned = p.added+other.added, p.weight+other.weight, p.Pinned || other.Pinned
}

// ReadBriefing returns the briefing up to q.At, from q.Since or else for
// q.Period, with up to q.Limit items in a section, and half as many of those that ended.
// Muted stories are left out.
func ReadBriefing(tx *store.Tx, q Query) (Briefing, error) {
	b := Briefing{Extent: ReadExtent(tx, q)}
	windows, err := q.windows(tx)
	if len(windows) == 0 {
		return b, err
	}
	b.End = windows[0].End
	b.Since = times.Earlier(b.End, cmp.Or(q.Since, b.End.Add(-cmp.Or(q.Period, briefingPeriod))))
	o := newOverlay(tx, q)
	filter, err := o.filterOf(q)
	if err != nil {
		return b, err
	}

	var keys []string
	byThread, running := map[string][]progress{}, map[string]bool{}
	for _, s := range o.storiesSince(windows, b.Since) {
		key := o.itemKey(s)
		running[key] = running[key] || s.left.IsZero()
		p, ok := o.progressOf(s, b.Since)
		if !ok || p.Muted || !filter.takes(s, p.tags) {
			continue
		}
		if byThread[key] == nil {
			keys = append(keys, key)
		}
		byThread[key] = append(byThread[key], p)
	}
	wasRunning := o.runningAt(windows, b.Since)
	for _, key := range keys {
		byThread[key] = joinLanguages(o, byThread[key], progress.linked, (*progress).takeIn)
		fresh := slices.DeleteFunc(slices.Clone(byThread[key]), func(p progress) bool { return p.weight == 0 })
		isOld := func(p progress) bool { return p.added > 0 }
		switch {
		case len(fresh) > 0 && (wasRunning[key] || slices.ContainsFunc(fresh, isOld)):
			b.Developed.Items = append(b.Developed.Items, o.newItem(fresh, true))
		case len(fresh) > 0:
			b.Broke.Items = append(b.Broke.Items, o.newItem(fresh, len(fresh) > 1))
		case !running[key]:
			b.Ended.Items = append(b.Ended.Items, o.newItem(byThread[key], len(byThread[key]) > 1))
		}
	}
	b.Broke.keep(q.Limit)
	b.Developed.keep(q.Limit)
	b.Ended.keep((q.Limit + 1) / 2)
	for _, item := range slices.Concat(head(b.Broke.Items, summarized), head(b.Developed.Items, summarized)) {
		item.Stories[0].Summary = o.summarize(item.lead)
	}
	return b, nil
}

// storiesSince returns the stories of the latest windows, and those that have
// raised an alert or faded since a time.
func (o *overlay) storiesSince(windows []deskWindow, since time.Time) (stories []story) {
	seen := map[string]bool{}
	for _, e := range windows {
		for _, s := range o.stories(e) {
			seen[s.ID], stories = true, append(stories, s)
		}
		filter := store.EventFilter{Desk: e.desk.Name, Types: append(lineage.Alerts(), lineage.Faded), To: e.End.Add(1)}
		for entry := range o.tx.FindEvents(filter, 0, false) {
			if !entry.Time.After(since) {
				break
			}
			topic, _ := o.resolve(entry.Subject)
			if s, ok := o.story(e.desk, topic.Number, e.End); ok && !seen[s.ID] {
				seen[s.ID], stories = true, append(stories, s)
			}
		}
	}
	return stories
}

// progressOf reports what has become of a story since a time, if it is worth a
// line. One that raised no alert is, only if it is pinned or watched.
func (o *overlay) progressOf(s story, since time.Time) (progress, bool) {
	p := progress{line: newLine(s, s)}
	if !s.left.IsZero() {
		p.line = newLine(s, o.atPeak(s))
	}
	p.standing = o.standing(p.shown)
	if s.Emerged.IsZero() && !p.Pinned && p.watched == nil {
		return p, false
	}
	before, existed := o.asOf(s, since)
	if !existed || s.Emerged.After(since) {
		p.weight = float64(max(1, p.shown.Publishers))
		return p, true
	}
	added := len(p.shown.Without(before.Version))
	share := float64(added) / float64(len(p.shown.Articles))
	if p.shown.Since.After(since) && (added >= leastGain && share >= leastGainShare || added > 0 && s.Surged.After(since)) {
		p.added, p.weight = added, share*float64(max(1, p.shown.Publishers))
	}
	return p, p.weight > 0 || !s.left.IsZero()
}

// runningAt returns the keys of the threads that had a story with an alert in the window of a time.
func (o *overlay) runningAt(windows []deskWindow, at time.Time) map[string]bool {
	running := map[string]bool{}
	for _, e := range windows {
		e.Window, _ = e.desk.Window(at)
		for _, s := range o.stories(e) {
			if s.Emerged.IsZero() {
				continue
			}
			running[o.itemKey(s)] = true
			if heir, _ := o.resolve(s.ID); heir.ID != s.ID { // it may have gone to another thread
				now, _ := o.story(s.desk, heir.Number, o.at)
				running[o.itemKey(now)] = true
			}
		}
	}
	return running
}

func (o *overlay) itemKey(s story) string { return cmp.Or(o.threadOf(s).ID, s.ID) }

func (o *overlay) newItem(stories []progress, named bool) Item {
	slices.SortStableFunc(stories, func(a, b progress) int {
		return cmp.Or(trueFirst(a.Pinned, b.Pinned), cmp.Compare(b.weight, a.weight), b.publishers-a.publishers)
	})
	lead := stories[0]
	thread := o.threadOf(lead.last)
	item := Item{Thread: thread.ID, lead: lead.shown, pinned: lead.Pinned || o.edits[thread.ID].Pinned, weight: cmp.Or(lead.weight, float64(lead.publishers))}
	if named {
		item.Name = thread.Name
	}
	for _, p := range stories[1:] {
		item.weight += p.weight / 2 // several stories add up, but a lone large one comes first
	}
	for _, p := range head(stories, mostBriefed) {
		item.Stories = append(item.Stories, News{o.newStory(p.line), p.added, p.watched})
	}
	item.More = len(stories) - len(item.Stories)
	return item
}

// keep orders the section, and cuts it to a limit.
func (s *Section) keep(limit int) {
	slices.SortStableFunc(s.Items, func(a, b Item) int { return cmp.Or(trueFirst(a.pinned, b.pinned), cmp.Compare(b.weight, a.weight)) })
	kept := head(s.Items, limit)
	s.Items, s.More = kept, len(s.Items)-len(kept)
}
