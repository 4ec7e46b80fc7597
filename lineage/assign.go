package lineage

import (
	"maps"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// assignTopics decides which topic each of the window's clusters is, and what has
// become of the topics whose articles they have taken.
func (s *step) assignTopics() {
	for i := range s.Clusters {
		c := &s.Clusters[i]
		r := &revision{cluster: c, language: s.languages[c.Lang], members: make(Numbers, len(c.Items)), links: linkHashes(c)}
		r.quorum = newQuorum(len(r.language.publishers))
		for j, it := range c.Items {
			r.members[j] = it.Number
		}
		slices.Sort(r.members)
		s.revisions = append(s.revisions, r)
	}
	continued := map[*Topic]bool{}
	var lost []overlap
	for _, c := range s.overlaps() {
		if c.revision.Topic == nil && !continued[c.topic] && s.continues(c) {
			c.revision.Topic, continued[c.topic] = c.topic, true
		} else {
			lost = append(lost, c)
		}
	}
	for _, r := range s.revisions {
		if r.Topic == nil {
			r.Topic = s.newTopic(r.cluster)
		}
	}
	for _, c := range lost {
		s.findRelationship(c, continued[c.topic])
	}
	for _, t := range s.mayBeMissing(lost) {
		if t.Live() && !continued[t] {
			t.Missing, t.Links = s.End, nil
			s.markChanged(t)
			s.classify(t)
		}
	}
	for _, c := range lost {
		if !continued[c.topic] {
			s.takeFrom(c.topic, c.revision)
		}
	}
	for _, r := range s.revisions {
		s.updateTopic(r)
	}
}

func (s *step) newTopic(c *window.Cluster) *Topic {
	s.state.Topics++
	id := s.newID(topicIDLength, c.Items[0].ID, c.Lang, c.Links[0].A, c.Links[0].B)
	t := &Topic{Identity: Identity{Number: s.state.Topics, ID: id, Born: s.End}}
	s.topics[id], s.numbered[t.Number] = t, t
	return t
}

// mayBeMissing returns the earlier topics whose articles have been clustered
// again or have left. Each is missing unless a cluster continues it.
func (s *step) mayBeMissing(lost []overlap) (topics []*Topic) {
	if s.Complete {
		return slices.Collect(maps.Keys(s.live))
	}
	for _, c := range lost {
		topics = append(topics, c.topic)
	}
	for _, it := range s.Unclustered {
		topics = append(topics, s.topicsOf[it.Number]...)
	}
	for _, t := range s.outcome.Topics {
		if len(t.Items) < 2 {
			topics = append(topics, t)
		}
	}
	return topics
}

// findRelationship looks for a merge or a split in an overlap whose cluster
// has not continued its topic.
func (s *step) findRelationship(c overlap, continued bool) {
	old, next := c.topic, c.revision
	// Where windows share no articles, the links alone must decide.
	disjoint := s.End.Sub(s.state.End) >= s.settings.Window.Length
	switch {
	case !continued && old.Heir == "" && (disjoint && old.Live() || !old.dwindled() && 2*c.articles > len(old.Members)):
		old.Heir = next.ID
		next.inherit(old)
		s.outcome.Relationships = append(s.outcome.Relationships, Relationship{old.Number, next.Number, Heir})
		s.markChanged(old)
	case old.Live() && next.Born.Equal(s.End) && next.Parent == "" && (disjoint || c.articles >= parentArticles):
		next.Parent, next.parent = old.ID, old
		s.outcome.Relationships = append(s.outcome.Relationships, Relationship{next.Number, old.Number, Parent})
	}
}

// takeFrom takes a cluster's articles from a missing topic.
func (s *step) takeFrom(t *Topic, r *revision) {
	for _, it := range r.cluster.Items {
		if t.Members.has(it.Number) {
			t.removeItem(it)
			s.removeTopicOf(t, it.Number)
			s.markChanged(t)
		}
	}
}

func (s *step) removeTopicOf(t *Topic, article uint64) {
	s.topicsOf[article] = slices.DeleteFunc(s.topicsOf[article], func(other *Topic) bool { return other == t })
}

// updateTopic copies a cluster into its topic, and records which articles have moved.
func (s *step) updateTopic(r *revision) {
	t, c := r.Topic, r.cluster
	move := Move{Topic: t.Number}
	for _, number := range t.Members {
		if !r.members.has(number) {
			s.removeTopicOf(t, number)
			move.Out = append(move.Out, number)
		}
	}
	for _, number := range r.members {
		if !t.Members.has(number) {
			s.topicsOf[number] = append(s.topicsOf[number], t)
			move.Joined = append(move.Joined, number)
		}
	}
	if len(move.Joined)+len(move.Out) > 0 {
		s.outcome.Moves = append(s.outcome.Moves, move)
	}
	if len(c.Items) > t.Peak.Articles || len(t.Members) == 0 {
		t.Peak = Size{s.End, len(c.Items), r.language.articles()}
	}
	t.Missing, t.Heir = time.Time{}, ""
	t.Items = slices.Clone(c.Items)
	t.Members = r.members
	t.Alerted = r.alerted
	t.Lang = c.Lang
	t.Label = c.Label
	t.Terms = c.Terms
	t.Links = c.Links
	t.Publishers = publishers(t.Items)
	t.Tags = s.tags(t.Items)
	t.Headline = c.Headlines[0].Number
	t.rememberLinks(r.links)
	s.findFirst(t)
	s.markChanged(t)
	s.classify(t)
}

// findFirst sets a topic's first report. Once a topic has a Status, a first
// report that has left the window is kept.
func (s *step) findFirst(t *Topic) {
	if t.Status != "" && t.First.Published.Before(s.start()) {
		return
	}
	if first := t.Items[0]; first.Number != t.First.Number {
		t.First = NewFirstReport(first)
	}
}
