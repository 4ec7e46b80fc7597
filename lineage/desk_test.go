package lineage

import (
	"fmt"
	"maps"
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
// articles. A twin, restarted from its checkpoints at every window, must agree.
type desk struct {
	t        *testing.T
	settings Settings
	lineage  *Lineage
	state    []byte
	streams  map[uint64][]byte

	end        time.Time
	publishers int // of the one-offs
	oneOffs    int // an hour
	items      []*window.Item
	stories    []*story
	topics     []Topic
	events     []Event // not yet expected
}

// A story is a cluster whose links join its first term to each of the others.
type story struct {
	terms    []string
	items    []*window.Item
	cohesion float64
	hidden   bool
}

func newDesk(t *testing.T, adjust ...func(*desk)) *desk {
	d := &desk{
		t: t, settings: Settings{Desk: "news", Window: window.Defaults()}, state: []byte("{}"), streams: map[uint64][]byte{},
		end: start, publishers: 50, oneOffs: 24,
	}
	d.settings.Window.Hop = time.Hour
	for _, f := range adjust {
		f(d)
	}
	d.lineage = New(d.settings, State{}, nil)
	d.pass(24 * time.Hour)
	return d
}

func (d *desk) story(terms string) *story {
	s := &story{terms: strings.Fields(terms), cohesion: 0.4}
	d.stories = append(d.stories, s)
	return s
}

// report adds an article from each of n publishers to the next window.
func (d *desk) report(s *story, n int, edits ...func(*window.Item)) {
	for range n {
		number := len(d.items) + 1
		it := &window.Item{Number: uint64(number), Article: &stream.Article{
			ID: fmt.Sprint(number), Title: fmt.Sprint("Report ", number), Published: d.end, Source: fmt.Sprint("outlet", number%d.publishers),
		}}
		for _, edit := range edits {
			edit(it)
		}
		d.items, s.items = append(d.items, it), append(s.items, it)
	}
}

func (d *desk) slice() window.Slice {
	held := func(items []*window.Item) []*window.Item {
		items = slices.DeleteFunc(slices.Clone(items), func(it *window.Item) bool { return d.end.Sub(it.Published) > d.settings.Window.Length })
		slices.SortFunc(items, func(a, b *window.Item) int { return int(a.Number) - int(b.Number) })
		return items
	}
	var clusters []window.Cluster
	for _, s := range d.stories {
		c := window.Cluster{Label: s.terms[0], Items: held(s.items), Cohesion: s.cohesion}
		if s.hidden || len(c.Items) < 2 {
			continue
		}
		c.Ranked, c.Headline = c.Items, c.Items[0]
		for i, term := range s.terms {
			if c.Terms = append(c.Terms, window.Term{Key: term, Word: term}); i > 0 {
				c.Links = append(c.Links, window.Link{A: min(s.terms[0], term), B: max(s.terms[0], term)})
			}
		}
		clusters = append(clusters, c)
	}
	return window.Slice{End: d.end, Items: held(d.items), Clusters: func() []window.Cluster { return clusters }}
}

// pass closes the windows of a span of time.
func (d *desk) pass(span time.Duration) {
	d.t.Helper()
	for until, hop := d.end.Add(span), d.settings.Window.Hop; d.end.Before(until); {
		d.report(&story{}, d.oneOffs*int(hop/time.Minute)/60)
		d.end = d.end.Add(hop)
		slice := d.slice()
		var events []Event
		d.topics, events = d.lineage.Step(slice)
		if got, want := d.encode(d.restartedStep(slice)), d.encode(events); string(got) != string(want) {
			d.t.Fatalf("after a restart the events are\n%s\nand not\n%s", got, want)
		}
		d.events = append(d.events, events[:len(events)-1]...)
	}
}

func (d *desk) restartedStep(slice window.Slice) []Event {
	var state State
	streams := make([]*Stream, len(d.streams))
	d.check(json.Unmarshal(d.state, &state))
	for i, number := range slices.Sorted(maps.Keys(d.streams)) {
		d.check(json.Unmarshal(d.streams[number], &streams[i]))
	}
	twin := New(d.settings, state, streams)
	_, events := twin.Step(slice)
	checkpoint := twin.Checkpoint()
	d.state = d.encode(checkpoint.State)
	for _, s := range checkpoint.Streams {
		d.streams[s.Number] = d.encode(s)
	}
	for _, number := range checkpoint.Forgotten {
		delete(d.streams, number)
	}
	return events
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
		got = append(got, strings.TrimPrefix(string(e.Type), "trackerd.topic.")+" "+e.Data.Label)
	}
	if strings.Join(got, ", ") != want {
		d.t.Fatalf("by %v: got %q, want %q", d.end.Sub(start), got, want)
	}
	events := d.events
	d.events = nil
	return events
}

func (d *desk) id(s *story) string {
	d.t.Helper()
	at := slices.IndexFunc(d.topics, func(t Topic) bool { return t.Label == s.terms[0] })
	if at < 0 {
		d.t.Fatalf("%s is no topic", s.terms[0])
	}
	return d.topics[at].ID
}
