package lineage

import (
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

	shared int // scratch for memory.sharing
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

// ended reports whether consumers have been told that the topic is over.
func (s Status) ended() bool { return s == Gone || s == Absorbed }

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
