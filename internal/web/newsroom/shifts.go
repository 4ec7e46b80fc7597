package newsroom

import (
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window/terms/lang"
)

// leadingTerms is how high a term must rise to count as gained. It is lost only
// when it has left the stored terms altogether, so jitter shows nothing.
const leadingTerms = 7

// A Shift is a change in a topic's terms. Shifts are finer than changed events,
// and every topic has them, announced or not.
type Shift struct {
	Time     time.Time `json:"time"`
	Articles int       `json:"articles"` // in the topic then
	Gained   []string  `json:"gained"`
	Lost     []string  `json:"lost"`
}

// shifts compares a topic's versions. A change counts only if the next version
// bears it out, and not at a low ebb, when a few articles move the terms at random.
func shifts(l life) (list []Shift) {
	versions := slices.DeleteFunc(slices.Clone(l.versions), func(v store.Version) bool {
		return v.Since.After(l.versions[0].Since) && 4*len(v.Articles) < len(l.peak.Articles)
	})
	// The usual spelling of a term moves, as from "release" to "released".
	stems, language := map[string]string{}, lang.For(versions[0].Lang)
	for _, v := range versions {
		for _, term := range v.Terms {
			if _, ok := stems[term]; !ok {
				stems[term] = language.Stem(strings.ToLower(term))
			}
		}
	}
	has := func(terms []string, term string) bool {
		return slices.ContainsFunc(terms, func(t string) bool { return stems[t] == stems[term] })
	}
	leading := slices.Clone(head(versions[0].Terms, leadingTerms))
	for i := 1; i < len(versions); i++ {
		v, next := versions[i], versions[min(i+1, len(versions)-1)]
		s := Shift{Time: v.Since, Articles: len(v.Articles)}
		for _, term := range leading {
			if !has(v.Terms, term) && !has(next.Terms, term) {
				s.Lost = append(s.Lost, term)
			}
		}
		for _, term := range head(v.Terms, leadingTerms) {
			if !has(leading, term) && has(next.Terms, term) {
				s.Gained = append(s.Gained, term)
			}
		}
		if len(s.Gained) > 0 { // a loss waits for the gain that explains it
			leading = append(slices.DeleteFunc(leading, func(term string) bool { return has(s.Lost, term) }), s.Gained...)
			list = append(list, s)
		}
	}
	return list
}
