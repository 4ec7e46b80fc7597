package store

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/search"
)

// Query reads a search that knows publishers as the editors do: by their names,
// and with their joined hosts. It is valid only inside the transaction.
func (tx *Tx) Query(text string) *search.Query {
	if tx.searched == nil {
		tx.searched = search.NewPublishers(tx.Publishers().namesOf)
	}
	return search.Parse(text).Among(tx.searched)
}

// namesOf returns the name of a source's publisher, and all its hosts.
func (p *Publishers) namesOf(source string) []string {
	publisher := p.Of(source)
	names := []string{publisher.Name, publisher.Key}
	for key := range p.edits {
		if p.root(key) == publisher.Key {
			names = append(names, key)
		}
	}
	return names
}

// A Place is where an article stands among those of all desks.
type Place struct {
	Published time.Time
	Number    uint64
	Desk      string
}

// Compare orders places by time.
func (p Place) Compare(q Place) int {
	return cmp.Or(p.Published.Compare(q.Published), cmp.Compare(p.Number, q.Number), cmp.Compare(p.Desk, q.Desk))
}

// Find returns when each article was published that a search finds in [from, to), by number.
func (d *Desk) Find(text string, from, to time.Time) map[uint64]time.Time {
	found := map[uint64]time.Time{}
	for number, published := range d.find(d.tx.Query(text), scope{instantOf(from), instantOf(to), math.MaxInt64}) {
		found[number] = published.time()
	}
	return found
}

// A Page asks for some of the articles that a query finds.
type Page struct {
	From, To time.Time // when they were published; To is excluded
	At       time.Time // when they must have been available
	Tag      string    // one that they must carry, or none
	Before   Place     // the last of the page before, or zero
	Limit    int       // 0 takes all
}

// Newest returns a page of what a query finds in the desks, newest first,
// how many articles all the pages have, and whether there is another page.
func Newest(desks []*Desk, q *search.Query, page Page) (places []Place, total int, more bool) {
	type hit struct {
		published instant
		number    uint64
		desk      string
	}
	newer := func(a, b hit) int {
		if a.published != b.published {
			return cmp.Compare(b.published, a.published)
		}
		return cmp.Or(cmp.Compare(b.number, a.number), cmp.Compare(b.desk, a.desk))
	}
	ceiling, floor := hit{published: math.MaxInt64}, instant(math.MinInt64)
	if page.Before != (Place{}) {
		ceiling = hit{instantOf(page.Before.Published), page.Before.Number, page.Before.Desk}
	}
	var hits []hit
	cut := func() {
		slices.SortFunc(hits, newer)
		if 0 < page.Limit && page.Limit < len(hits) {
			hits, floor, more = hits[:page.Limit], hits[page.Limit-1].published, true
		}
	}
	for _, d := range desks {
		within := scope{instantOf(page.From), instantOf(page.To), instantOf(page.At)}
		found := d.find(q, within)
		if page.Tag != "" {
			found = d.findTagged(q, page.Tag, within)
		}
		for number, published := range d.notTakenOver(found, desks, page.At) {
			total++
			if h := (hit{published, number, d.Name}); published >= floor && newer(ceiling, h) < 0 {
				hits = append(hits, h)
				if len(hits) == 2*page.Limit {
					cut()
				}
			}
		}
	}
	cut()
	for _, h := range hits {
		places = append(places, Place{h.published.time(), h.number, h.desk})
	}
	return places, total, more
}

// A scope is the articles that were published in [from, to), and available by a time.
type scope struct{ from, to, at instant }

func (s scope) holds(t stamp) bool {
	return s.from <= t.published && t.published < s.to && t.available <= s.at
}

// find yields the number and time of each article that a query finds, from the last to arrive.
func (d *Desk) find(q *search.Query, within scope) iter.Seq2[uint64, instant] {
	return func(yield func(uint64, instant) bool) {
		for k, data := range d.bucket(articlesBucket).scanBack(numberKey(d.indexEnd()), nil) {
			a := d.unpackArticle(data)
			if t := stampOf(a); within.holds(t) && q.Matches(a) && !yield(lastNumber(k), t.published) {
				return
			}
		}
		selector := q.Selector()
		var places []uint
		for k, data := range d.bucket(segmentsBucket).scanBack(nil, nil) {
			s := d.unpackSegment(k, data)
			if s.newest < within.from || s.oldest >= within.to || s.oldest > within.at {
				continue
			}
			s.open()
			found := selector.Select(s)
			found.InPlaceDifference(s.gone)
			places = found.AppendTo(places[:0])
			for _, i := range slices.Backward(places) {
				if t := s.stamp(i); within.holds(t) && !yield(s.first+uint64(i), t.published) {
					return
				}
			}
		}
	}
}
