package window

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/story"
)

// stories carries the partition of each language from window to window.
type stories struct {
	span      time.Duration
	languages map[string]*language
	reports   map[uint64]*report // by the Number that copies share
}

type language struct {
	*story.Partition
	builders sync.Pool // their scratch space is as large as the vocabulary
}

// A report is an article and its copies. Only the first is evidence, and the
// others go where it goes.
type report struct {
	story.Article
	items []*Item
}

func newReport(it *Item) *report {
	return &report{items: []*Item{it}, Article: story.Article{Text: it.text, Key: it.Original(), Time: it.Time().Unix()}}
}

// newStories goes on from the Places of the held items. It returns those that
// have none and are no copies, which have yet to be added.
func newStories(span time.Duration, held []*Item, backgrounds []Background) (s *stories, unplaced []*Item) {
	s = &stories{span, map[string]*language{}, map[uint64]*report{}}
	placed := map[string][]*story.Article{}
	for _, it := range held {
		if it.Place != nil {
			r := newReport(it)
			r.Place = *it.Place
			it.Place = &r.Place
			s.reports[r.Key] = r
			placed[r.Text.Lang] = append(placed[r.Text.Lang], &r.Article)
		}
	}
	for _, it := range held {
		switch r := s.reports[it.Original()]; {
		case r == nil:
			unplaced = append(unplaced, it)
		case it.Place == nil:
			r.items = append(r.items, it)
		}
	}
	for code, articles := range placed {
		s.languages[code] = s.newLanguage(articles)
	}
	for _, b := range backgrounds {
		s.language(b.Lang).Background = b
	}
	return s, unplaced
}

// language returns the partition of a language, which may be new.
func (s *stories) language(code string) *language {
	if s.languages[code] == nil {
		s.languages[code] = s.newLanguage(nil)
	}
	return s.languages[code]
}

// updateBackgrounds lets each language's background take in the window, once in
// a window's length. It returns those that have changed.
func (s *stories) updateBackgrounds(end time.Time) (changed []Background) {
	for code, l := range s.languages {
		b := &l.Background
		if b.Texts+l.Frequencies.Texts == 0 || b.Texts > 0 && !end.Truncate(s.span).After(b.Updated) {
			continue
		}
		b.Lang = code
		b.Update(end, &l.Frequencies)
		changed = append(changed, *b)
	}
	return changed
}

func (s *stories) backgrounds() (all []Background) {
	for _, l := range s.languages {
		if l.Background.Texts > 0 {
			all = append(all, l.Background)
		}
	}
	return all
}

func (s *stories) newLanguage(held []*story.Article) *language {
	l := &language{Partition: story.New(s.span, held)}
	l.builders.New = func() any { return s.newBuilder(l.Partition) }
	return l
}

// describe calls f for the indexes 0 to n-1 on every core, each with a builder of its own.
func (l *language) describe(n int, f func(b *clusterBuilder, i int)) {
	parallel.Over(n, 4, func(indexes iter.Seq[int]) {
		b := l.builders.Get().(*clusterBuilder)
		defer l.builders.Put(b)
		for i := range indexes {
			f(b, i)
		}
	})
}

// remove lets items go. It returns the copies that have lost their first, and
// must be added in their own right.
func (s *stories) remove(items []*Item) (orphans []*Item) {
	for _, it := range items {
		r := s.reports[it.Original()]
		switch {
		case r == nil:
			orphans = slices.DeleteFunc(orphans, func(other *Item) bool { return other == it })
		case r.items[0] == it:
			orphans = append(orphans, r.items[1:]...)
			delete(s.reports, r.Key)
			l := s.languages[it.text.Lang]
			if len(r.items) > 1 {
				l.MarkChanged(r.CurrentStory()) // its copies may be placed elsewhere
			}
			l.Remove(&r.Article)
		default:
			r.items = slices.DeleteFunc(r.items, func(other *Item) bool { return other == it })
		}
		it.Place = nil
	}
	return orphans
}

// add places items, in their order. Each language is clustered apart, since
// its terms would otherwise link just by sharing it.
func (s *stories) add(items []*Item) {
	arrivals := map[string][]*story.Article{}
	for _, it := range items {
		code := it.text.Lang
		if r := s.reports[it.Original()]; r != nil {
			r.items = append(r.items, it)
			if home := r.CurrentStory(); home != nil {
				s.languages[code].MarkChanged(home)
			}
			continue
		}
		r := newReport(it)
		it.Place = &r.Place
		s.reports[r.Key] = r
		arrivals[code] = append(arrivals[code], &r.Article)
	}
	for code, articles := range arrivals {
		s.language(code).Add(articles)
	}
}

// changes fills in what has changed in a slice's stories.
func (s *stories) changes(slice *Slice) {
	for _, code := range slices.Sorted(maps.Keys(s.languages)) {
		l := s.languages[code]
		changed, moved := l.Changes()
		for _, a := range moved {
			slice.Placed = append(slice.Placed, s.reports[a.Key].items[0])
		}
		clusters, isTopic := make([]Cluster, len(changed)), make([]bool, len(changed))
		l.describe(len(changed), func(b *clusterBuilder, i int) { clusters[i], isTopic[i] = b.topic(changed[i]) })
		for i, st := range changed {
			if isTopic[i] {
				slice.Clusters = append(slice.Clusters, clusters[i])
			} else {
				slice.Unclustered = s.appendItems(slice.Unclustered, st.Articles())
			}
		}
	}
	sortClusters(slice.Clusters)
}

// batchStories returns the stories of items that have been read.
func batchStories(items []*Item) (clusters []Cluster) {
	s, _ := newStories(0, nil, nil)
	s.add(items)
	for _, code := range slices.Sorted(maps.Keys(s.languages)) {
		l := s.languages[code]
		found, articles := l.Changes()
		seconds := make([]*story.Story, len(articles))
		l.describe(len(articles), func(b *clusterBuilder, i int) { seconds[i] = b.SecondStory(articles[i]) })
		also := map[*story.Story][]*story.Article{}
		for i, second := range seconds {
			if second != nil {
				also[second] = append(also[second], articles[i])
			}
		}
		described := make([]Cluster, len(found))
		l.describe(len(found), func(b *clusterBuilder, i int) { described[i] = b.inBatch(found[i], also[found[i]]) })
		clusters = append(clusters, slices.DeleteFunc(described, func(c Cluster) bool { return len(c.Items) == 0 })...)
	}
	sortClusters(clusters)
	return clusters
}

func (s *stories) appendItems(items []*Item, articles []*story.Article) []*Item {
	for _, a := range articles {
		items = append(items, s.reports[a.Key].items...)
	}
	return items
}
