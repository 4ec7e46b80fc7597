// Package window slices a desk's articles by time, and clusters each slice.
// It is pure: the same articles and settings give the same clusters.
package window

import (
	"slices"
	"sync"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

// A Window is the sliding set of a desk's recent articles.
type Window struct {
	// Terse leaves each story undescribed until it is asked for. That saves a
	// tenth of the work for a caller that looks at few of them.
	Terse bool

	settings Settings
	reader   *terms.Reader
	copies   copies
	last     Slice
	departed int // items that have left since the reader's vocabulary was new
}

// TopicLinks is how many links a cluster must share with a topic to continue it.
const TopicLinks = 2

// A Habit is what has been learned of one publisher's boilerplate.
type Habit = terms.Habit

// A Slice is a closed window.
type Slice struct {
	End   time.Time
	Items []*Item // in (time, id) order

	// Clusters returns those with two links or more, largest first; no other
	// could go on as a topic. The first call does the work. Slices may do that
	// side by side, but not during a Close.
	Clusters func() []Cluster
}

// New returns a window that goes on from an earlier one, given the items that
// it last held, with their Readings, and the latest Habit of each publisher.
func New(s Settings, held []*Item, habits []Habit) *Window {
	s.Depth = 1 // only the top islands go on as topics
	w := &Window{settings: s, reader: terms.NewReader(s.reading(), habits), copies: copies{}}
	w.last.Items = slices.SortedFunc(slices.Values(held), compareItems)
	w.reread(w.last.Items)
	for _, it := range w.last.Items {
		w.copies.add(it)
	}
	return w
}

// Batch clusters articles as one slice, whatever their times, learning from
// all of them. Items are numbered by their place in articles.
func Batch(s Settings, articles []stream.Article) []Cluster {
	items := make([]*Item, len(articles))
	for i := range articles {
		items[i] = &Item{Article: &articles[i], Number: uint64(i + 1)}
	}
	slices.SortFunc(items, compareItems)
	New(s, nil, nil).admit(items)
	return input{items: items, texts: textsOf(items)}.cluster(s)
}

// Close moves the window's end forward, admits the items that have arrived
// since the last close and sets their Readings. Each of them must be published
// before end. Those that are too old for the window are ignored.
func (w *Window) Close(end time.Time, arrived []*Item) Slice {
	start := end.Add(-w.settings.Length)
	isOld := func(it *Item) bool { return it.Published.Before(start) }
	arrived = slices.DeleteFunc(slices.SortedFunc(slices.Values(arrived), compareItems), isOld)
	held := w.last.Items
	for ; len(held) > 0 && isOld(held[0]); held = held[1:] {
		w.copies.remove(held[0])
		w.departed++
	}
	if len(arrived) == 0 && len(held) == len(w.last.Items) && !w.last.End.IsZero() {
		w.last.End = end
		return w.last
	}
	// A vocabulary only grows, so start a new one now and then.
	if w.departed > 4*len(held)+1000 {
		w.reread(held)
	}
	w.admit(arrived)
	items := merge(held, arrived)
	in := input{items: items, texts: textsOf(items), links: TopicLinks, terse: w.Terse}
	w.last = Slice{end, items, sync.OnceValue(func() []Cluster { return in.cluster(w.settings) })}
	return w.last
}

// Learned returns the habits that have changed since it was last called.
func (w *Window) Learned() []Habit { return w.reader.Learned() }

func (w *Window) admit(items []*Item) {
	for i, text := range w.reader.Read(articlesOf(items)) {
		it := items[i]
		it.text, it.Boilerplate = text, text.Boilerplate
		it.CopyOf = w.copies.original(it)
		w.copies.add(it)
	}
}

func (w *Window) reread(items []*Item) {
	boilerplate := make([][]byte, len(items))
	for i, it := range items {
		boilerplate[i] = it.Boilerplate
	}
	for i, text := range w.reader.Reread(articlesOf(items), boilerplate) {
		items[i].text = text
	}
	w.departed = 0
}

func compareItems(a, b *Item) int { return stream.Compare(a.Article, b.Article) }

// merge returns a new list of the items of two sorted lists.
func merge(many, few []*Item) []*Item {
	all := make([]*Item, 0, len(many)+len(few))
	for _, it := range few {
		before, _ := slices.BinarySearchFunc(many, it, compareItems)
		all, many = append(append(all, many[:before]...), it), many[before:]
	}
	return append(all, many...)
}

func textsOf(items []*Item) []*terms.Text {
	texts := make([]*terms.Text, len(items))
	for i, it := range items {
		texts[i] = it.text
	}
	return texts
}

func articlesOf(items []*Item) []*stream.Article {
	articles := make([]*stream.Article, len(items))
	for i, it := range items {
		articles[i] = it.Article
	}
	return articles
}
