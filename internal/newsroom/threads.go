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
	Name    string    `json:"name"`
	Started time.Time `json:"started"` // its first story's first report
	Stories int       `json:"stories"` // over its life

	// These are of the window that it is seen from.
	Articles int      `json:"articles"`
	Topics   []string `json:"topics"`   // ids, largest first
	Headline string   `json:"headline"` // of the largest
}

// Threads are those with a story in one window, and more than one in all.
type Threads struct {
	End     time.Time `json:"end,omitzero"` // zero before the first window
	Total   int       `json:"total"`        // before any limit
	Threads []Thread  `json:"threads"`      // by Articles
}

// ReadThreads returns the threads of the topics that q asks for.
func ReadThreads(tx *store.Tx, q Query) (Threads, error) {
	limit := q.Limit
	q.Limit, q.Sort = 0, BySize
	front, err := ReadFront(tx, q)
	list := Threads{End: front.End}
	places := map[string]int{}
	for _, t := range front.Topics {
		if t.Thread == "" {
			continue
		}
		at, known := places[t.Thread]
		if !known {
			thread, _ := tx.ThreadAt(t.Thread, t.End)
			at, places[t.Thread] = len(list.Threads), len(list.Threads)
			list.Threads = append(list.Threads, newThread(thread, thread.Stories()))
		}
		list.Threads[at].add(t.ID, t.Headline, t.Articles)
	}
	list.Threads = slices.DeleteFunc(list.Threads, func(t Thread) bool { return t.Stories < 2 })
	slices.SortStableFunc(list.Threads, func(a, b Thread) int { return b.Articles - a.Articles })
	list.Total, list.Threads = len(list.Threads), head(list.Threads, limit)
	return list, err
}

func newThread(t store.Thread, stories []store.Version) Thread {
	thread := Thread{ID: t.ID, Desk: t.Desk.Name, Lang: t.Lang, Name: t.Name, Started: t.Born, Stories: len(stories)}
	for _, v := range stories {
		if v.Started.Before(thread.Started) {
			thread.Started = v.Started
		}
	}
	return thread
}

func (t *Thread) add(topic, headline string, articles int) {
	t.Topics, t.Headline, t.Articles = append(t.Topics, topic), cmp.Or(t.Headline, headline), t.Articles+articles
}

// A Timeline is a thread as the story so far.
type Timeline struct {
	Thread  Thread    `json:"thread"`
	End     time.Time `json:"end"`     // of the window that it is seen from
	Stories []Story   `json:"stories"` // the largest, up to the limit, oldest first
	More    int       `json:"more"`    // the smaller ones
}

// A Story is one line of a timeline, as it stood at its largest.
type Story struct {
	ID         string    `json:"id"`
	Started    time.Time `json:"started"`
	Emerged    time.Time `json:"emerged,omitzero"`
	Headline   string    `json:"headline"`
	Source     string    `json:"source,omitempty"` // the headline's publisher
	URL        string    `json:"url,omitempty"`    // and its link
	Label      string    `json:"label"`            // or the editors' name
	Articles   int       `json:"articles"`
	Publishers int       `json:"publishers"`

	headline uint64
}

// ReadTimeline returns q.Thread up to q.At. If it had turned out to be part of
// another thread by then, it returns that one.
func ReadTimeline(tx *store.Tx, q Query) (Timeline, error) {
	thread, ok := tx.ThreadAt(q.Thread, q.at())
	var w store.Window
	if ok {
		w, ok = thread.Desk.Window(q.at())
	}
	if !ok {
		return Timeline{}, fmt.Errorf("%q: %w; check the id and the time", q.Thread, store.ErrNoThread)
	}
	d, stories, edits := thread.Desk, thread.Stories(), tx.Edits()
	t := Timeline{Thread: newThread(thread, stories), End: w.End}
	slices.SortStableFunc(stories, func(a, b store.Version) int {
		return cmp.Or(b.Publishers-a.Publishers, len(b.Articles)-len(a.Articles))
	})
	for _, v := range stories {
		if d.Left(v.Number, w.End).IsZero() {
			t.Thread.add(v.ID, headline(d, v.Headline, v.Label).Title, len(v.Articles))
		}
		peak := d.AtPeak(v)
		t.Stories = append(t.Stories, Story{
			ID: v.ID, Started: v.Started, Emerged: v.Emerged, Label: cmp.Or(edits[v.ID].Name, peak.Label),
			Articles: len(peak.Articles), Publishers: peak.Publishers, headline: peak.Headline,
		})
	}
	slices.SortStableFunc(t.Stories, func(a, b Story) int { return cmp.Or(b.Publishers-a.Publishers, b.Articles-a.Articles) })
	t.Stories = head(t.Stories, q.Limit)
	t.More = len(stories) - len(t.Stories)
	for i := range t.Stories {
		s := &t.Stories[i]
		a := headline(d, s.headline, s.Label)
		s.Headline, s.Source, s.URL = a.Title, a.Source, a.URL
	}
	slices.SortStableFunc(t.Stories, func(a, b Story) int { return a.Started.Compare(b.Started) })
	return t, nil
}
