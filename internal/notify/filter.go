package notify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/lineage"
)

// A Filter picks the events that a hook sends. An event must pass every field,
// and passes a list by matching any of it.
type Filter struct {
	Types      []lineage.Type // by default emerged, surged and revived
	Desks      []string
	Tags       []string
	Publishers int // the fewest that the topic may have
}

// covers reports whether the filter takes a desk's events of a type.
func (f Filter) covers(t lineage.Type, desk string) bool {
	types := f.Types
	if len(types) == 0 {
		types = []lineage.Type{lineage.Emerged, lineage.Surged, lineage.Revived}
	}
	return slices.Contains(types, t) && admits(f.Desks, desk)
}

// fits reports whether a topic passes the rest of the filter.
func (f Filter) fits(publishers int, tags []string) bool {
	return publishers >= f.Publishers && admits(f.Tags, tags...)
}

// selective reports whether some topics do not fit.
func (f Filter) selective() bool { return !f.fits(0, nil) }

// admits reports whether wanted is empty or holds one of names, in any case.
func admits(wanted []string, names ...string) bool {
	for _, name := range names {
		if slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, name) }) {
			return true
		}
	}
	return len(wanted) == 0
}

// ParseType reads an event's type as "emerged", "topic.emerged" or in full.
func ParseType(text string) (lineage.Type, error) {
	var names []string
	for _, t := range []lineage.Type{
		lineage.Emerged, lineage.Surged, lineage.Revived, lineage.Changed,
		lineage.Split, lineage.Merged, lineage.Faded, lineage.WindowClosed,
	} {
		if strings.HasSuffix("."+string(t), "."+strings.ToLower(strings.TrimSpace(text))) {
			return t, nil
		}
		names = append(names, verb(t))
	}
	return "", fmt.Errorf("%q is not an event type; use %s", text, strings.Join(names, ", "))
}

// verb is the last word of a type.
func verb(t lineage.Type) string { return string(t[strings.LastIndexByte(string(t), '.')+1:]) }
