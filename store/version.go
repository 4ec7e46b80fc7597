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
	Thread     uint64    // its number; 0 in what format 1 stored
	Peak       time.Time // the window in which it had been largest
	Started    time.Time // when its first report was published
	First      uint64    // an article's number, as are Headline and Articles
	Headline   uint64
	Articles   []uint64 // in (time, id) order
	Terms      []string // as people write them, most telling first

	// Counterparts are the numbers of the same story in the desk's other languages,
	// one for each. They are in the same windows, and list this one in turn.
	Counterparts []uint64
}

const (
	versionTerms = 12
	leadingTerms = 5
)

func versionOf(t *lineage.Topic) Version {
	v := Version{
		Identity: t.Identity, Lang: t.Lang, Label: t.Label, Tags: t.Tags, Publishers: t.Publishers, Thread: t.Thread,
		Peak: t.Peak.End, Started: t.First.Published, First: t.First.Number, Headline: t.Headline,
		Articles: make([]uint64, len(t.Items)), Terms: window.Words(t.Terms[:min(len(t.Terms), versionTerms)]),
		Counterparts: t.Counterparts,
	}
	for i, it := range t.Items {
		v.Articles[i] = it.Number
	}
	return v
}

// Without returns those of the version's articles that another lacks.
func (v Version) Without(other Version) []uint64 {
	others := slices.Sorted(slices.Values(other.Articles))
	return slices.DeleteFunc(slices.Clone(v.Articles), func(number uint64) bool {
		_, found := slices.BinarySearch(others, number)
		return found
	})
}

// An outline is a packed Version, split where changes stop mattering.
type outline struct {
	facts    record
	terms    []string
	articles int
	thread   uint64
}

func newOutline(v Version) *outline {
	facts := make(record, 0, 128+2*len(v.Articles)).time(v.Emerged).time(v.Surged).time(v.Changed).
		text(v.Lang).text(v.Label).texts(v.Tags).int(v.Publishers).uint(v.Headline).numbers(v.Articles).
		uint(v.Thread).time(v.Peak).time(v.Started).uint(v.First).numbers(v.Counterparts)
	return &outline{facts, v.Terms, len(v.Articles), v.Thread}
}

func (o *outline) record() record { return append(record(nil).texts(o.terms), o.facts...) }

func (o *outline) same(p *outline) bool {
	a := o.terms[:min(len(o.terms), leadingTerms)]
	b := p.terms[:min(len(p.terms), leadingTerms)]
	return bytes.Equal(o.facts, p.facts) && len(a) == len(b) &&
		!slices.ContainsFunc(a, func(term string) bool { return !slices.Contains(b, term) })
}

func unpackVersion(identity lineage.Identity, k, data []byte) Version {
	v, r := unpackVersionStart(identity, k, data)
	if !v.Gone {
		v.Thread = r.uint()
		v.Peak = r.time()
		v.Started = r.time()
		v.First = r.uint()
		if counterparts := r.numbers(); len(counterparts) > 0 {
			v.Counterparts = counterparts
		}
	}
	return v
}

// unpackVersionStart reads as much of a version as all formats have in common.
func unpackVersionStart(identity lineage.Identity, k, data []byte) (Version, *reader) {
	v := Version{Identity: identity, Since: lastTime(k), Gone: len(data) == 0}
	r := read(data)
	if v.Gone {
		return v, r
	}
	v.Terms = r.texts()
	v.Heir = ""
	v.Emerged = r.time()
	v.Surged = r.time()
	v.Changed = r.time()
	v.Lang = r.text()
	v.Label = r.text()
	v.Tags = r.texts()
	v.Publishers = r.int()
	v.Headline = r.uint()
	v.Articles = r.numbers()
	return v, r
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

// AtPeak returns the topic as it stood at its largest, as of a version.
func (d *Desk) AtPeak(v Version) Version {
	if peak, ok := d.Version(v.Number, v.Peak); ok {
		return peak
	}
	for oldest := range d.History(v.Number) { // retention has taken the peak, and this is nearest
		return oldest
	}
	return v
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
