package lineage

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/trackerd/trackerd/window/terms"
)

// A Thread is a running subject: stories that keep joining the same terms.
type Thread struct {
	ThreadIdentity
	Name    string    `json:"name"`
	Renamed time.Time `json:"renamed"` // the window that gave it that name
	Stories int       `json:"stories"` // how many have been filed in it

	Coverage []*coverage `json:"coverage"` // by language, that of its name first

	topics  []*Topic // those that the lineage remembers
	changed bool
}

func (t *Thread) addStory(story *Topic) {
	t.Stories++
	t.topics = append(t.topics, story)
	story.Thread = t.Number
}

func (t *Thread) removeStory(story *Topic) {
	t.topics = slices.DeleteFunc(t.topics, func(other *Topic) bool { return other == story })
}

// A ThreadIdentity is what is kept of a thread for good.
type ThreadIdentity struct {
	Number uint64    `json:"number"` // unique in the desk, from 1, in order of birth
	ID     string    `json:"id"`     // unique among all desks, and safe in a URL
	Born   time.Time `json:"born"`
	Lang   string    `json:"lang"`            // of its first story
	Heir   uint64    `json:"heir,omitzero"`   // the thread that it has turned out to be part of
	Merged time.Time `json:"folded,omitzero"` // and when
}

// updateThread adds a story's new articles to its thread. A development starts in its
// parent's thread, and any other story in the closest, or in one of its own.
func (s *step) updateThread(r *revision) {
	thread := s.ThreadOf(r.Topic)
	added := len(r.Items) - r.InThread
	if len(r.cluster.Profile) == 0 || thread != nil && added*threadUpdateParts < len(r.Items) {
		r.InThread = min(r.InThread, len(r.Items))
		return
	}
	news := coverageOf(r, max(added, 1))
	r.InThread = len(r.Items)
	if thread == nil {
		thread = s.firstThread(r, news)
		thread.addStory(r.Topic)
	}
	s.addToThread(thread, news)
	if other := s.threads.closest(thread.coverageIn(r.Lang)); other != nil {
		s.mergeThreads(thread, other)
	}
}

// coverageOf returns what some new articles of a story add to its thread. A large
// story counts for more than a small one, by the square root of its size.
func coverageOf(r *revision, articles int) *coverage {
	const unit = 1000 // weights are whole numbers
	news := &coverage{Lang: r.Lang, Articles: float64(articles)}
	mass := unit * math.Sqrt(float64(articles))
	lang := terms.Hash(r.Lang)
	for _, t := range r.cluster.Profile {
		news.Terms = append(news.Terms, weighted[uint64]{terms.Mix(lang, terms.Hash(t.Key)), int64(mass * t.Weight)})
	}
	news.squaredNorm = news.Terms.squaredNorm()
	for i, phrase := range r.cluster.Subjects {
		weight := mass / float64(i+phraseRankOffset)
		if strings.ContainsFunc(phrase, unicode.IsUpper) {
			weight *= properNameWeight
		}
		news.Phrases = append(news.Phrases, weighted[string]{phrase, int64(weight)})
	}
	return news
}

func (s *step) firstThread(r *revision, news *coverage) *Thread {
	if r.parent != nil && r.parent.Thread != 0 {
		return s.ThreadOf(r.parent)
	}
	if thread := s.threads.closest(news); thread != nil {
		return thread
	}
	s.state.Threads++
	thread := &Thread{ThreadIdentity: ThreadIdentity{Number: s.state.Threads, ID: s.newID(topicIDLength, "thread", r.ID), Born: s.End, Lang: r.Lang}}
	s.threads.byNumber[thread.Number] = thread
	return thread
}

// mergeThreads makes one thread of two. The one with more news keeps its id.
func (s *step) mergeThreads(small, large *Thread) {
	if small.articles() > large.articles() {
		small, large = large, small
	}
	for _, c := range small.Coverage {
		s.addToThread(large, c)
	}
	large.Stories += small.Stories
	large.topics = append(large.topics, small.topics...)
	for _, t := range small.topics {
		t.Thread = large.Number
		s.markChanged(t)
	}
	small.Heir, small.Merged = large.Number, s.End
	s.threads.remove(small)
	s.threads.markChanged(small)
}

// shareThread puts counterparts in one thread, the largest of theirs. A story brings
// the rest of its own thread only if their terms then agree, since one wrong
// link must not join two running subjects for good.
func (s *step) shareThread(group []*Topic) {
	largest := s.ThreadOf(slices.MaxFunc(group, func(a, b *Topic) int {
		return cmp.Compare(s.ThreadOf(a).articles(), s.ThreadOf(b).articles())
	}))
	for _, t := range group {
		switch own := s.ThreadOf(t); {
		case own == largest:
		case own.Stories == 1:
			s.mergeThreads(own, largest)
		default:
			own.Stories--
			own.removeStory(t)
			largest.addStory(t)
			t.InThread = 0 // so that all its articles are added to its new thread
			s.threads.markChanged(own)
			s.threads.markChanged(largest)
		}
	}
}

// ageThreads fades the threads for each day that has begun since the last
// window, and forgets those that are down to less than one article.
func (s *step) ageThreads() {
	days := s.End.Truncate(s.durations.day).Sub(s.state.End.Truncate(s.durations.day)) / s.durations.day
	if days == 0 {
		return
	}
	fade := math.Pow(dailyFade, float64(days))
	for _, t := range s.threads.byNumber {
		for _, c := range t.Coverage {
			c.Articles *= fade
			c.Phrases = c.Phrases.scaled(fade)
			s.threads.setTerms(c, c.Terms.scaled(fade))
		}
		if t.articles() < 1 && len(t.topics) == 0 {
			s.threads.remove(t)
			s.outcome.ForgottenThreads = append(s.outcome.ForgottenThreads, t.Number)
			continue
		}
		s.threads.markChanged(t)
	}
}
