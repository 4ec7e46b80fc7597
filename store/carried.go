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

func packBoilerplate(b window.PublisherBoilerplate) record {
	if len(b.Counts) == 0 {
		return nil
	}
	return append(record(nil).text(b.Source).time(b.Seen), b.Counts...)
}

func unpackBoilerplate(data []byte) window.PublisherBoilerplate {
	r := read(data)
	b := window.PublisherBoilerplate{Source: strings.Clone(r.text()), Seen: r.time()}
	b.Counts = bytes.Clone(data[r.at:])
	return b
}

func packBackground(b window.Background) record {
	if b.Texts == 0 {
		return nil
	}
	r := record(nil).text(b.Lang).time(b.Updated).int(b.Texts).int(len(b.TextsWith))
	for _, key := range slices.Sorted(maps.Keys(b.TextsWith)) {
		r = r.text(key).int(b.TextsWith[key])
	}
	return r
}

func unpackBackground(data []byte) window.Background {
	r := read(data)
	b := window.Background{Lang: r.text(), Updated: r.time(), Texts: r.int(), TextsWith: map[string]int{}}
	for range r.count() {
		key := r.text()
		b.TextsWith[key] = r.int()
	}
	return b
}
