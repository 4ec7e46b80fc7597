package newsroom

import (
	"cmp"
	"slices"
	"time"
)

// Coverage is one language's part in a story that is told in several.
type Coverage struct {
	Lang       string    `json:"lang"`
	Topic      string    `json:"topic"`
	Headline   string    `json:"headline"`
	Articles   int       `json:"articles"`
	Publishers int       `json:"publishers"`
	Started    time.Time `json:"started"`
	First      string    `json:"first,omitempty"` // the publisher of its first report
}

// areCounterparts reports whether two stories are one, in different languages.
// Taking either out of their thread parts them, which mends a wrong link.
func (o *overlay) areCounterparts(a, b story) bool {
	names := func(s, other story) bool {
		for _, part := range o.parts(other.topic()) {
			if slices.Contains(s.Counterparts, part.Number) {
				return true
			}
		}
		return false
	}
	return a.desk.Name == b.desk.Name && (names(a, b) || names(b, a)) && o.threadOf(a).ID == o.threadOf(b).ID
}

// inAllLanguages returns a story, and then its counterparts and theirs, as they stood with it.
func (o *overlay) inAllLanguages(s story) []story {
	all := []story{s}
	for i := 0; i < len(all); i++ {
		for _, number := range all[i].Counterparts {
			other, ok := o.story(s.desk, number, s.seen)
			isKnown := func(s story) bool { return s.ID == other.ID }
			if ok && !slices.ContainsFunc(all, isKnown) && o.areCounterparts(all[i], other) {
				all = append(all, other)
			}
		}
	}
	return all
}

// coverage returns each language's part in a story, the first to have it first,
// or nil for a story in one language.
func (o *overlay) coverage(s story) (list []Coverage) {
	if len(s.Counterparts) == 0 {
		return nil
	}
	for _, s := range o.inAllLanguages(s) {
		list = append(list, Coverage{s.Lang, s.ID, o.headline(s), len(s.Articles), s.Publishers, s.Started, o.article(s, s.First).Publisher})
	}
	if len(list) == 1 {
		return nil
	}
	slices.SortFunc(list, func(a, b Coverage) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Topic, b.Topic)) })
	return list
}

// joinLanguages makes one item of those whose stories are counterparts, in the
// place of the first. The one in the reader's language takes in the others.
func joinLanguages[T any](o *overlay, items []T, storyOf func(T) story, takeIn func(whole *T, other T)) (joined []T) {
	var linked []int // few stories have counterparts
	for i, item := range items {
		if len(storyOf(item).Counterparts) > 0 {
			linked = append(linked, i)
		}
	}
	taken := make([]bool, len(items))
	for i, item := range items {
		if taken[i] {
			continue
		}
		taken[i] = true
		group := []T{item}
		for j := 0; j < len(group) && len(storyOf(item).Counterparts) > 0; j++ {
			for _, k := range linked {
				if !taken[k] && o.areCounterparts(storyOf(group[j]), storyOf(items[k])) {
					taken[k], group = true, append(group, items[k])
				}
			}
		}
		slices.SortStableFunc(group, func(a, b T) int { return o.preference(storyOf(a)) - o.preference(storyOf(b)) })
		for _, other := range group[1:] {
			takeIn(&group[0], other)
		}
		joined = append(joined, group[0])
	}
	return joined
}

// preference ranks a story by the reader's languages. The lowest is the best.
func (o *overlay) preference(s story) int {
	if i := slices.Index(o.reader, s.Lang); i >= 0 {
		return i
	}
	return len(o.reader)
}

func addCounts(sum, more []int) {
	for i, n := range more {
		sum[i] += n
	}
}
