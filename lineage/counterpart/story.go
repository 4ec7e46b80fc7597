package counterpart

import (
	"slices"

	"github.com/trackerd/trackerd/window"
)

// A story is known by the sounds that many of its articles have.
type story struct {
	number   uint64
	language *language
	reports  int
	time     float64      // their mean, in seconds
	profile  []storySound // by term, the most shared first
	listed   int          // how many of those two reports have; only they can lead to the story

	estimate float64 // scratch for nearest
}

// A storySound is a sound in a story's profile, and the term that it comes from.
type storySound struct {
	*sound
	term   *term
	weight float64
}

// Set gives the numbered story its articles, which must have been added.
func (x *Index) Set(number uint64, items []*window.Item) {
	x.Drop(number)
	reports := sample(items)
	s := &story{number: number, language: x.languages[items[0].Language], reports: len(reports)}
	s.profile, s.listed = x.profile(reports)
	for _, it := range reports {
		s.time += float64(it.Time().Unix()) / float64(len(reports))
	}
	for _, h := range s.profile[:s.listed] {
		use := h.in(s.language)
		use.stories = append(use.stories, storyWeight{s, h.weight})
	}
	x.stories[number] = s
}

// Drop takes out the numbered story, if the index has it.
func (x *Index) Drop(number uint64) {
	s := x.stories[number]
	if s == nil {
		return
	}
	for _, h := range s.profile[:s.listed] {
		use := h.in(s.language)
		at := slices.Index(use.stories, storyWeight{s, h.weight})
		last := len(use.stories) - 1
		use.stories[at], use.stories[last] = use.stories[last], storyWeight{}
		use.stories = use.stories[:last]
	}
	delete(x.stories, number)
}

// sample returns items evenly, and only one of those that are copies.
func sample(items []*window.Item) (reports []*window.Item) {
	for i := 0; i < len(items); i += 1 + len(items)/sampledArticles {
		if !slices.ContainsFunc(reports, func(other *window.Item) bool { return other.Original() == items[i].Original() }) {
			reports = append(reports, items[i])
		}
	}
	return reports
}

// profile returns the sounds of the terms that most of some reports have, and
// how many of them two reports have.
func (x *Index) profile(reports []*window.Item) (profile []storySound, shared int) {
	terms := make([]*term, 0, 4*articleTerms)
	for _, it := range reports {
		for _, t := range x.articles[it.Number] {
			if t.reports == 0 {
				terms = append(terms, t)
			}
			t.reports++
		}
	}
	slices.SortStableFunc(terms, func(a, b *term) int { return b.reports - a.reports })
	profile = make([]storySound, 0, 3*min(len(terms), storyTerms))
	for _, t := range terms[:min(len(terms), storyTerms)] {
		share := float64(t.reports) / float64(len(reports))
		if share < leastShare {
			break
		}
		for _, s := range t.sounds {
			if !s.taken {
				s.taken = true
				profile = append(profile, storySound{s, t, share * s.weight()})
			}
		}
		if t.reports >= min(len(reports), 2) {
			shared = len(profile)
		}
	}
	for _, t := range terms {
		t.reports = 0
	}
	for _, h := range profile {
		h.taken = false
	}
	return profile, shared
}
