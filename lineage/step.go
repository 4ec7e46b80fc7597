package lineage

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A step is one window on its way through the lineage.
type step struct {
	*Lineage
	window.Slice
	revisions []*revision // largest first
	outcome   Outcome
}

// A revision is a cluster of the window at hand, and the topic that it is.
type revision struct {
	*Topic
	cluster  *window.Cluster
	language *language
	quorum   quorum // of its language
	members  Numbers
	alerted  Numbers // those of them that have had an alert in any topic
	links    Hashes
	parent   *Topic // if it has just broken out of one
}

func (s *step) start() time.Time { return s.End.Add(-s.settings.Window.Length) }

// markChanged notes that a topic has changed.
func (s *step) markChanged(t *Topic) {
	if !t.changed {
		t.changed = true
		s.outcome.Topics = append(s.outcome.Topics, t)
	}
}

func (s *step) finish() Outcome {
	for _, t := range s.outcome.Topics {
		t.changed = false
		s.classify(t)
	}
	slices.SortFunc(s.outcome.Topics, byNumber)
	s.outcome.State = s.state
	s.outcome.Threads = s.threads.takeChanged()
	return s.outcome
}

// forget drops the topics that can no longer go on. It reads every topic, so it
// runs only once an hour.
func (s *step) forget() {
	if s.End.Truncate(time.Hour).Equal(s.state.End.Truncate(time.Hour)) {
		return
	}
	for id, t := range s.topics {
		if !t.Live() && t.Status != Announced && len(t.Members) == 0 && s.End.Sub(t.Missing) > s.durations.memory {
			s.outcome.ForgottenTopics = append(s.outcome.ForgottenTopics, t.Number)
			delete(s.topics, id)
			delete(s.numbered, t.Number)
			if thread := s.ThreadOf(t); thread != nil {
				thread.removeStory(t)
			}
		}
	}
}

// expire brings the desk's counts up to the window, and takes the articles that
// have left it out of their topics.
func (s *step) expire() {
	for _, it := range s.Arrived {
		s.languages.add(it)
	}
	for _, it := range s.Left {
		s.languages.remove(it)
		for _, t := range s.topicsOf[it.Number] {
			t.removeItem(it)
			s.markChanged(t)
		}
		delete(s.topicsOf, it.Number)
		delete(s.ratings, it.Number)
		delete(s.filed, it.Number)
	}
	for _, t := range s.outcome.Topics {
		t.Publishers = publishers(t.Items)
		if len(t.Items) > 0 && !t.Members.has(t.Headline) {
			t.Headline = t.Items[len(t.Items)-1].Number
		}
		if len(t.Items) == 0 && t.Status == Preexisting {
			t.Status = "" // should it return, that is news
		}
	}
}

// emit raises an event. Its id rests on its type and subject, and on whatever
// more it takes to tell it from the window's others.
func (s *step) emit(kind Type, subject string, data Data, more ...string) {
	s.state.Sequence++
	s.outcome.Events = append(s.outcome.Events, Event{
		SpecVersion:     "1.0",
		ID:              s.newID(eventIDLength, append([]string{s.watchlist.digest, string(kind), subject}, more...)...),
		Source:          "/trackerd/" + url.PathEscape(s.settings.Desk),
		Type:            kind,
		Time:            s.End,
		Subject:         subject,
		Sequence:        fmt.Sprintf("%012d", s.state.Sequence),
		Desk:            s.settings.Desk,
		DataContentType: "application/json",
		Data:            data,
	})
}
