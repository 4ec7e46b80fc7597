package store

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/story"
)

// These are what a window carries from one close to the next. Each packs what
// is no longer carried as nil, which deletes it.

func packPlace(p *story.Place) record {
	if p == nil {
		return nil
	}
	r := make(record, 0, 48+len(p.Weights)).uint(p.Rank).numbers(p.Near).uint(p.Story).uint(p.Parent).int(int(p.Latest)).bool(p.Reviewed)
	return r.text(string(p.Weights))
}

func unpackPlace(data []byte) *story.Place {
	if data == nil {
		return nil
	}
	r := read(data)
	p := &story.Place{Rank: r.uint(), Near: r.numbers(), Story: r.uint(), Parent: r.uint(), Latest: r.int64(), Reviewed: r.bool()}
	p.Weights = []byte(r.text())
	return p
}

func packHabit(h window.Habit) record {
	if len(h.Counts) == 0 {
		return nil
	}
	return append(record(nil).text(h.Source).time(h.Seen), h.Counts...)
}

func unpackHabit(data []byte) window.Habit {
	r := read(data)
	h := window.Habit{Source: strings.Clone(r.text()), Seen: r.time()}
	h.Counts = bytes.Clone(data[r.at:])
	return h
}

func packBackground(b window.Background) record {
	if b.Texts == 0 {
		return nil
	}
	r := record(nil).text(b.Lang).time(b.Updated).int(b.Texts).int(len(b.Holders))
	for _, key := range slices.Sorted(maps.Keys(b.Holders)) {
		r = r.text(key).int(b.Holders[key])
	}
	return r
}

func unpackBackground(data []byte) window.Background {
	r := read(data)
	b := window.Background{Lang: r.text(), Updated: r.time(), Texts: r.int(), Holders: map[string]int{}}
	for range r.count() {
		key := r.text()
		b.Holders[key] = r.int()
	}
	return b
}
