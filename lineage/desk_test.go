package lineage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var start = time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

// A desk feeds a lineage the clusters that a test dictates, beside one-off
// articles. A twin, restarted from its outcomes at every window, must agree.
type desk struct {
	t        *testing.T
	settings Settings
	lineage  *Lineage
	state    []byte
	topics   map[uint64][]byte
	threads  map[uint64][]byte

	end        time.Time
	publishers int  // of the one-offs
	oneOffs    int  // an hour
	reads      bool // whether items get their texts, which takes time
	items      []*window.Item
	held       []*window.Item // by the last window
	stories    []*story
	events     []Event // not yet expected, and without those of growth
	growth     []Event
	history    Outcome // all of its Moves, Shifts and Relationships
}

// A story is a cluster whose links join its first term to each of the others.
type story struct {
	terms []string
	items []*window.Item

	shownTerms []string // as of the last window
	shownItems []*window.Item
}

func newDesk(t *testing.T, adjust ...func(*desk)) *desk {
	d := &desk{
		t: t, settings: Settings{Desk: "news", Window: window.Defaults()}, state: []byte("{}"), topics: map[uint64][]byte{}, threads: map[uint64][]byte{},
		end: start, publishers: 50, oneOffs: 24,
	}
	d.settings.Window.Hop = time.Hour
	for _, f := range adjust {
		f(d)
	}
	d.lineage = New(d.settings, Memory{}, nil)
	d.pass(24 * time.Hour)
	return d
}

func ofIslands(d *desk) { d.settings.Window.Method = window.Islands }

func ofLanguages(d *desk) { d.reads = true }

func (d *desk) story(terms string) *story {
	s := &story{terms: strings.Fields(terms)}
	d.stories = append(d.stories, s)
	return s
}

// report adds an article from each of n publishers to the next window.
func (d *desk) report(s *story, n int, edits ...func(*window.Item)) {
	for range n {
		number := len(d.items) + 1
		it := &window.Item{Number: uint64(number), Language: "en", Article: &stream.Article{
			ID: fmt.Sprint(number), Lang: "en", Title: fmt.Sprint("Report ", number), Published: d.end, Source: fmt.Sprint("outlet", number%d.publishers),
		}}
		for _, edit := range edits {
			edit(it)
		}
		it.Publisher = it.SourceKey()
		d.items, s.items = append(d.items, it), append(s.items, it)
	}
}

func (d *desk) inWindow(items []*window.Item) []*window.Item {
	items = slices.DeleteFunc(slices.Clone(items), func(it *window.Item) bool { return d.end.Sub(it.Published) > d.settings.Window.Length })
	slices.SortFunc(items, func(a, b *window.Item) int {
		return cmp.Or(a.Published.Compare(b.Published), int(a.Number)-int(b.Number))
	})
	return items
}

func without(items, others []*window.Item) []*window.Item {
	drop := map[*window.Item]bool{}
	for _, it := range others {
		drop[it] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(it *window.Item) bool { return drop[it] })
}

// slice returns the stories that the test has changed, or all islands.
func (d *desk) slice() window.Slice {
	s := window.Slice{End: d.end, Items: d.inWindow(d.items), Complete: d.settings.Window.Method == window.Islands}
	s.Arrived, s.Left = without(s.Items, d.held), without(d.held, s.Items)
	var clustered []*window.Item
	for _, st := range d.stories {
		items, before := d.inWindow(st.items), d.inWindow(st.shownItems)
		if !s.Complete && slices.Equal(items, before) && slices.Equal(st.terms, st.shownTerms) {
			continue
		}
		st.shownItems, st.shownTerms, s.Unclustered = items, st.terms, slices.Concat(s.Unclustered, before)
		if len(items) < 2 {
			continue
		}
		c := window.Cluster{Lang: items[0].Language, Label: st.terms[0], Subjects: st.terms[:1], Items: items, Headlines: items}
		for i, term := range st.terms {
			c.Terms = append(c.Terms, window.Term{Key: term, Word: term})
			if i > 0 {
				c.Links = append(c.Links, window.Link{A: min(st.terms[0], term), B: max(st.terms[0], term)})
			}
			if !s.Complete {
				c.Profile = append(c.Profile, window.Weight{Key: term, Weight: 1})
			}
		}
		s.Clusters, clustered = append(s.Clusters, c), append(clustered, items...)
	}
	s.Unclustered = without(s.Unclustered, clustered)
	return s
}

