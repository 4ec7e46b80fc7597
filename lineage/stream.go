package lineage

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A Stream is what the lineage remembers of a topic.
type Stream struct {
	Identity
	LastSeen time.Time `json:"last_seen"`
	Links    hashes    `json:"links"`             // the latest first
	Members  numbers   `json:"members,omitempty"` // its articles when last seen
	Peak     int       `json:"peak,omitzero"`     // the most it has had since it was last out of the news
	Status   Status    `json:"status,omitempty"`
	Past     []Tally   `json:"past,omitempty"` // one for each window length, the latest last

	// These are kept for a topic that consumers know of.
	Report  *Report       `json:"report,omitempty"`  // at its largest, or at its last event
	Leading []window.Term `json:"leading,omitempty"` // the terms that they were last told
	Told    time.Time     `json:"told,omitzero"`     // when

	// Clusters jitter, so a split or a change must last before it is reported.
	Splitting time.Time `json:"splitting,omitzero"`
	Changing  time.Time `json:"changing,omitzero"`
}

// A Status is what consumers of events believe of a topic.
type Status string

// The statuses. The zero Status is a topic too small to have raised an event.
const (
	Standing  Status = "standing"  // already a story when its feeds were first read
	Announced Status = "announced" // an event has named it
	Gone      Status = "faded"
	Absorbed  Status = "absorbed"
)

// A Tally is a topic's size in one window, beside its desk's.
type Tally struct {
	End      time.Time `json:"end"`
	Articles int       `json:"articles"`
	Desk     int       `json:"desk"`
}

// lastAlert returns when the topic last raised an alert, or the zero time.
func (s *Stream) lastAlert() time.Time {
	if s.Surged.After(s.Emerged) {
		return s.Surged
	}
	return s.Emerged
}

// memory holds the streams that may yet go on, and finds them by their links.
type memory struct {
	byID      map[string]*Stream
	byLink    map[uint64][]*Stream
	changed   map[*Stream]bool
	forgotten []uint64
}

// rememberedLinks is how many links a stream keeps beyond those it holds now.
const rememberedLinks = 128

func newMemory(streams []*Stream) *memory {
	m := &memory{byID: map[string]*Stream{}, byLink: map[uint64][]*Stream{}, changed: map[*Stream]bool{}}
	for _, s := range streams {
		m.byID[s.ID] = s
		for _, link := range s.Links {
			m.byLink[link] = append(m.byLink[link], s)
		}
	}
	return m
}

// learn puts links at the front of those that a stream remembers.
func (m *memory) learn(s *Stream, links []uint64) {
	current := make(map[uint64]bool, len(links))
	for _, link := range links {
		current[link] = true
		if !slices.Contains(m.byLink[link], s) {
			m.byLink[link] = append(m.byLink[link], s)
		}
	}
	older := slices.DeleteFunc(s.Links, func(link uint64) bool { return current[link] })
	kept := min(len(older), rememberedLinks)
	m.unlink(s, older[kept:])
	s.Links = slices.Concat(links, older[:kept])
}

func (m *memory) unlink(s *Stream, links []uint64) {
	for _, link := range links {
		if m.byLink[link] = slices.DeleteFunc(m.byLink[link], func(other *Stream) bool { return other == s }); len(m.byLink[link]) == 0 {
			delete(m.byLink, link)
		}
	}
}

// forget drops the streams last seen before a time, unless they still owe an event.
func (m *memory) forget(before time.Time) {
	for id, s := range m.byID {
		if s.LastSeen.Before(before) && s.Status != Announced {
			m.unlink(s, s.Links)
			m.forgotten = append(m.forgotten, s.Number)
			delete(m.byID, id)
			delete(m.changed, s)
		}
	}
}
