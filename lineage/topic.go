package lineage

import (
	"time"

	"github.com/trackerd/trackerd/window"
)

// A Topic is a cluster under its lasting identity, as it stands in one window.
type Topic struct {
	Identity
	*window.Cluster
	Publishers int
	Tags       []string
}

// An Identity is what a topic keeps from window to window.
type Identity struct {
	Number  uint64    `json:"number"` // unique in the desk, from 1, in order of birth
	ID      string    `json:"id"`     // unique among all desks, and safe in a URL
	Born    time.Time `json:"born"`
	Parent  string    `json:"parent,omitempty"` // the topic it broke out of
	Heir    string    `json:"heir,omitempty"`   // the topic that absorbed it; cleared if it returns
	Emerged time.Time `json:"emerged,omitzero"` // when it emerged, or last revived
	Surged  time.Time `json:"surged,omitzero"`  // when it last surged
	Changed time.Time `json:"changed,omitzero"` // when its leading terms last moved
}
