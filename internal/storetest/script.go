package storetest

import (
	"cmp"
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
	outcome lineage.Outcome // of the next window
	events  []store.Entry
}

// A Story is a topic in a script. Its fields may be changed between windows.
type Story struct {
	lineage.Topic
	Gone     bool
	script   *Script
	recorded []uint64 // the members that the store knows of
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
		Lang:     "en",
	}}
	s.stories = append(s.stories, story)
	return story.Say(terms...)
}

// Say sets the story's terms, and links each to the first.
func (s *Story) Say(terms ...string) *Story {
	s.Label = strings.Join(terms, ", ")
	s.Terms = nil
	s.Links = nil
	for i, term := range terms {
		s.Terms = append(s.Terms, window.Term{Key: term, Word: term})
		if i > 0 {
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
		script.items = append(script.items, it)
		s.Items = append(s.Items, it)
		script.Journal.Accept(it)
	}
	s.Headline = s.Items[0].Number
	s.First = lineage.NewFirstReport(s.Items[0])
	return s
}

// Raise logs an event of the story in the next window.
func (s *Story) Raise(kind lineage.Type) *Story {
	var was *lineage.Reach
	switch kind {
	case lineage.Emerged, lineage.Revived:
		s.Emerged = s.script.next()
	case lineage.Surged:
		s.Surged = s.script.next()
	case lineage.Grew:
		was = s.Reach
	}
	if kind == lineage.Emerged || kind == lineage.Revived {
		s.Reach = &lineage.Reach{Since: kind}
	}
	if s.Reach != nil && kind != lineage.Surged {
		s.Reach = s.Reach.With(s.Publishers, s.Tags)
	}
	h := s.script.items[s.Headline-1]
	var into []lineage.Relative
	if kind == lineage.Merged {
		into = []lineage.Relative{{ID: s.Heir}}
	}
	s.script.log(kind, s.ID, lineage.Data{Report: &lineage.Report{
		Label: s.Label, Headline: h.Title, Terms: window.Words(s.Terms), Lang: s.Lang, Tags: s.Tags, Articles: len(s.Items), Publishers: s.Publishers,
		Why: "the script says so", Was: was, Into: into, Sample: []lineage.Citation{{ID: h.ID, Published: h.Published, Title: h.Title, URL: h.URL, Source: h.Source}},
	}})
	return s
}

// Join has an heir absorb the story in the next window.
func (s *Story) Join(heir *Story) {
	s.Gone = true
	s.Heir = heir.ID
	heir.Items = append(heir.Items, s.Items...)
	s.relate(heir, lineage.Heir)
}

// BreakOutOf makes a new story the child of another.
func (s *Story) BreakOutOf(parent *Story) *Story {
	s.Parent = parent.ID
	s.relate(parent, lineage.Parent)
	return s
}

func (s *Story) relate(other *Story, relation lineage.Relation) {
	s.script.outcome.Relationships = append(s.script.outcome.Relationships, lineage.Relationship{Topic: s.Number, Other: other.Number, Relation: relation})
}

// Shift is Say for a change of terms that is recorded as one.
func (s *Story) Shift(terms ...string) *Story {
	old := s.Terms
	s.Say(terms...)
	less := func(all, some []window.Term) []window.Term {
		return slices.DeleteFunc(slices.Clone(all), func(t window.Term) bool { return slices.Contains(some, t) })
	}
	shift := lineage.Shift{Topic: s.Number, Time: s.script.next(), Articles: len(s.Items), Gained: less(s.Terms, old), Lost: less(old, s.Terms)}
	s.script.outcome.Shifts = append(s.script.outcome.Shifts, shift)
	return s
}

// Thread starts a thread of new stories in the next window.
func (s *Script) Thread(id, name string, stories ...*Story) *lineage.Thread {
	s.state.Threads++
	thread := &lineage.Thread{ThreadIdentity: lineage.ThreadIdentity{Number: s.state.Threads, ID: id, Born: s.next(), Lang: "en"}, Name: name, Renamed: s.next()}
	s.outcome.Threads = append(s.outcome.Threads, thread)
	for _, story := range stories {
		story.Thread = thread.Number
	}
	return thread
}

// MergeThreads makes one thread a part of another in the next window.
func (s *Script) MergeThreads(part, whole *lineage.Thread) {
	part.Heir = whole.Number
	part.Merged = s.next()
	s.outcome.Threads = append(s.outcome.Threads, part)
	for _, story := range s.stories {
		if story.Thread == part.Number {
			story.Thread = whole.Number
		}
	}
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
		c := store.Closed{Slice: window.Slice{End: s.state.End, Items: s.items, Arrived: s.items}, Outcome: s.outcome, Events: s.events}
		for _, story := range s.stories {
			story.record(&c)
		}
		c.Outcome.State, s.outcome, s.events = s.state, lineage.Outcome{}, nil
		s.Journal.Close(c)
	}
	if err := s.db.Commit(s.Journal); err != nil {
		s.t.Fatal(err)
	}
}

// record adds the story, as it stands, to a window.
func (s *Story) record(c *store.Closed) {
	c.Outcome.Topics = append(c.Outcome.Topics, &s.Topic)
	if s.Gone {
		s.Missing = cmp.Or(s.Missing, c.Slice.End)
		return
	}
	s.Missing = time.Time{}
	if len(s.Items) > s.Peak.Articles {
		s.Peak = lineage.Size{End: c.Slice.End, Articles: len(s.Items)}
	}
	move, before := lineage.Move{Topic: s.Number}, s.recorded
	s.recorded = nil
	for _, it := range s.Items {
		s.recorded = append(s.recorded, it.Number)
		if !slices.Contains(before, it.Number) {
			move.Joined = append(move.Joined, it.Number)
		}
	}
	move.Out = slices.DeleteFunc(before, func(number uint64) bool { return slices.Contains(s.recorded, number) })
	c.Outcome.Moves = append(c.Outcome.Moves, move)
}