// pass closes the windows of a span of time.
func (d *desk) pass(span time.Duration) {
	d.t.Helper()
	for until, hop := d.end.Add(span), d.settings.Window.Hop; d.end.Before(until); {
		d.report(&story{}, d.oneOffs*int(hop/time.Minute)/60)
		d.end = d.end.Add(hop)
		slice := d.slice()
		if d.reads {
			window.New(d.settings.Window, window.Memory{Held: slice.Arrived})
		}
		o := d.lineage.Step(slice)
		if got, want := d.outline(d.restartedStep(slice)), d.outline(o); got != want {
			d.t.Fatalf("after a restart the outcome is\n%s\nand not\n%s", got, want)
		}
		d.held = slice.Items
		for _, e := range o.Events[:len(o.Events)-1] {
			if e.Data.Was != nil {
				d.growth = append(d.growth, e)
			}
			if e.Type != Grew {
				d.events = append(d.events, e)
			}
		}
		h := &d.history
		h.Moves, h.Shifts, h.Relationships = append(h.Moves, o.Moves...), append(h.Shifts, o.Shifts...), append(h.Relationships, o.Relationships...)
	}
}

func (d *desk) outline(o Outcome) string {
	slices.Sort(o.ForgottenTopics)
	slices.Sort(o.ForgottenThreads)
	return string(d.encode(o))
}

func (d *desk) restartedStep(slice window.Slice) Outcome {
	m := Memory{Topics: decodeAll[*Topic](d, d.topics), Threads: decodeAll[*Thread](d, d.threads)}
	d.check(json.Unmarshal(d.state, &m.State))
	o := New(d.settings, m, d.held).Step(slice)
	d.state = d.encode(o.State)
	for _, number := range o.ForgottenTopics {
		delete(d.topics, number)
	}
	for _, number := range o.ForgottenThreads {
		delete(d.threads, number)
	}
	for _, t := range o.Topics {
		d.topics[t.Number] = d.encode(t)
	}
	for _, t := range o.Threads {
		d.threads[t.Number] = d.encode(t)
		if t.Heir != 0 {
			delete(d.threads, t.Number)
		}
	}
	return o
}

func decodeAll[T any](d *desk, stored map[uint64][]byte) (all []T) {
	for _, text := range stored {
		var value T
		d.check(json.Unmarshal(text, &value))
		all = append(all, value)
	}
	return all
}

func (d *desk) encode(value any) []byte {
	text, err := json.Marshal(value)
	d.check(err)
	return text
}

func (d *desk) check(err error) {
	if err != nil {
		d.t.Fatal(err)
	}
}

// expect passes a span of time, and compares the topic events since it was
// last called with a list such as "emerged dam, faded oil".
func (d *desk) expect(span time.Duration, want string) []Event {
	d.t.Helper()
	d.pass(span)
	var got []string
	for _, e := range d.events {
		got = append(got, e.Type.Word()+" "+e.Data.Label)
	}
	if strings.Join(got, ", ") != want {
		d.t.Fatalf("by %v: got %q, want %q", d.end.Sub(start), got, want)
	}
	events := d.events
	d.events = nil
	return events
}

// topic returns the live topic that holds a story's latest article.
func (d *desk) topic(s *story) *Topic {
	d.t.Helper()
	topics := d.lineage.Topics()
	at := slices.IndexFunc(topics, func(t *Topic) bool { return slices.Contains(t.Items, s.items[len(s.items)-1]) })
	if at < 0 {
		d.t.Fatalf("%s is no topic", s.terms[0])
	}
	return topics[at]
}
