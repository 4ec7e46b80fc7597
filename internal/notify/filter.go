package notify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A Filter picks the events that a hook sends. An event must pass every field,
// and passes a list by matching any of it.
type Filter struct {
	Types      []lineage.Type // by default emerged, surged and revived
	Desks      []string
	Tags       []string
	Publishers int // the fewest that the topic may have
}

// match reports whether an entry passes the filter, and if so returns its
// event. A heartbeat has no topic, so only its type and desk count.
func (f Filter) match(entry store.Entry) (e lineage.Event, passes bool, err error) {
	types := f.Types
	if len(types) == 0 {
		types = []lineage.Type{lineage.Emerged, lineage.Surged, lineage.Revived}
	}
	if !slices.Contains(types, entry.Type) || !admits(f.Desks, entry.Desk) {
		return e, false, nil
	}
	if e, err = entry.Event(); err != nil {
		return e, false, err
	}
	topic := e.Data.Report
	return e, topic == nil || topic.Publishers >= f.Publishers && admits(f.Tags, topic.Tags...), nil
}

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
