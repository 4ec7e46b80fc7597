package newsroom

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A Mark says what has lately happened to a topic.
type Mark string

// The marks. Each shows for an eighth of a window.
const (
	New     Mark = "new"
	Revived Mark = "revived"
	Surging Mark = "surging"
	Changed Mark = "changed"
)

const sparkBins = 24

// A Topic is one row of the front page.
type Topic struct {
	ID           string     `json:"id"`
	Desk         string     `json:"desk"`
	Lang         string     `json:"lang"`
	Thread       string     `json:"thread,omitempty"` // its id
	ThreadName   string     `json:"thread_name,omitempty"`
	Headline     string     `json:"headline"`
	Source       string     `json:"source,omitempty"`    // the headline's
	Publisher    string     `json:"publisher,omitempty"` // the source's name
	URL          string     `json:"url,omitempty"`       // and its link
	Label        string     `json:"label"`
	Terms        []string   `json:"terms"`
	Tags         []string   `json:"tags"`                   // a watchlist's, and watch words
	Counterparts []string   `json:"counterparts,omitempty"` // the ids of the same story in other languages
	Coverage     []Coverage `json:"coverage,omitempty"`     // by language, if it has counterparts
	store.Edit
	MutedBy string `json:"muted_by,omitempty"` // the muted thread's name or the standing mute, unless it is muted itself
	Marks   []Mark `json:"marks"`

	Articles   int       `json:"articles"`
	Publishers int       `json:"publishers"`
	Matches    int       `json:"matches,omitzero"` // its articles that the search finds
	Added      int       `json:"added,omitzero"`   // its articles that came after Query.Since
	Rising     float64   `json:"rising"`
	Started    time.Time `json:"started"` // its first report
	Grew       time.Time `json:"grew"`    // the window that brought the last of its articles
	End        time.Time `json:"end"`     // of the window that these figures are from
	Spark      []int     `json:"spark"`   // its articles across the window, in equal bins

	deskWindow deskWindow
	story      story
}

// Title returns the editors' name for the topic, or else its label.
func (t Topic) Title() string { return cmp.Or(t.Name, t.Label) }

// Age returns how old the topic was at the end of its window.
func (t Topic) Age() time.Duration { return t.End.Sub(t.Started) }

// Span writes a duration in its largest fitting unit.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return strconv.Itoa(int(max(0, d).Seconds())) + "\u00a0s"
	case d < time.Hour:
		return strconv.Itoa(int(d.Minutes())) + "\u00a0min"
	case d < 48*time.Hour:
		return strconv.Itoa(int(d.Hours())) + "\u00a0h"
	case d < 2*365*24*time.Hour:
		return strconv.Itoa(int(d.Hours()/24)) + "\u00a0d"
	}
	return strconv.Itoa(int(d.Hours()/24/365)) + "\u00a0y"
}

// A recency weighs a window's articles by how recent they are.
type recency struct {
	deskWindow
	times map[uint64]time.Time
	mean  float64
}

func newRecency(e deskWindow) recency {
	p := recency{deskWindow: e, times: e.desk.Find("", e.start(), e.End)}
	var total time.Duration // whole numbers add up the same in any order
	for _, t := range p.times {
		total += time.Duration(p.weight(t) * float64(time.Second))
	}
	p.mean = total.Seconds() / float64(max(1, len(p.times)))
	return p
}

// weight halves with every twelfth of the window.
func (p recency) weight(t time.Time) float64 {
	return math.Exp2(-12 * float64(p.End.Sub(t)) / float64(p.length))
}

// newTopic returns all of a row that filtering and sorting need.
func (o *overlay) newTopic(e deskWindow, s story, p recency) Topic {
	st, thread := o.standing(s), o.threadOf(s)
	t := Topic{
		ID: s.ID, Desk: e.desk.Name, Lang: s.Lang, Thread: thread.ID, ThreadName: thread.Name, Label: s.Label, Terms: s.Terms,
		Tags: st.tags, Edit: st.Edit, MutedBy: st.mutedBy,
		Articles: len(s.Articles), Publishers: s.Publishers, Started: s.Started, Grew: s.Born, End: e.End, deskWindow: e, story: s,
	}
	spark, recent := newCounts(e.start(), e.End, sparkBins), 0.0
	for _, number := range s.Articles {
		if published, ok := p.times[number]; ok {
			spark.add(published)
			recent += p.weight(published)
		}
	}
	if last := e.desk.Article(slices.Max(s.Articles)); last != nil && last.FirstWindow.After(t.Grew) {
		t.Grew = last.FirstWindow
	}
	// The excess over the desk's own rhythm, in standard deviations, so that
	// neither mornings nor big old stories rise. Nor does one publisher's run.
	expected := p.mean * float64(t.Articles)
	breadth := math.Sqrt(float64(max(1, t.Publishers)) / float64(t.Articles))
	t.Spark, t.Rising = spark.Counts, math.Round(100*breadth*(recent-expected)/math.Sqrt(expected+1))/100
	return t
}

// takeIn adds the figures of a counterpart.
func (t *Topic) takeIn(other Topic) {
	t.Articles, t.Publishers = t.Articles+other.Articles, t.Publishers+other.Publishers
	t.Matches, t.Added, t.Rising = t.Matches+other.Matches, t.Added+other.Added, max(t.Rising, other.Rising)
	t.Started, t.Grew = times.Earlier(t.Started, other.Started), times.Later(t.Grew, other.Grew)
	t.Pinned, t.Tags = t.Pinned || other.Pinned, include(include(nil, t.Tags...), other.Tags...)
	t.story.Emerged = cmp.Or(t.story.Emerged, other.story.Emerged)
	addCounts(t.Spark, other.Spark)
}

// finish adds what only the rows that are shown need.
func (o *overlay) finish(t *Topic) {
	v, e := t.story, t.deskWindow
	a := o.article(v, v.Headline)
	t.Headline, t.Source, t.Publisher, t.URL = a.Title, a.Source, a.Publisher, a.URL
	t.Coverage = o.coverage(v)
	for _, c := range t.Coverage {
		if c.Topic != t.ID {
			t.Counterparts = append(t.Counterparts, c.Topic)
		}
	}
	lately := e.End.Add(-e.length / 8)
	if v.Emerged.After(lately) {
		t.Marks = []Mark{New}
		for event := range o.tx.TopicEvents(t.ID) {
			if event.Type == lineage.Revived && event.Time.Equal(v.Emerged) {
				t.Marks[0] = Revived
			}
		}
	}
	if v.Surged.After(lately) {
		t.Marks = append(t.Marks, Surging)
	}
	if v.Changed.After(lately) {
		t.Marks = append(t.Marks, Changed)
	}
}
