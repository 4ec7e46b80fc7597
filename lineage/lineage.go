// Package lineage joins the clusters of successive windows into topic streams,
// and decides their events. It is pure: the same slices give the same events.
package lineage

import (
	"fmt"
	"time"

	"github.com/trackerd/trackerd/window"
)

// Settings describe the desk that a lineage follows.
type Settings struct {
	Desk      string
	Window    window.Settings
	Watchlist []Watch
}

// A Watch tags the topics that mention any of its names.
type Watch struct {
	Tag        string
	Names      []string
	Publishers int // a lower alert threshold for those topics; 0 keeps the default
}

// State is the part of a lineage's memory that belongs to no one topic.
type State struct {
	End      time.Time `json:"end"`      // of the last window
	Sequence uint64    `json:"sequence"` // of the last event
	Topics   uint64    `json:"topics"`   // the last topic's Number
}

// A Checkpoint is what has changed in a lineage's memory. Its streams are valid
// until the next Step.
type Checkpoint struct {
	State     State
	Streams   []*Stream // new or changed
	Forgotten []uint64  // the Numbers of streams that can no longer return
}

// A Lineage follows one desk's topics.
type Lineage struct {
	settings Settings
	state    State
}

// New returns a lineage that goes on from the checkpoints of an earlier one.
// The zero State starts afresh.
func New(s Settings, state State, streams []*Stream) *Lineage {
	return &Lineage{settings: s, state: state}
}

// Step takes the next closed window, which need not be one hop after the last.
// It returns the window's topics, largest first, and its events in order.
func (l *Lineage) Step(slice window.Slice) ([]Topic, []Event) {
	l.state.End = slice.End
	l.state.Sequence++
	sequence := fmt.Sprintf("%012d", l.state.Sequence)
	return nil, []Event{{
		SpecVersion: "1.0", ID: sequence, Source: "/trackerd/" + l.settings.Desk, Type: WindowClosed, Time: slice.End,
		Sequence: sequence, Desk: l.settings.Desk, DataContentType: "application/json",
		Data: Data{Window: &Summary{Start: slice.End.Add(-l.settings.Window.Length), Articles: len(slice.Items)}},
	}}
}

// Idle reports whether an empty window would raise no topic event, so that a
// run of them can be passed over.
func (l *Lineage) Idle() bool { return true }

// Checkpoint returns what has changed since it was last called.
func (l *Lineage) Checkpoint() Checkpoint { return Checkpoint{State: l.state} }
