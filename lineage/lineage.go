// Package lineage gives the clusters of successive windows lasting identities,
// gathers them into threads, and decides their events and their history. It is
// pure: the same slices give the same results.
//
// [Replay] takes a list of articles, and gives the events of trackerd replay. A
// program that gets its articles one by one keeps a [window.Window] and a
// [Lineage] itself, and passes each Slice of the one to the other's Step.
package lineage

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage/counterpart"
	"github.com/trackerd/trackerd/window"
)

// DefaultDesk takes the articles that name no desk.
const DefaultDesk = "news"

// Settings describe the desk that a lineage follows.
type Settings struct {
	Desk          string
	Window        window.Settings
	Watchlist     []Watch
	ArticleEvents ArticleEvents // which need the Stories method
}

// State is the part of a lineage's memory that belongs to no one topic.
type State struct {
	End       time.Time `json:"end"`       // of the last window
	Sequence  uint64    `json:"sequence"`  // of the last event
	Topics    uint64    `json:"topics"`    // the last topic's Number
	Threads   uint64    `json:"threads"`   // likewise
	Watchlist string    `json:"watchlist"` // a digest of the one that gave the topics their tags
}

// Memory is what a lineage needs to go on from an earlier one: the latest that
// its Outcomes gave. The zero Memory starts afresh.
type Memory struct {
	State   State
	Topics  []*Topic
	Threads []*Thread
	Ratings map[uint64]Rating // of the held items, by Number
}

// A Lineage follows one desk's topics.
type Lineage struct {
	settings  Settings
	spans     spans
	salt      string
	watchlist watchlist
	state     State

	topics    map[string]*Topic   // by id: those that are live, or may return
	numbered  map[uint64]*Topic   // the same
	live      map[*Topic]bool     // in the last window
	owing     map[*Topic]bool     // missing, but not yet said to have merged or faded
	unlogged  []*Topic            // with Unlogged growth
	holders   map[uint64][]*Topic // by article number; only islands have several
	languages languages
	threads   *threads
	sounds    *counterpart.Index // nil while the live topics are in one language

	// These are by the Number of an article in the window.
	ratings map[uint64]Rating
	filed   map[uint64]*filedArticle
}

// spans are the lineage's measures of time. They follow the window's length,
// and all but settle last at least a hop.
type spans struct {
	settle   time.Duration // a merge of islands must last this long, since they jitter
	burst    time.Duration // a surge is measured over this
	fresh    time.Duration // a new story's reports come within this
	fade     time.Duration // a topic that is missing this long has faded
	cooldown time.Duration // a topic does not surge so soon after an alert
	memory   time.Duration // a missing topic is forgotten after this
	day      time.Duration // by which threads age: a window, and at least a real day
}

func newSpans(s window.Settings) spans {
	part := func(n time.Duration) time.Duration { return max(s.Length/n, s.Hop) }
	const longest = math.MaxInt64 / 7
	day := min(max(s.Length, 24*time.Hour), longest)
	all := spans{burst: part(8), fresh: part(4), fade: part(4), cooldown: part(4), memory: 7 * day, day: day}
	switch {
	case s.Method == window.Stories:
		all.memory = day // a story can return only by its articles
	case s.Hop < s.Length:
		all.settle = s.Length / 24
	}
	return all
}

// New returns a lineage that goes on from m. Held are the items that the window
// has been given, in (time, id) order.
func New(s Settings, m Memory, held []*window.Item) *Lineage {
	l := &Lineage{
		settings: s, spans: newSpans(s.Window), salt: salt(s), watchlist: newWatchlist(s.Watchlist), state: m.State,
		topics: map[string]*Topic{}, numbered: map[uint64]*Topic{}, live: map[*Topic]bool{}, owing: map[*Topic]bool{},
		holders: map[uint64][]*Topic{}, languages: languages{}, threads: newThreads(m.Threads),
		ratings: map[uint64]Rating{}, filed: map[uint64]*filedArticle{},
	}
	maps.Copy(l.ratings, m.Ratings)
	for _, t := range slices.SortedFunc(slices.Values(m.Topics), byNumber) {
		l.topics[t.ID], l.numbered[t.Number], t.Items = t, t, nil
		l.list(t)
		if t.Unlogged != nil {
			l.unlogged = append(l.unlogged, t)
		}
		if thread := l.ThreadOf(t); thread != nil {
			thread.topics = append(thread.topics, t)
		}
		for _, number := range t.Members {
			l.holders[number] = append(l.holders[number], t)
		}
	}
	for _, it := range held {
		l.languages.add(it)
		for _, t := range l.holders[it.Number] {
			t.Items = append(t.Items, it)
		}
	}
	l.recallFiled(held)
	return l
}

// list puts a topic in the set that it belongs in, if any.
func (l *Lineage) list(t *Topic) {
	delete(l.live, t)
	delete(l.owing, t)
	if t.Live() {
		l.live[t] = true
	} else if t.Status == Announced {
		l.owing[t] = true
	}
}

// Step takes the next closed window, which need not be one hop after the last.
// Its cost follows what has changed in the slice. It must be given each Slice
// of a window once, before the window closes again, and panics otherwise.
func (l *Lineage) Step(slice window.Slice) Outcome {
	l.checkIsNext(slice)
	s := &step{Lineage: l, Slice: slice}
	s.reportUnlogged()
	s.forget()
	s.ageThreads()
	s.expire()
	s.rate()
	s.relate()
	for _, r := range s.revisions {
		s.file(r)
	}
	s.linkLanguages()
	s.reportArticles()
	s.reportMissing()
	for _, r := range s.revisions {
		s.report(r)
	}

	summary := &Summary{Start: s.start(), Articles: len(slice.Items), Topics: len(l.live)}
	if !l.state.End.IsZero() {
		summary.Skipped = int(slice.End.Sub(l.state.End)/l.settings.Window.Hop) - 1
	}
	s.emit(WindowClosed, "", Data{Window: summary})
	l.state.End = slice.End
	return s.finish()
}

// checkIsNext panics unless the slice follows from the last one.
func (l *Lineage) checkIsNext(slice window.Slice) {
	switch {
	case slice.Stale():
		panic("lineage: Step was given a Slice whose window has closed again")
	case !slice.End.After(l.state.End):
		panic("lineage: Step was given a Slice that does not end after the last one")
	case l.languages.articles()+len(slice.Arrived)-len(slice.Left) != len(slice.Items):
		panic("lineage: Step has missed a Slice, or New was not given the items that the window held")
	}
}

// Topics returns those of the last window, largest first. They change with the next Step.
func (l *Lineage) Topics() []*Topic {
	return slices.SortedFunc(maps.Keys(l.live), func(a, b *Topic) int { return cmp.Or(len(b.Items)-len(a.Items), byNumber(a, b)) })
}

// ThreadOf returns a topic's thread. An island has none.
func (l *Lineage) ThreadOf(t *Topic) *Thread { return l.threads.byNumber[t.Thread] }

func byNumber(a, b *Topic) int { return cmp.Compare(a.Number, b.Number) }
