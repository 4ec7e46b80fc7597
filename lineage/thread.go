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

const (
	// A thread's profile is its heaviest terms.
	profileTerms = 32
	// Two threads are one at this likeness. With less, a country's news runs
	// together, and with more, a war falls apart.
	sameThread = 0.32
	// The bar rises with this power of the smaller one's size, so that two
	// established threads seldom become one.
	sizePower = 0.1
	// What a thread has heard fades to this each day, and so to half in four.
	dailyFade = 0.84
	// A story tells its thread of itself each time that one part in so many is new.
	fileEvery = 4
	// A thread's name is the first few of the phrases that it keeps.
	namePhrases, keptPhrases = 3, 12
	// It is named in another of its languages once that has this many times the articles.
	renameAt = 2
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

func (t *Thread) admit(story *Topic) {
	t.Stories++
	t.topics = append(t.topics, story)
	story.Thread = t.Number
}

func (t *Thread) release(story *Topic) {
	t.topics = slices.DeleteFunc(t.topics, func(other *Topic) bool { return other == story })
}

// A ThreadIdentity is what is kept of a thread for good.
type ThreadIdentity struct {
	Number uint64    `json:"number"` // unique in the desk, from 1, in order of birth
	ID     string    `json:"id"`     // unique among all desks, and safe in a URL
	Born   time.Time `json:"born"`
	Lang   string    `json:"lang"`            // of its first story
	Heir   uint64    `json:"heir,omitzero"`   // the thread that it has turned out to be part of
	Folded time.Time `json:"folded,omitzero"` // and when
}

// file tells a story's thread of its new articles. A development starts in its
// parent's thread, and any other story in the closest, or in one of its own.
func (s *step) file(r *revision) {
	thread := s.ThreadOf(r.Topic)
	added := len(r.Items) - r.Filed
	if len(r.cluster.Profile) == 0 || thread != nil && added*fileEvery < len(r.Items) {
		r.Filed = min(r.Filed, len(r.Items))
		return
	}
	news := newsOf(r, max(added, 1))
	r.Filed = len(r.Items)
	if thread == nil {
		thread = s.firstThread(r, news)
		thread.admit(r.Topic)
	}
	s.absorb(thread, news)
	if other := s.threads.closest(thread.in(r.Lang)); other != nil {
		s.fold(thread, other)
	}
}

// newsOf returns what some new articles of a story add to its thread. A large
// story counts for more than a small one, but does not drown the others.
func newsOf(r *revision, articles int) *coverage {
	const unit = 1000
	news := &coverage{Lang: r.Lang, Articles: float64(articles)}
	mass := unit * math.Sqrt(float64(articles))
	lang := terms.Hash(r.Lang)
	for _, t := range r.cluster.Profile {
		news.Terms = append(news.Terms, weighed[uint64]{terms.Mix(lang, terms.Hash(t.Key)), int64(mass * t.Weight)})
	}
	news.square = news.Terms.square()
	for i, phrase := range r.cluster.Subjects {
		weight := mass / float64(i+4)
		if strings.ContainsFunc(phrase, unicode.IsUpper) {
			weight *= 2 // a subject is best known by its names
		}
		news.Phrases = append(news.Phrases, weighed[string]{phrase, int64(weight)})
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

// fold makes one thread of two. The one with more news keeps its id.
func (s *step) fold(small, large *Thread) {
	if small.articles() > large.articles() {
		small, large = large, small
	}
	for _, c := range small.Coverage {
		s.absorb(large, c)
	}
	large.Stories += small.Stories
	large.topics = append(large.topics, small.topics...)
	for _, t := range small.topics {
		t.Thread = large.Number
		s.touch(t)
	}
	small.Heir, small.Folded = large.Number, s.End
	s.threads.remove(small)
	s.threads.touch(small)
}

// gather puts counterparts in one thread, the largest of theirs. A story brings
// the rest of its own thread only if their terms then agree, since one wrong
// link must not join two running subjects for good.
func (s *step) gather(group []*Topic) {
	largest := s.ThreadOf(slices.MaxFunc(group, func(a, b *Topic) int {
		return cmp.Compare(s.ThreadOf(a).articles(), s.ThreadOf(b).articles())
	}))
	for _, t := range group {
		switch own := s.ThreadOf(t); {
		case own == largest:
		case own.Stories == 1:
			s.fold(own, largest)
		default:
			own.Stories--
			own.release(t)
			largest.admit(t)
			t.Filed = 0 // so it tells its new thread of all its articles
			s.threads.touch(own)
			s.threads.touch(largest)
		}
	}
}

// ageThreads fades the threads for each day that has begun since the last
// window, and forgets those that are down to less than one article.
func (s *step) ageThreads() {
	days := s.End.Truncate(s.spans.day).Sub(s.state.End.Truncate(s.spans.day)) / s.spans.day
	if days == 0 {
		return
	}
	fade := math.Pow(dailyFade, float64(days))
	for _, t := range s.threads.byNumber {
		for _, c := range t.Coverage {
			c.Articles *= fade
			c.Phrases = c.Phrases.times(fade)
			s.threads.setTerms(c, c.Terms.times(fade))
		}
		if t.articles() < 1 && len(t.topics) == 0 {
			s.threads.remove(t)
			s.outcome.ForgottenThreads = append(s.outcome.ForgottenThreads, t.Number)
			continue
		}
		s.threads.touch(t)
	}
}
