package lineage

import (
	"slices"
	"sort"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A language counts the window's articles in one language. A topic is held
// against these alone, so that feeds in other languages leave its alerts as they are.
type language struct {
	publishers map[string]int // articles, by publisher
	published  []time.Time    // in order
}

// languages are those that the window has, by code.
type languages map[string]*language

func (all languages) add(it *window.Item) {
	l := all[it.Language]
	if l == nil {
		l = &language{publishers: map[string]int{}}
		all[it.Language] = l
	}
	l.publishers[it.Publisher]++
	at := sort.Search(len(l.published), func(i int) bool { return l.published[i].After(it.Published) })
	l.published = slices.Insert(l.published, at, it.Published)
}

// remove takes out the window's oldest item.
func (all languages) remove(it *window.Item) {
	l := all[it.Language]
	l.published = l.published[1:]
	l.publishers[it.Publisher]--
	if l.publishers[it.Publisher] == 0 {
		delete(l.publishers, it.Publisher)
	}
	if l.articles() == 0 {
		delete(all, it.Language)
	}
}

func (all languages) articles() (sum int) {
	for _, l := range all {
		sum += l.articles()
	}
	return sum
}

// anySince reports whether any article was published at or after a time.
func (all languages) anySince(t time.Time) bool {
	for _, l := range all {
		if l.before(t) < l.articles() {
			return true
		}
	}
	return false
}

func (l *language) articles() int { return len(l.published) }

// before returns how many of the articles were published before a time.
func (l *language) before(t time.Time) int {
	at, _ := slices.BinarySearchFunc(l.published, t, time.Time.Compare)
	return at
}
