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
	durations durations
	salt      string
	watchlist watchlist
	state     State

	topics       map[string]*Topic   // by id: those that are live, or may return
	numbered     map[uint64]*Topic   // the same
	live         map[*Topic]bool     // in the last window
	unended      map[*Topic]bool     // missing, but not yet said to have merged or faded
	unreported   []*Topic            // with Unreported growth
	topicsOf     map[uint64][]*Topic // by article number; only islands have several
	languages    languages
	threads      *threads
	counterparts *counterpart.Index // nil while the live topics are in one language

	// These are by the Number of an article in the window.
	ratings map[uint64]Rating
	filed   map[uint64]*filedArticle
}

// New returns a lineage that goes on from m. Held are the items that the window
// has been given, in (time, id) order.
func New(s Settings, m Memory, held []*window.Item) *Lineage {
	l := &Lineage{
		settings: s, durations: newDurations(s.Window), salt: salt(s), watchlist: newWatchlist(s.Watchlist), state: m.State,
		topics: map[string]*Topic{}, numbered: map[uint64]*Topic{}, live: map[*Topic]bool{}, unended: map[*Topic]bool{},
		topicsOf: map[uint64][]*Topic{}, languages: languages{}, threads: newThreads(m.Threads),
		ratings: map[uint64]Rating{}, filed: map[uint64]*filedArticle{},
	}
	maps.Copy(l.ratings, m.Ratings)
	for _, t := range slices.SortedFunc(slices.Values(m.Topics), byNumber) {
		l.topics[t.ID], l.numbered[t.Number] = t, t
		t.Items = nil
		l.classify(t)
		if t.Unreported != nil {
			l.unreported = append(l.unreported, t)
		}
		if thread := l.ThreadOf(t); thread != nil {
			thread.topics = append(thread.topics, t)
		}
		for _, number := range t.Members {
			l.topicsOf[number] = append(l.topicsOf[number], t)
		}
	}
	for _, it := range held {
		l.languages.add(it)
		for _, t := range l.topicsOf[it.Number] {
			t.Items = append(t.Items, it)
		}
	}
	l.recallFiled(held)
	return l
}

// classify puts a topic among the live ones, the unended ones, or neither.
func (l *Lineage) classify(t *Topic) {
	delete(l.live, t)
	delete(l.unended, t)
	if t.Live() {
		l.live[t] = true
	} else if t.Status == Announced {
		l.unended[t] = true
	}
}

// Step takes the next closed window, which need not be one hop after the last.
// Its cost follows what has changed in the slice. It must be given each Slice
// of a window once, before the window closes again, and panics otherwise.
func (l *Lineage) Step(slice window.Slice) Outcome {
	l.checkIsNext(slice)
	s := &step{Lineage: l, Slice: slice}
	s.reportUpgradedGrowth()
	s.forget()
	s.ageThreads()
	s.expire()
	s.rate()
	s.assignTopics()
	for _, r := range s.revisions {
		s.updateThread(r)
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
