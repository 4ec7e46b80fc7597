package store

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

// A Version is a topic as it stood from one window until its next version. One
// is stored only when something here changes, beyond the lesser terms and the
// order of the leading ones.
type Version struct {
	lineage.Identity           // with Emerged, Surged and Changed as they were then
	Since            time.Time // the end of its first window
	Gone             bool      // the topic was in no window, and the fields below are empty

	Lang       string
	Label      string
	Tags       []string
	Publishers int
	Headline   uint64   // an article's number, as are Articles and Also
	Articles   []uint64 // in (time, id) order
	Also       []uint64
	Terms      []string // as people write them, most telling first
}

const (
	versionTerms = 12
	leadingTerms = 5
)

// An outline is a packed Version, split where changes stop mattering.
type outline struct {
	facts    record
	terms    []string
	articles int
}

// pack fills o from a topic, reusing its memory.
func (o *outline) pack(t *lineage.Topic) {
	var headline uint64
	if t.Headline != nil {
		headline = t.Headline.Number
	}
	o.facts = o.facts[:0].time(t.Emerged).time(t.Surged).time(t.Changed).text(t.Lang).text(t.Label).texts(t.Tags).
		int(t.Publishers).uint(headline).items(t.Items).items(t.Also)
	o.terms, o.articles = o.terms[:0], len(t.Items)
	for _, term := range t.Terms[:min(len(t.Terms), versionTerms)] {
		o.terms = append(o.terms, term.Word)
	}
}

func (o *outline) record() record { return append(record(nil).texts(o.terms), o.facts...) }

func unpackOutline(data []byte, articles int) *outline {
	r := read(data)
	terms := r.texts()
	return &outline{facts: bytes.Clone(data[r.at:]), terms: terms, articles: articles}
}

func (o *outline) same(p *outline) bool {
	a, b := o.terms[:min(len(o.terms), leadingTerms)], p.terms[:min(len(p.terms), leadingTerms)]
	return bytes.Equal(o.facts, p.facts) && len(a) == len(b) &&
		!slices.ContainsFunc(a, func(term string) bool { return !slices.Contains(b, term) })
}

// items writes numbers as differences, which are small since members are in
// time order and numbers nearly so.
func (r record) items(items []*window.Item) record {
	r = r.int(len(items))
	var last uint64
	for _, it := range items {
		r, last = r.int(int(it.Number-last)), it.Number
	}
	return r
}

func (r *reader) numbers() []uint64 {
	numbers := make([]uint64, r.count())
	var last uint64
	for i := range numbers {
		last += uint64(r.int64())
		numbers[i] = last
	}
	return numbers
}

func unpackVersion(identity lineage.Identity, k, data []byte) Version {
	v := Version{Identity: identity, Since: lastTime(k), Gone: len(data) == 0}
	if v.Gone {
		return v
	}
	r := read(data)
	v.Terms, v.Heir = r.texts(), ""
	v.Emerged, v.Surged, v.Changed = r.time(), r.time(), r.time()
	v.Lang, v.Label, v.Tags, v.Publishers = r.text(), r.text(), r.texts(), r.int()
	v.Headline, v.Articles, v.Also = r.uint(), r.numbers(), r.numbers()
	return v
}

// versionsBack scans a topic's versions from the one in force at the given time.
func (d *Desk) versionsBack(number uint64, at time.Time) iter.Seq2[[]byte, []byte] {
	return d.bucket(versionsBucket).scanBack(numberKey(number), numberKey(number).time(at.Add(1)))
}

// Version returns the numbered topic as it last stood in a window at or before
// the given time. It is never Gone.
func (d *Desk) Version(number uint64, at time.Time) (Version, bool) {
	for k, data := range d.versionsBack(number, at) {
		if len(data) > 0 {
			identity, _ := d.Identity(number)
			return unpackVersion(identity, k, data), true
		}
	}
	return Version{}, false
}

// History yields the numbered topic's versions, oldest first.
func (d *Desk) History(number uint64) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		identity, _ := d.Identity(number)
		for k, data := range d.bucket(versionsBucket).scan(numberKey(number), numberKey(number+1)) {
			if !yield(unpackVersion(identity, k, data)) {
				return
			}
		}
	}
}
