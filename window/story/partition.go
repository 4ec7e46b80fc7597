// Package story keeps a changing set of articles sorted into stories, each of
// them one happening.
//
// A new article joins the story that it has most affinity with. Only the
// stories that this touches are looked at again: articles that no longer
// fit move out, a development becomes a story of its own, and stories split and
// merge. So the cost follows the arrivals, and a batch is just many at once.
package story

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/terms"
)

// A Partition puts each article of one language in exactly one Story, which
// for most is a story of one.
type Partition struct {
	Frequencies terms.Frequencies
	Capitals    terms.Capitals
	Background  terms.Background // the caller keeps it up

	span            float64 // in seconds
	caution         float64 // from 0 to 1; see tuning.go
	index           index
	publisherCounts map[string]*int // articles, by publisher
	lastRank        uint64
	lastStory       uint64

	due        []*Story   // those that may need a review
	changed    []*Story   // since Changes
	moved      []*Article // since Changes
	comparer   comparer
	termScores []float32 // a dense vector for split
}

// A Story is the articles on one happening.
type Story struct {
	group
	number, parent uint64
	unreviewed     int // members
	due, changed   bool
}

// Articles returns the members, in order of arrival. The caller must not change them.
func (s *Story) Articles() []*Article { return s.members }

// CurrentStory returns the story that the article is in now.
func (a *Article) CurrentStory() *Story { return a.story }

// New returns a partition that goes on from an earlier one, given its articles
// with their Places. Articles that are a span apart are half as alike as their
// words say. With a span of zero, time does not matter.
func New(span time.Duration, held []*Article) *Partition {
	p := &Partition{span: span.Seconds(), caution: 1, publisherCounts: map[string]*int{}}
	p.comparer.Partition = p
	held = slices.SortedFunc(slices.Values(held), byRank)
	p.count(held)
	ranked, members := map[uint64]*Article{}, map[uint64][]*Article{}
	for _, a := range held {
		a.unpack()
		p.index.add(a, &p.Frequencies)
		for _, rank := range a.Near {
			if neighbour := ranked[rank]; neighbour != nil {
				a.near = append(a.near, neighbour)
			}
		}
		ranked[a.Rank] = a
		members[a.Story] = append(members[a.Story], a)
		p.lastRank = a.Rank
		p.lastStory = max(p.lastStory, a.Story, a.Parent)
	}
	for number, articles := range members {
		s := &Story{group: p.comparer.scratch.groupOf(articles), number: number, parent: articles[0].Parent}
		s.latest = articles[0].Latest
		for _, a := range articles {
			a.story = s
			if !a.Reviewed {
				s.unreviewed++
			}
		}
	}
	return p
}

// Add places new articles, in their order.
func (p *Partition) Add(articles []*Article) {
	const grain = 16
	p.count(articles)
	parallel.Over(len(articles), grain, func(indexes iter.Seq[int]) {
		s := weigher{all: &p.Frequencies, past: &p.Background}
		for i := range indexes {
			s.weigh(articles[i])
			articles[i].unpack()
		}
	})
	earlier := make([][]int32, len(articles))
	for i, a := range articles {
		p.lastRank++
		a.Rank = p.lastRank
		earlier[i] = p.index.add(a, &p.Frequencies)
	}
	parallel.Over(len(articles), grain, func(indexes iter.Seq[int]) {
		s := neighbourSearches.Get().(*neighbourSearch)
		defer neighbourSearches.Put(s)
		for i := range indexes {
			s.findNeighbours(&p.index, articles[i], earlier[i])
		}
	})
	if p.span == 0 {
		p.placeBatch(articles)
		return
	}
	for _, a := range articles {
		p.place(a)
		p.reviewDue(reviewEvery)
	}
}

// placeBatch places articles whose stories are read only once all are in. So
// it reviews them less often on the way, and catches up at the end.
func (p *Partition) placeBatch(articles []*Article) {
	p.caution = p.comparer.batchCaution(articles)
	for _, a := range articles {
		p.place(a)
		p.reviewDue(batchReviewEvery)
	}
	for _, a := range articles {
		p.due = append(p.due, a.story)
		p.reviewDue(reviewEvery)
	}
}

