package lineage

import (
	"time"

	"github.com/trackerd/trackerd/window"
)

// An Outcome is all that a lineage has decided about one window. Recording
// these gives each topic's whole history, and the Memory to go on from. Its
// topics and threads are the lineage's own, and change with the next Step.
type Outcome struct {
	State  State
	Events []Event

	Topics        []*Topic  // those that are new, have changed or have gone missing
	Threads       []*Thread // likewise
	Moves         []Move
	Shifts        []Shift
	Relationships []Relationship
	Ratings       []Rated

	// These are the Numbers of those that can no longer go on, and leave the Memory.
	ForgottenTopics, ForgottenThreads []uint64
}

// A Move is the articles that have joined a topic, and those that have been
// taken out of it. Growing too old for the window is neither.
type Move struct {
	Topic       uint64 // all are Numbers
	Joined, Out []uint64
}

// A Shift is a change in a topic's leading terms.
type Shift struct {
	Topic    uint64        `json:"topic"` // its Number
	Time     time.Time     `json:"time"`
	Articles int           `json:"articles"` // in the topic then
	Gained   []window.Term `json:"gained"`
	Lost     []window.Term `json:"lost"`
}

// A Relationship says that Other is a topic's Parent or Heir from this window on.
type Relationship struct {
	Topic, Other uint64 // Numbers
	Relation     Relation
}

// A Relation says what one topic is to another.
type Relation string

// The relations.
const (
	Parent Relation = "parent"   // the topic broke out of it
	Child  Relation = "child"    // it broke out of the topic
	Heir   Relation = "heir"     // the topic merged into it
	Part   Relation = "absorbed" // it merged into the topic
)
