package lineage

import (
	"fmt"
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
)

// A Thread is a running subject: stories that keep joining the same terms.
type Thread struct {
	ThreadIdentity
	Name    string    `json:"name"`
	Renamed time.Time `json:"renamed"` // the window that gave it that name
	Stories int       `json:"stories"` // how many have been filed in it

	// These fade day by day.
	Articles float64         `json:"articles"`
	Terms    profile[uint64] `json:"terms"`   // by a hash of the language and the key
	Phrases  profile[string] `json:"phrases"` // of its stories' labels

	topics   []*Topic // those that the lineage remembers
	square   float64  // of Terms
	likeness likeness // scratch for threads.closest
	changed  bool
}

// A ThreadIdentity is what is kept of a thread for good.
type ThreadIdentity struct {
	Number uint64    `json:"number"` // unique in the desk, from 1, in order of birth
	ID     string    `json:"id"`     // unique among all desks, and safe in a URL
	Born   time.Time `json:"born"`
	Lang   string    `json:"lang"`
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
		thread.Stories++
		thread.topics, r.Thread = append(thread.topics, r.Topic), thread.Number
	}
	s.absorb(thread, news)
	if other := s.threads.closest(thread); other != nil {
		s.fold(thread, other)
	}
}

// newsOf returns what some new articles of a story add to its thread. A large
// story counts for more than a small one, but does not drown the others.
func newsOf(r *revision, articles int) *Thread {
	const unit = 1000
	news, mass, lang := &Thread{Articles: float64(articles)}, unit*math.Sqrt(float64(articles)), terms.Hash(r.Lang)
	for _, t := range r.cluster.Profile {
		news.Terms = append(news.Terms, weighed[uint64]{terms.Mix(lang, terms.Hash(t.Key)), int64(mass * t.Weight)})
	}
	news.square = news.Terms.square()
	for i, phrase := range strings.Split(r.Label, terms.LabelSeparator) {
		weight := mass / float64(i+4)
		if strings.ContainsFunc(phrase, unicode.IsUpper) {
			weight *= 2 // a subject is best known by its names
		}
		news.Phrases = append(news.Phrases, weighed[string]{phrase, int64(weight)})
	}
	return news
}

func (s *step) firstThread(r *revision, news *Thread) *Thread {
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

// absorb adds to a thread all that another has heard.
func (s *step) absorb(t, other *Thread) {
	s.threads.setTerms(t, t.Terms.plus(other.Terms, profileTerms))
	t.Articles, t.Phrases = t.Articles+other.Articles, t.Phrases.plus(other.Phrases, keptPhrases)
	// Phrases that only swap places leave the name alone.
	phrases := t.leadingPhrases()
	named := strings.Split(t.Name, terms.LabelSeparator)
	if slices.ContainsFunc(phrases, func(phrase string) bool { return !slices.Contains(named, phrase) }) {
		t.Name, t.Renamed = strings.Join(phrases, terms.LabelSeparator), s.End
	}
	s.threads.touch(t)
}

// leadingPhrases returns the heaviest phrases that repeat no word of one
// another. Words that begin alike are taken for one, as "Russia" and "Russian".
func (t *Thread) leadingPhrases() (phrases []string) {
	var said []string
	for _, p := range t.Phrases {
		var words []string
		for word := range strings.FieldsSeq(strings.ToLower(p.Key)) {
			words = append(words, fmt.Sprintf("%.5s", word))
		}
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(said, word) }) {
			continue
		}
		phrases, said = append(phrases, p.Key), append(said, words...)
		if len(phrases) == namePhrases {
			break
		}
	}
	return phrases
}

// fold makes one thread of two. The one with more news keeps its id.
func (s *step) fold(small, large *Thread) {
	if small.Articles > large.Articles {
		small, large = large, small
	}
	s.absorb(large, small)
	large.Stories, large.topics = large.Stories+small.Stories, append(large.topics, small.topics...)
	for _, t := range small.topics {
		t.Thread = large.Number
		s.touch(t)
	}
	small.Heir, small.Folded = large.Number, s.End
	s.threads.remove(small)
	s.threads.touch(small)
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
		t.Articles, t.Phrases = t.Articles*fade, t.Phrases.times(fade)
		if t.Articles < 1 && len(t.topics) == 0 {
			s.threads.remove(t)
			s.outcome.ForgottenThreads = append(s.outcome.ForgottenThreads, t.Number)
			continue
		}
		s.threads.setTerms(t, t.Terms.times(fade))
		s.threads.touch(t)
	}
}
