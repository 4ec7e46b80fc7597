package newsroom

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

// A History is all that is known of one topic.
type History struct {
	Topic  Topic     `json:"topic"`           // as it stands, or at its height if it has left
	End    time.Time `json:"end"`             // of the window that it is seen from
	Left   time.Time `json:"left,omitzero"`   // the first window that lacked it, if this one does
	Merged time.Time `json:"merged,omitzero"` // when the topic that was asked for joined another, on its way to this one
	Older  time.Time `json:"older,omitzero"`  // set if it reaches further back: ask at this time

	Summary       []Sentence `json:"summary"`  // of Topic
	Total         int        `json:"articles"` // over its life
	Publishers    []Share    `json:"publishers"`
	Earliest      Article    `json:"earliest,omitzero"`
	Counts        Counts     `json:"timeline"`
	Moments       []Moment   `json:"moments"`   // oldest first
	Shifts        []Shift    `json:"shifts"`    // oldest first
	Relatives     []Relative `json:"relatives"` // oldest first
	MoreRelatives int        `json:"more_relatives"`
	Raised        []Article  `json:"raised,omitempty"` // those behind the alert that was asked for, newest first
	Links         []Link     `json:"links"`            // strongest first
	Reports       []Report   `json:"reports"`          // newest first, up to the limit
	More          int        `json:"more"`             // the reports beyond the limit
}

// A Shift is a change in a topic's leading terms.
type Shift struct {
	Time     time.Time `json:"time"`
	Articles int       `json:"articles"` // in the topic then
	Gained   []string  `json:"gained"`
	Lost     []string  `json:"lost"`
}

// A Link joins two terms, as people write them.
type Link struct {
	A    string  `json:"a"`
	B    string  `json:"b"`
	LogP float64 `json:"log_p"`
}

// A Report is an article, with the wire copies and re-posts of it.
type Report struct {
	Article
	Moved  time.Time `json:"moved,omitzero"` // when it was taken out, as part of another story or of none
	Copies []Article `json:"copies,omitempty"`
}

// ReadHistory returns the history of q.Topic up to q.At. If another topic had
// absorbed it by then, it returns that one's.
func ReadHistory(tx *store.Tx, q Query) (History, error) {
	o := newOverlay(tx, q)
	l, err := o.life(q.Topic)
	if err != nil {
		return History{}, err
	}
	d := l.desk
	h := History{End: l.now.End, Left: l.left, Older: l.older, Total: len(l.items), Publishers: o.shares(l.items)}
	asked, _ := tx.Topic(q.Topic)
	if when, merged := asked.Merged(); merged && !when.After(h.End) {
		h.Merged = when
	}
	h.Topic = o.topicOf(l)
	h.Summary = o.summarize(h.Topic.story)
	for _, part := range o.parts(l.topic()) {
		list, err := moments(tx.TopicEvents(part.ID), h.End)
		if err != nil {
			return History{}, err
		}
		h.Moments = append(h.Moments, list...)
	}
	slices.SortStableFunc(h.Moments, func(a, b Moment) int { return a.Time.Compare(b.Time) })
	h.Raised, err = o.raised(asked, q.Alert)
	if err != nil {
		return History{}, err
	}
	h.Relatives, h.MoreRelatives = o.relatives(l, q.Family)
	h.Links = links(d.Graph(l.Number, h.Topic.End))
	for _, s := range d.Shifts(l.Number, h.End) {
		h.Shifts = append(h.Shifts, Shift{s.Time, s.Articles, window.Words(s.Gained), window.Words(s.Lost)})
	}
	if first := d.Item(l.First); first != nil {
		h.Earliest = o.newArticle(first)
	}

	from, to := h.Topic.Started, h.End
	if len(l.items) > 0 {
		from = l.items[0].Published
	}
	if !h.Left.IsZero() {
		to = h.Left
	}
	h.Counts = timeline(l.items, from, to, l.now.length)
	h.Reports, h.More = o.groupCopies(l, q.Limit)
	return h, nil
}

// topicOf returns a story's row as it stands, or at its largest if it has left.
func (o *overlay) topicOf(l life) Topic {
	shown, s := l.now, l.story
	if !l.left.IsZero() {
		s = o.atPeak(s)
		shown.End = s.Since
	}
	t := o.newTopic(shown, s, newRecency(shown))
	o.finish(&t)
	if !l.left.IsZero() {
		t.Marks, t.Started = nil, l.Started
	}
	return t
}

// raised returns the articles behind the alert that a topic raised at a time:
// those that its evidence counts.
func (o *overlay) raised(topic store.Topic, when time.Time) (articles []Article, err error) {
	s, ok := stored(topic.Desk, topic.Number, when)
	if !ok || when.After(o.at) {
		return nil, nil
	}
	var since time.Time
	for entry := range o.tx.TopicEvents(topic.ID) {
		if !entry.Time.Equal(when) {
			continue
		}
		event, err := entry.Event()
		if err != nil {
			return nil, err
		}
		if r := event.Data.Report; r != nil && r.Evidence != nil {
			since = r.Evidence.Since
		}
	}
	for _, it := range slices.Backward(s.items()) {
		if !it.Time().Before(since) {
			articles = append(articles, o.newArticle(it))
		}
	}
	return articles, nil
}

// timeline counts items in bins of a round length, over at least half a window.
func timeline(items []*window.Item, from, to time.Time, length time.Duration) Counts {
	span := max(to.Sub(from), length/2)
	bin := span/time.Duration(min(max(len(items), 50), 140)) + 1
	for _, minutes := range []int{1, 5, 15, 30, 60, 3 * 60, 6 * 60, 12 * 60, 24 * 60} {
		if round := time.Duration(minutes) * time.Minute; bin <= round {
			bin = round
			break
		}
	}
	to = to.Add(bin - 1).Truncate(bin)
	bins := int(span/bin) + 3
	counts := newCounts(to.Add(-time.Duration(bins)*bin), to, bins)
	for _, it := range items {
		counts.add(it.Published)
	}
	return counts
}

func links(g store.Graph) []Link {
	words := map[string]string{}
	for _, t := range g.Terms {
		words[t.Key] = t.Word
	}
	var list []Link
	for _, l := range g.Links {
		if a, b := words[l.A], words[l.B]; a != "" && b != "" && a != b {
			list = append(list, Link{a, b, l.LogP})
		}
	}
	return list
}

// groupCopies puts each copy under the first of its kind, and returns the newest
// reports and the number of the rest.
func (o *overlay) groupCopies(l life, limit int) (reports []Report, more int) {
	var groups [][]*window.Item
	index := map[uint64]int{}
	for _, it := range l.items {
		original := it.Original()
		if _, ok := index[original]; !ok {
			index[original], groups = len(groups), append(groups, nil)
		}
		groups[index[original]] = append(groups[index[original]], it)
	}
	slices.Reverse(groups)
	for _, group := range head(groups, limit) {
		r := Report{Article: o.newArticle(group[0]), Moved: l.out[group[0].Number]}
		for _, it := range group[1:] {
			r.Copies = append(r.Copies, o.newArticle(it))
		}
		reports = append(reports, r)
	}
	return reports, len(groups) - len(reports)
}
