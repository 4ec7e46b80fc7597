package newsroom

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
)

// A Thread is a running subject.
type Thread struct {
	ID      string    `json:"id"`
	Desk    string    `json:"desk"`
	Lang    string    `json:"lang"`
	Name    string    `json:"name"` // the editors', if it is Renamed
	Renamed bool      `json:"renamed"`
	Pinned  bool      `json:"pinned"`
	Muted   bool      `json:"muted"`
	Started time.Time `json:"started"` // its first story's first report
	Stories int       `json:"stories"` // over its life

	// These are of the window that it is seen from.
	Articles int      `json:"articles"`
	Topics   []string `json:"topics"`   // ids, largest first
	Headline string   `json:"headline"` // of the largest
}

// Threads are those with a story in one window, and more than one in all.
type Threads struct {
	End time.Time `json:"end,omitzero"` // zero before the first window
	Extent
	Total   int      `json:"total"`   // before any limit
	Threads []Thread `json:"threads"` // by Articles
}

// ReadThreads returns the threads of the topics that q asks for.
func ReadThreads(tx *store.Tx, q Query) (Threads, error) {
	o := newOverlay(tx, q)
	q.Sort = BySize
	front, err := o.front(q)
	list := Threads{End: front.End, Extent: front.Extent}
	for _, e := range o.gather(front.Topics) {
		stored, ok := o.thread(e.Thread)
		if !ok {
			continue
		}
		var live []story
		for _, t := range e.Topics {
			live = append(live, t.story)
		}
		if thread := o.newThread(stored, o.storiesOf(stored), live); thread.Stories > 1 {
			list.Threads = append(list.Threads, thread)
		}
	}
	slices.SortStableFunc(list.Threads, func(a, b Thread) int { return b.Articles - a.Articles })
	list.Total, list.Threads = len(list.Threads), head(list.Threads, q.Limit)
	return list, err
}

func noThread(id string) error {
	return fmt.Errorf("%q: %w; check the id and the time", id, store.ErrNoThread)
}

// storiesOf returns a thread's stories as they last stood, the largest first.
func (o *overlay) storiesOf(thread store.Thread) (stories []story) {
	d, seen := thread.Desk, map[string]bool{}
	add := func(s story, ok bool) {
		if ok && !seen[s.ID] && o.threadOf(s).ID == thread.ID {
			seen[s.ID], stories = true, append(stories, s)
		}
	}
	for _, v := range thread.Stories() {
		add(o.corrected(story{v, d, o.at, d.Left(v.Number, o.at)}))
	}
	for id := range o.moved {
		if topic, ok := o.resolve(id); ok {
			add(o.story(topic.Desk, topic.Number, o.at))
		}
	}
	slices.SortFunc(stories, func(a, b story) int {
		return cmp.Or(b.Publishers-a.Publishers, len(b.Articles)-len(a.Articles), cmp.Compare(a.Number, b.Number))
	})
	return stories
}

// newThread describes a thread by all of its stories, and by those in the window.
func (o *overlay) newThread(t store.Thread, all, live []story) Thread {
	edit := o.edits[t.ID]
	thread := Thread{
		ID: t.ID, Desk: t.Desk.Name, Lang: t.Lang, Name: t.Name, Renamed: edit.Name != "", Pinned: edit.Pinned, Muted: edit.Muted,
		Started: t.Born, Stories: len(all),
	}
	for _, s := range all {
		if s.Started.Before(thread.Started) {
			thread.Started = s.Started
		}
	}
	for _, s := range live {
		thread.Topics, thread.Articles = append(thread.Topics, s.ID), thread.Articles+len(s.Articles)
	}
	if len(live) > 0 {
		thread.Headline = o.headline(live[0])
	}
	return thread
}

// A Timeline is a thread as the story so far.
type Timeline struct {
	Thread  Thread    `json:"thread"`
	End     time.Time `json:"end"`     // of the window that it is seen from
	Stories []Story   `json:"stories"` // oldest first
	More    int       `json:"more"`    // the smaller ones that are left out
}

// ReadTimeline returns q.Thread up to q.At, each story as it stood at its
// largest. Up to q.Limit, it takes first those in the window that raised an
// alert, and then the largest. If the thread had turned out to be part of another
// by then, it returns that one.
func ReadTimeline(tx *store.Tx, q Query) (Timeline, error) {
	o := newOverlay(tx, q)
	thread, ok := o.thread(q.Thread)
	if !ok {
		return Timeline{}, noThread(q.Thread)
	}
	w, ok := thread.Desk.Window(o.at)
	if !ok {
		return Timeline{}, noThread(q.Thread)
	}
	var lines []line
	var live []story
	stories := o.storiesOf(thread)
	for _, s := range stories {
		lines = append(lines, newLine(s, o.atPeak(s)))
		if s.left.IsZero() {
			live = append(live, s)
		}
	}
	lines = joinLanguages(o, lines, line.linked, (*line).takeIn)
	isCurrent := func(l line) bool { return l.last.left.IsZero() && !l.last.Emerged.IsZero() }
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(trueFirst(isCurrent(a), isCurrent(b)), b.publishers-a.publishers, b.articles-a.articles)
	})
	t := Timeline{Thread: o.newThread(thread, stories, live), End: w.End}
	shown := lines
	if alerted := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.last.Emerged.IsZero() }); q.Alerted && len(alerted) > 1 {
		shown = alerted
	}
	for i, l := range head(shown, q.Limit) {
		t.Stories = append(t.Stories, o.newStory(l))
		if i < summarized {
			t.Stories[i].Summary = o.summarize(l.shown)
		}
	}
	t.More = len(lines) - len(t.Stories)
	slices.SortStableFunc(t.Stories, func(a, b Story) int { return a.Started.Compare(b.Started) })
	return t, nil
}
