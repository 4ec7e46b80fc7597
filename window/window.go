// Package window slices a desk's articles by time, and keeps them clustered.
// It is pure: the same articles and settings give the same clusters.
//
// To turn a list of articles into events, call lineage.Replay, which drives a Window.
package window

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

// A Window is the sliding set of a desk's recent articles.
type Window struct {
	settings Settings
	reader   *terms.Reader
	copies   copies
	items    []*Item  // in (time, id) order
	stories  *stories // empty for islands
	unplaced []*Item  // held items that stories has yet to take
	departed int      // items that have left since the reader's vocabulary was new

	end        time.Time // of the last Close
	lastNumber uint64    // the highest that an item has had
}

// vocabularyLife returns how many articles may leave a window of the given size
// before its vocabulary is renewed. A renewal reads the window again, which then
// adds a quarter to the cost of reading, or an eighth where memory is no concern.
// A fixed number would let a small desk's memory grow for months.
func vocabularyLife(held int) int { return min(8*held+1000, 4*held+10_000) }

// TopicLinks is how many links a cluster must share with a topic to continue it.
const TopicLinks = 2

// A PublisherBoilerplate is what has been learned of one publisher's boilerplate.
type PublisherBoilerplate = terms.PublisherBoilerplate

// A Background is how common the terms of one language have been.
type Background = terms.Background

// A Slice is a closed window, and how it differs from the one before. It is valid
// until the next Close, after which its methods panic.
type Slice struct {
	End     time.Time
	Items   []*Item // in (time, id) order
	Arrived []*Item // those of Items that are new
	Left    []*Item // those that have grown too old

	// Clusters are those that are new or have been re-formed, largest first, and
	// Unclustered are the items that were looked at and are in none. Any other cluster
	// is as it was, less what has Left. Only one with TopicLinks links counts.
	Clusters    []Cluster
	Unclustered []*Item
	// Complete says that all the items were clustered, so there are no other clusters.
	Complete bool

	// These have changed since the last Close. Store them, to give New as a Memory.
	Placed       []*Item // those whose Places have changed
	Boilerplates []PublisherBoilerplate
	Backgrounds  []Background

	window *Window
}

// Memory is what a window needs to go on from an earlier one: the latest that
// its Slices gave. The zero Memory starts afresh.
type Memory struct {
	// Held are the last window's items, with their Repeats and Places. Those
	// that lack a Place are placed by the next Close.
	Held         []*Item
	Boilerplates []PublisherBoilerplate
	Backgrounds  []Background
}

// New returns a window that goes on from m.
func New(s Settings, m Memory) *Window {
	options := s.termOptions()
	options.Whole = true // a watched name counts wherever it stands
	w := &Window{settings: s.Effective(), reader: terms.NewReader(options, m.Boilerplates), copies: copies{}}
	w.items = slices.SortedFunc(slices.Values(m.Held), compareItems)
	w.reread(m.Backgrounds)
	for _, it := range w.items {
		w.copies.add(it)
		w.lastNumber = max(w.lastNumber, it.Number, it.CopyOf)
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
	w := Window{reader: terms.NewReader(s.termOptions(), nil)}
	w.read(items)
	if s.Method == Islands {
		return findIslands(items, s, 0)
	}
	make(copies, 2*len(items)).mark(items)
	return batchStories(items)
}

// Close moves the window's end forward, admits the items that have arrived
// since the last close and sets their Repeats. Those that are too old for the
// window are ignored. It panics if end is not after the last one, or if an item
// was not published before end; [Settings.FirstWindow] says when an item is due.
func (w *Window) Close(end time.Time, arrived []*Item) Slice {
	w.admit(end, arrived)
	// A vocabulary only grows, so start a new one now and then.
	if w.departed > vocabularyLife(len(w.items)) {
		w.reread(w.stories.backgrounds())
	}
	start := end.Add(-w.settings.Length)
	isOld := func(it *Item) bool { return it.Published.Before(start) }
	s := Slice{End: end, Arrived: slices.DeleteFunc(slices.Clone(arrived), isOld), window: w}
	slices.SortFunc(s.Arrived, compareItems)
	for len(w.items) > 0 && isOld(w.items[0]) {
		w.copies.remove(w.items[0])
		s.Left = append(s.Left, w.items[0])
		w.items[0] = nil // or the array would keep it in memory
		w.items = w.items[1:]
		w.departed++
	}
	w.reader.Advance(end)
	w.read(s.Arrived)
	w.copies.mark(s.Arrived)
	w.items = merge(w.items, s.Arrived)
	s.Items = w.items
	s.Boilerplates = w.reader.Learned()

	if w.settings.Method == Islands {
		s.Complete = len(s.Arrived)+len(s.Left) > 0
		if s.Complete {
			s.Clusters = findIslands(w.items, w.settings, TopicLinks)
		}
		return s
	}
	s.Complete = len(w.unplaced) > 0
	s.Backgrounds = w.stories.updateBackgrounds(end)
	again := append(slices.DeleteFunc(w.unplaced, isOld), w.stories.remove(s.Left)...)
	slices.SortFunc(again, compareItems)
	w.stories.add(append(again, s.Arrived...))
	w.stories.changes(&s)
	w.unplaced = nil
	return s
}

// ReadAhead does the part of a Close that needs no order, for items that are to
// arrive. It changes no result. One other goroutine may call it at any time.
func (w *Window) ReadAhead(items []*Item) {
	if len(items) == 0 {
		return
	}
	for i, text := range w.reader.Scan(articlesOf(items)) {
		items[i].hold(text)
	}
}

// read gives new items their texts and their Boilerplate.
func (w *Window) read(items []*Item) {
	if len(items) == 0 {
		return
	}
	w.ReadAhead(slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return it.text != nil && w.reader.Current(it.text) }))
	w.reader.Learn(textsOf(items))
	for _, it := range items {
		it.Boilerplate = it.text.Boilerplate
	}
}

// reread rebuilds all that follows from the held items, in a new vocabulary.
func (w *Window) reread(backgrounds []Background) {
	boilerplate := make([][]byte, len(w.items))
	for i, it := range w.items {
		boilerplate[i] = it.Boilerplate
	}
	for i, text := range w.reader.Reread(articlesOf(w.items), boilerplate) {
		w.items[i].hold(text)
	}
	w.stories = new(stories)
	if w.settings.Method == Stories {
		w.stories, w.unplaced = newStories(w.settings.Length, w.items, backgrounds)
	}
	w.departed = 0
}

// merge adds sorted items to a sorted list, moving only those that come after them.
func merge(list, items []*Item) []*Item {
	unmoved := len(list)
	list = append(list, items...)
	for i, it := range slices.Backward(items) {
		at, _ := slices.BinarySearchFunc(list[:unmoved], it, compareItems)
		copy(list[at+i+1:], list[at:unmoved])
		list[at+i] = it
		unmoved = at
	}
	return list
}