// count adds articles to the counts of terms and publishers.
func (p *Partition) count(articles []*Article) {
	for _, a := range articles {
		p.Frequencies.Add(a.Text)
		if p.span > 0 { // only a stream's stories are asked for their Subject
			p.Capitals.Add(a.Text)
		}
		if p.publisherCounts[a.Text.Publisher] == nil {
			p.publisherCounts[a.Text.Publisher] = new(int)
		}
		a.publisherCount = p.publisherCounts[a.Text.Publisher]
		*a.publisherCount++
	}
	missing := p.Frequencies.Width() - len(p.comparer.scratch)
	p.comparer.scratch = append(p.comparer.scratch, make(dense, missing)...)
	p.termScores = append(p.termScores, make([]float32, missing)...)
}

// place puts an article that is in no story into the closest, or one of its own.
func (p *Partition) place(a *Article) {
	own := alone([]*Article{a})
	s := p.comparer.closest(own, fixedThreshold(joinAt))
	if s == nil {
		p.start(own, 0)
		return
	}
	p.join(s, own)
	p.splitDevelopment(s, a)
}

// Remove takes out an article that has grown too old.
func (p *Partition) Remove(a *Article) {
	s := a.story
	p.leave(s, alone([]*Article{a}))
	// Losing its beginning must not make a story younger, or it would live on
	// through one happening after another.
	if s.size > 1 && s.latest == 0 {
		s.latest = a.Time + int64(p.span*lifeSpan)
		for _, member := range s.members {
			member.Latest = s.latest
			p.markMoved(member)
		}
	}
	p.index.remove(a)
	p.Frequencies.Remove(a.Text)
	p.Capitals.Remove(a.Text)
	*a.publisherCount--
	if *a.publisherCount == 0 {
		delete(p.publisherCounts, a.Text.Publisher)
	}
	*a = Article{} // later articles still point to it
}

// Changes returns the stories that have been formed or re-formed since it was
// last called, and the articles whose Places are new.
func (p *Partition) Changes() (stories []*Story, moved []*Article) {
	for _, s := range p.changed {
		s.changed = false
	}
	for _, a := range p.moved {
		a.moved = false
	}
	stories = slices.DeleteFunc(p.changed, func(s *Story) bool { return s.size == 0 })
	moved = slices.DeleteFunc(p.moved, func(a *Article) bool { return a.story == nil })
	p.changed, p.moved = nil, nil
	return stories, moved
}

// MarkChanged puts a story among the next Changes.
func (p *Partition) MarkChanged(s *Story) {
	if !s.changed {
		s.changed = true
		p.changed = append(p.changed, s)
	}
}

// start makes a story of a group whose articles are in none.
func (p *Partition) start(g group, parent uint64) {
	p.lastStory++
	s := &Story{group: g, number: p.lastStory, parent: parent}
	p.assign(s, g.members)
}

// join adds a group whose articles are in no story to s.
func (p *Partition) join(s *Story, g group) {
	p.comparer.scratch.addPart(&s.group, g, 1)
	inOrder := byRank(s.members[len(s.members)-1], g.members[0]) < 0
	s.members = append(s.members, g.members...)
	if !inOrder {
		slices.SortFunc(s.members, byRank)
	}
	p.assign(s, g.members)
}

// assign records that articles are now in s, and makes s due for a review.
func (p *Partition) assign(s *Story, articles []*Article) {
	for _, a := range articles {
		a.story = s
		a.Story, a.Parent, a.Latest = s.number, s.parent, s.latest
		a.Reviewed = false
		p.markMoved(a)
	}
	s.unreviewed += len(articles)
	p.MarkChanged(s)
	if !s.due && s.size > 1 {
		s.due = true
		p.due = append(p.due, s)
	}
}

// leave takes a group out of a story, and leaves its articles in none.
func (p *Partition) leave(s *Story, g group) {
	for _, a := range g.members {
		a.story = nil
		if !a.Reviewed {
			s.unreviewed--
		}
	}
	if g.size == s.size {
		s.group = group{}
		return
	}
	p.comparer.scratch.addPart(&s.group, g, -1)
	s.members = slices.DeleteFunc(s.members, func(a *Article) bool { return a.story == nil })
}

func (p *Partition) markMoved(a *Article) {
	if !a.moved {
		a.moved = true
		p.moved = append(p.moved, a)
	}
}

func byRank(a, b *Article) int { return cmp.Compare(a.Rank, b.Rank) }
