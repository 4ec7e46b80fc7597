package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

// A story is a version of a topic, with the editors' corrections.
type story struct {
	store.Version
	desk *store.Desk
	seen time.Time // the time as of which it was read
	left time.Time // the first window that lacked it, if it had left by then
}

func (s story) topic() store.Topic { return store.Topic{Identity: s.Identity, Desk: s.desk} }

// stories returns the stories of a window.
func (o *overlay) stories(e deskWindow) (list []story) {
	seen := map[string]bool{}
	for _, v := range e.desk.Topics(e.End) {
		s, ok := o.corrected(story{Version: v, desk: e.desk, seen: e.End})
		if ok && !seen[s.ID] {
			seen[s.ID], list = true, append(list, s)
		}
	}
	return list
}

// story returns the story of the numbered topic, as it last stood by a time.
func (o *overlay) story(d *store.Desk, number uint64, at time.Time) (story, bool) {
	s, ok := stored(d, number, at)
	if !ok {
		return s, false
	}
	return o.corrected(s)
}

// asOf returns a story as it stood at an earlier time, if any part of it had begun.
func (o *overlay) asOf(s story, at time.Time) (story, bool) {
	for _, part := range o.parts(s.topic()) {
		if before, ok := o.story(s.desk, part.Number, at); ok {
			return before, true
		}
	}
	return story{}, false
}

// storyAt is story for a topic's id.
func (o *overlay) storyAt(id string, at time.Time) (story, bool) {
	topic, ok := o.tx.Topic(id)
	if !ok {
		return story{}, false
	}
	return o.story(topic.Desk, topic.Number, at)
}

func stored(d *store.Desk, number uint64, at time.Time) (story, bool) {
	v, ok := d.Version(number, at)
	return story{v, d, at, d.Left(number, at)}, ok
}

// atPeak returns a story as it stood at its largest.
func (o *overlay) atPeak(s story) story {
	peak := s.desk.AtPeak(s.Version)
	if corrected, ok := o.corrected(story{Version: peak, desk: s.desk, seen: peak.Since}); ok {
		return corrected
	}
	return s
}

// corrected applies the corrections to a topic. It reports false if they leave nothing of it.
func (o *overlay) corrected(s story) (story, bool) {
	parts, removed := o.merged[s.ID], o.removedFrom(s.topic())
	if parts == nil && removed == nil && !o.publishers.AnyJoined() {
		return s, true
	}
	if parts != nil {
		s = unite(parts, s.seen)
	}
	isRemoved := func(article uint64) bool { return slices.Contains(removed, article) }
	s.Articles = slices.DeleteFunc(slices.Clone(s.Articles), isRemoved)
	if len(s.Articles) == 0 {
		return s, false
	}
	items := s.items()
	if len(items) == 0 { // retention has taken them
		return s, true
	}
	slices.SortFunc(items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	s.Articles = s.Articles[:0]
	for _, it := range items {
		s.Articles = append(s.Articles, it.Number)
	}
	if isRemoved(s.First) {
		s.First, s.Started = items[0].Number, items[0].Published
	}
	if isRemoved(s.Headline) {
		s.Headline = items[len(items)/2].Number
	}
	s.Publishers = len(o.shares(items))
	return s, true
}

func (o *overlay) removedFrom(t store.Topic) (articles []uint64) {
	for _, part := range o.parts(t) {
		articles = append(articles, o.removed[part.ID]...)
	}
	return articles
}

// unite makes one story of several topics. It has the first one's identity and
// thread, and the wording of the first of those that were the last to leave.
func unite(topics []store.Topic, at time.Time) story {
	var parts []story
	for _, t := range topics {
		if part, ok := stored(t.Desk, t.Number, at); ok {
			parts = append(parts, part)
		}
	}
	whole := slices.MaxFunc(parts, func(a, b story) int { return cmp.Or(a.left, never).Compare(cmp.Or(b.left, never)) })
	whole.ID, whole.Number, whole.Thread = topics[0].ID, topics[0].Number, parts[0].Thread
	whole.Articles, whole.Tags, whole.Counterparts = nil, nil, nil
	for _, part := range parts {
		if part.left.Equal(whole.left) {
			whole.Articles, whole.Tags = append(whole.Articles, part.Without(whole.Version)...), include(whole.Tags, part.Tags...)
			whole.Counterparts = append(whole.Counterparts, part.Counterparts...)
		}
		if part.Started.Before(whole.Started) {
			whole.Started, whole.First = part.Started, part.First
		}
		if !part.Emerged.IsZero() && part.Emerged.Before(cmp.Or(whole.Emerged, never)) {
			whole.Emerged = part.Emerged
		}
	}
	return whole
}

// items returns those of the story's articles that are still stored.
func (s story) items() (items []*window.Item) {
	for _, number := range s.Articles {
		if it := s.desk.Item(number); it != nil {
			items = append(items, it)
		}
	}
	return items
}

// members returns every article that a story had held by a time.
func (o *overlay) members(s story, at time.Time) (members []store.Member) {
	removed, places := o.removedFrom(s.topic()), map[uint64]int{}
	for _, part := range o.parts(s.topic()) {
		for _, m := range s.desk.Members(part.Number, at) {
			i, known := places[m.Article]
			switch {
			case slices.Contains(removed, m.Article):
			case !known:
				places[m.Article], members = len(members), append(members, m)
			case m.Out.IsZero(): // it only went from one part to another
				members[i].Out = m.Out
			}
		}
	}
	return members
}

// name returns the editors' name for a story or for any of its parts, or "".
func (o *overlay) name(s story) (name string) {
	for _, part := range o.parts(s.topic()) {
		name = cmp.Or(name, o.edits[part.ID].Name)
	}
	return name
}

// title returns the editors' name for a story, or else its label.
func (o *overlay) title(s story) string { return cmp.Or(o.name(s), s.Label) }

// article returns one of a story's articles, or its label in that place if
// retention has taken it.
func (o *overlay) article(s story, number uint64) Article {
	if it := s.desk.Item(number); it != nil {
		return o.cite(it)
	}
	return Article{Title: s.Label}
}

func (o *overlay) headline(s story) string { return o.article(s, s.Headline).Title }

// A Share is a publisher's part in a story.
type Share struct {
	Source    string `json:"source"` // as its first article has it
	Publisher string `json:"publisher"`
	Articles  int    `json:"articles"`
}

// shares counts items by publisher, the largest share first.
func (o *overlay) shares(items []*window.Item) (list []Share) {
	places := map[string]int{}
	for _, it := range items {
		if it.Source == "" {
			continue
		}
		publisher := o.publishers.Of(it.Source)
		if _, known := places[publisher.Key]; !known {
			places[publisher.Key], list = len(list), append(list, Share{it.Source, publisher.Name, 0})
		}
		list[places[publisher.Key]].Articles++
	}
	slices.SortFunc(list, func(a, b Share) int { return cmp.Or(b.Articles-a.Articles, cmp.Compare(a.Source, b.Source)) })
	return list
}
