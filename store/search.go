package store

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/lineage"
)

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

// Search yields the place of every article that was published from a time on
// and stands before a place, newest first, and whether it holds the words. It
// reads the articles themselves, so no index slows a commit or grows the file.
func Search(desks []*Desk, words *Words, from time.Time, before Place) iter.Seq2[Place, bool] {
	return func(yield func(Place, bool) bool) {
		var walks []*walk
		for _, d := range desks {
			if w := d.walk(before); w != nil {
				walks = append(walks, w)
			}
		}
		for len(walks) > 0 {
			w := slices.MaxFunc(walks, func(a, b *walk) int { return a.Compare(b.Place) })
			if w.Published.Before(from) || !yield(w.Place, w.holds(words)) {
				return
			}
			if !w.move(w.times.Prev()) {
				walks = slices.DeleteFunc(walks, func(other *walk) bool { return other == w })
			}
		}
	}
}

// A walk goes back through one desk's articles.
type walk struct {
	Place
	times    *bolt.Cursor
	articles bucket
	found    map[uint64]uint64 // by block, a bit for each article that holds the words
}

// block is how many articles are searched at once. Reading them in the file's
// order is much quicker than in the order of their times.
const block = 64

// walk starts at the last article before a place. It is nil if there is none.
func (d *Desk) walk(before Place) *walk {
	times := d.bucket(timesBucket).bolt
	if times == nil {
		return nil
	}
	w := &walk{Place: Place{Desk: d.Name}, times: times.Cursor(), articles: d.bucket(articlesBucket), found: map[uint64]uint64{}}
	ok := w.move(w.times.Seek(timeKey(before.Published).number(before.Number))) || w.move(w.times.Last())
	for ok && w.Compare(before) >= 0 {
		ok = w.move(w.times.Prev())
	}
	if !ok {
		return nil
	}
	return w
}

func (w *walk) move(k, _ []byte) bool {
	if k != nil {
		w.Number, w.Published = lastNumber(k), lastTime(k[:len(k)-8])
	}
	return k != nil
}

func (w *walk) holds(words *Words) bool {
	if len(words.phrases) == 0 {
		return true
	}
	first := w.Number / block * block
	found, ok := w.found[first]
	if !ok {
		for k, data := range w.articles.scan(numberKey(first), numberKey(first+block)) {
			if words.inArticle(data) {
				found |= 1 << (lastNumber(k) % block)
			}
		}
		w.found[first] = found
	}
	return found&(1<<(w.Number%block)) != 0
}

// inArticle reads a packed article in place.
func (w *Words) inArticle(data []byte) bool {
	r := reader{data: data}
	_, _ = r.bytes(), r.time() // id, published
	w.add(r.bytes())           // title
	w.add(r.bytes())           // body
	r.bytes()                  // link
	w.add(r.bytes())           // source
	return w.found()
}

// bytes is text without a copy, and so is valid only inside the transaction.
func (r *reader) bytes() []byte {
	n := r.count()
	r.at += n
	return r.data[r.at-n : r.at]
}

// An EventFilter chooses events. A zero field chooses all.
type EventFilter struct {
	Desk, Subject string
	Types         []lineage.Type
	From, To      time.Time // To is excluded
	Words         *Words    // anywhere in the JSON
}

// FindEvents yields the chosen events that lie beyond a position: after it, or
// else before it and newest first, where position 0 stands for the log's end.
func (tx *Tx) FindEvents(f EventFilter, position uint64, forward bool) iter.Seq[Entry] {
	log := tx.bucket(eventsBucket).scanBack(nil, numberKey(cmp.Or(position, math.MaxUint64)))
	if forward {
		log = tx.bucket(eventsBucket).scan(append(numberKey(position), 0), nil)
	}
	return entries(func(yield func(k, data []byte) bool) {
		for k, data := range log {
			if f.takes(data) && !yield(k, data) {
				return
			}
		}
	})
}

// takes reads an entry in place, since most of the log is passed over.
func (f EventFilter) takes(data []byte) bool {
	r := reader{data: data}
	head := reader{data: r.bytes()}
	desk, kind, subject, end := head.bytes(), head.bytes(), head.bytes(), head.time()
	chosen := (f.Desk == "" || f.Desk == string(desk)) && (f.Subject == "" || f.Subject == string(subject)) &&
		(len(f.Types) == 0 || slices.ContainsFunc(f.Types, func(t lineage.Type) bool { return string(t) == string(kind) })) &&
		!end.Before(f.From) && (f.To.IsZero() || end.Before(f.To))
	if !chosen || f.Words == nil || len(f.Words.phrases) == 0 {
		return chosen
	}
	f.Words.add(data[r.at:])
	return f.Words.found()
}
