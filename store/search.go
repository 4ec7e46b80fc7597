package store

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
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
	times, articles *bolt.Cursor
	read            uint64 // the number that the articles cursor is at
}

// walk starts at the last article before a place. It is nil if there is none.
func (d *Desk) walk(before Place) *walk {
	times, articles := d.bucket(timesBucket).bolt, d.bucket(articlesBucket).bolt
	if times == nil || articles == nil {
		return nil
	}
	w := &walk{Place: Place{Desk: d.Name}, times: times.Cursor(), articles: articles.Cursor()}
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
	var k, data []byte
	if w.read == w.Number+1 { // most articles arrive in order of time
		k, data = w.articles.Prev()
	} else {
		k, data = w.articles.Seek(numberKey(w.Number))
	}
	if w.read = w.Number; k == nil || lastNumber(k) != w.Number {
		panic(badRecord("an index names a missing article"))
	}
	// Each field is folded as it is met. To skip ahead to the next would wait on memory.
	r := reader{data: data}
	_, _ = r.bytes(), r.time() // id, published
	words.add(r.bytes())       // title
	words.add(r.bytes())       // body
	r.bytes()                  // link
	words.add(r.bytes())       // source
	return words.found()
}

// bytes is text without a copy, and so is valid only inside the transaction.
func (r *reader) bytes() []byte {
	n := r.count()
	r.at += n
	return r.data[r.at-n : r.at]
}

// Numbered returns those of the numbered articles that retention has kept.
func (d *Desk) Numbered(numbers []uint64) []*window.Item {
	items := make([]*window.Item, 0, len(numbers))
	for _, number := range numbers {
		if it := d.Item(number); it != nil {
			items = append(items, it)
		}
	}
	return items
}

// An EventFilter chooses events. A zero field chooses all.
type EventFilter struct {
	Desk, Subject string
	Types         []lineage.Type
	Until         time.Time
	Words         *Words // anywhere in the JSON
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
		(f.Until.IsZero() || !end.After(f.Until))
	if !chosen || f.Words == nil || len(f.Words.phrases) == 0 {
		return chosen
	}
	f.Words.add(data[r.at:])
	return f.Words.found()
}
