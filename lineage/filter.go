package lineage

import (
	"fmt"
	"slices"
	"strings"
)

// Types lists every event type.
func Types() []Type {
	return []Type{Emerged, Surged, Revived, Grew, Changed, Split, Merged, Faded, Filed, WindowClosed}
}

// Alerts lists the types that deserve a person's attention.
func Alerts() []Type { return []Type{Emerged, Surged, Revived} }

// Word returns the last word of a type, such as "emerged".
func (t Type) Word() string { return string(t[strings.LastIndexByte(string(t), '.')+1:]) }

// ParseType reads a type as "emerged", "topic.emerged" or in full.
func ParseType(text string) (Type, error) {
	var words []string
	for _, t := range Types() {
		if strings.HasSuffix("."+string(t), "."+strings.ToLower(strings.TrimSpace(text))) {
			return t, nil
		}
		words = append(words, t.Word())
	}
	return "", fmt.Errorf("%q is not an event type; use %s", text, strings.Join(words, ", "))
}

// A Filter picks events. It is the one rule for hooks, pages and feeds, so that
// they all agree. A zero field picks everything, except that articles' events,
// of which there are many, are picked only if they are asked for.
type Filter struct {
	Types      []Type
	Tags       []string // any one of them, in any letter case
	Publishers int      // the fewest that the topic may have

	// These are for articles' events.
	Relevance float64 // the least that one of the Tags, or else any tag, may have; by default Relevant
	Novelty   float64 // the least; it implies News
	News      bool    // only the first event of an article that has just come out
}

// Candidates returns the types of the events that Match may pick.
func (f Filter) Candidates() []Type {
	if len(f.Types) == 0 {
		return slices.DeleteFunc(Types(), func(t Type) bool { return t == Filed })
	}
	if f.fits(0, nil) {
		return f.Types
	}
	return append([]Type{Grew, Surged}, f.Types...)
}

// Match reports whether the filter picks an event, and as which type. A story
// emerges while it is small. If it lacks the publishers or the tag then, the
// event with which it gains them stands in for its announcement.
func (f Filter) Match(e Event) (as Type, ok bool) {
	r := e.Data.Report
	if e.Type == Filed {
		return Filed, slices.Contains(f.Types, Filed) && f.fitsArticle(e.Data)
	}
	if f.wants(e.Type) && (r == nil || f.fits(r.Publishers, r.Tags)) {
		return e.Type, true
	}
	if r == nil || r.Was == nil || !f.wants(r.Was.Since) || f.fits(r.Was.Publishers, r.Was.Tags) {
		return "", false
	}
	now := r.Was.With(r.Publishers, r.Tags)
	return r.Was.Since, f.fits(now.Publishers, now.Tags)
}

func (f Filter) wants(t Type) bool { return len(f.Types) == 0 || slices.Contains(f.Types, t) }

func (f Filter) fitsArticle(d Data) bool {
	tags := d.Tags
	if f.Relevance > 0 {
		tags = d.Relevance.AtLeast(f.Relevance)
	}
	needsNews := f.News || f.Novelty > 0
	return f.fits(d.Publishers, tags) && (f.Relevance == 0 || len(tags) > 0) && d.Novelty >= f.Novelty && (!needsNews || d.IsNews())
}

func (f Filter) fits(publishers int, tags []string) bool {
	isWanted := func(tag string) bool {
		return slices.ContainsFunc(f.Tags, func(wanted string) bool { return strings.EqualFold(wanted, tag) })
	}
	return publishers >= f.Publishers && (len(f.Tags) == 0 || slices.ContainsFunc(tags, isWanted))
}
