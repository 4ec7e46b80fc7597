package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A Script writes a desk's hourly windows as a test dictates them, for tests
// that are about what is done with topics and not about how they are found.
type Script struct {
	Journal *store.Journal

	t       testing.TB
	db      *store.Store
	desk    string
	state   lineage.State
	items   []*window.Item
	stories []*Story
	events  []store.Entry
}

// A Story is a topic in a script. Its fields may be changed between windows.
type Story struct {
	lineage.Topic
	Gone   bool
	script *Script
}

// NewScript returns a script whose first window ends an hour after start.
func NewScript(t testing.TB, db *store.Store, desk string, start time.Time) *Script {
	settings := window.Defaults()
	settings.Hop = time.Hour
	_, journal, err := db.Resume(lineage.Settings{Desk: desk, Window: settings})
	if err != nil {
		t.Fatal(err)
	}
	return &Script{t: t, db: db, Journal: journal, desk: desk, state: lineage.State{End: start}}
}

func (s *Script) next() time.Time { return s.state.End.Add(time.Hour) }

// Story starts an English topic, labelled by its terms, in the next window.
func (s *Script) Story(id string, terms ...string) *Story {
	s.state.Topics++
	story := &Story{script: s, Topic: lineage.Topic{
		Identity: lineage.Identity{Number: s.state.Topics, ID: id, Born: s.next()},
		Cluster:  &window.Cluster{Lang: "en"},
	}}
	s.stories = append(s.stories, story)
	return story.Say(terms...)
}

// Say sets the story's terms, and links each to the first.
func (s *Story) Say(terms ...string) *Story {
	s.Label, s.Terms, s.Links = strings.Join(terms, ", "), nil, nil
	for i, term := range terms {
		if s.Terms = append(s.Terms, window.Term{Key: term, Word: term}); i > 0 {
			s.Links = append(s.Links, window.Link{A: terms[0], B: term, LogP: -100 / float64(i)})
		}
	}
	return s
}

// Report adds an article from each of some new publishers, in the hour before
// the next window's end. The first that a story gets is its headline.
func (s *Story) Report(title string, publishers int, edits ...func(*window.Item)) *Story {
	for range publishers {
		s.Publishers++
		script, source := s.script, fmt.Sprintf("outlet%d.example", s.Publishers)
		n := len(script.items) + 1
		it := &window.Item{Number: uint64(n), Article: &stream.Article{
			ID: fmt.Sprint(script.desk, n), Title: title, Source: source, URL: fmt.Sprintf("https://%s/%d", source, n), Lang: s.Lang,
			Published: script.next().Add(-30 * time.Minute), FirstWindow: script.next(),
		}}
		for _, edit := range edits {
			edit(it)
		}
		script.items, s.Items = append(script.items, it), append(s.Items, it)
		script.Journal.Accept(it)
	}
	s.Headline = s.Items[0]
	return s
}

// Raise logs an event of the story in the next window.
func (s *Story) Raise(kind lineage.Type) *Story {
	switch kind {
	case lineage.Emerged, lineage.Revived:
		s.Emerged = s.script.next()
	case lineage.Surged:
		s.Surged = s.script.next()
	}
	h := s.Headline
	var into []lineage.Relative
	if kind == lineage.Merged {
		into = []lineage.Relative{{ID: s.Heir}}
	}
	s.script.log(kind, s.ID, lineage.Data{Report: &lineage.Report{
		Label: s.Label, Headline: h.Title, Terms: s.Words(), Lang: s.Lang, Tags: s.Tags, Articles: len(s.Items), Publishers: s.Publishers,
		Why: "the script says so", Into: into, Sample: []lineage.Citation{{ID: h.ID, Published: h.Published, Title: h.Title, URL: h.URL, Source: h.Source}},
	}})
	return s
}

// Join has an heir absorb the story in the next window.
func (s *Story) Join(heir *Story) {
	s.Gone, s.Heir, heir.Items = true, heir.ID, append(heir.Items, s.Items...)
}

func (s *Script) log(kind lineage.Type, subject string, data lineage.Data) {
	s.state.Sequence++
	sequence := fmt.Sprintf("%012d", s.state.Sequence)
	entry, err := store.NewEntry(&lineage.Event{
		SpecVersion: "1.0", ID: s.desk + sequence, Type: kind, Time: s.next(), Subject: subject, Sequence: sequence, Desk: s.desk, Data: data,
	}, false)
	if err != nil {
		s.t.Fatal(err)
	}
	s.events = append(s.events, entry)
}

// Close closes and commits some windows.
func (s *Script) Close(windows int) {
	for range windows {
		s.log(lineage.WindowClosed, "", lineage.Data{Window: &lineage.Summary{}})
		s.state.End = s.next()
		c := store.Closed{Slice: window.Slice{End: s.state.End, Items: s.items}, Admitted: s.items, Events: s.events}
		for _, story := range s.stories {
			if c.Checkpoint.Streams = append(c.Checkpoint.Streams, &lineage.Stream{Identity: story.Identity}); !story.Gone {
				c.Topics = append(c.Topics, story.Topic)
			}
		}
		slices.SortStableFunc(c.Topics, func(a, b lineage.Topic) int { return len(b.Items) - len(a.Items) })
		c.Checkpoint.State, s.events = s.state, nil
		s.Journal.Close(c)
	}
	if err := s.db.Commit(s.Journal); err != nil {
		s.t.Fatal(err)
	}
}
