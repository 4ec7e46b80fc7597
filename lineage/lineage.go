// Package lineage joins the clusters of successive windows into topic streams,
// and decides their events. It is pure: the same slices give the same events.
package lineage

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/window"
)

// Settings describe the desk that a lineage follows.
type Settings struct {
	Desk      string
	Window    window.Settings
	Watchlist []Watch
}

// State is the part of a lineage's memory that belongs to no one topic.
type State struct {
	End      time.Time `json:"end"`      // of the last window
	Sequence uint64    `json:"sequence"` // of the last event
	Topics   uint64    `json:"topics"`   // the last topic's Number
	Told     numbers   `json:"told,omitempty"`
	Alerted  numbers   `json:"alerted,omitempty"`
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
	settings  Settings
	spans     spans
	salt      string // keeps ids apart from those of other desks and settings
	watchlist watchlist
	state     State
	memory    *memory
	recent    []*Stream // those whose articles a window may still hold, oldest first
	articles  map[uint64]*article
}

// spans are the lineage's measures of time. They follow the window's length,
// and all but settle last at least a hop.
type spans struct {
	settle   time.Duration // a split, merge or change must last this long
	burst    time.Duration // a surge is measured over this
	fresh    time.Duration // a new story's reports come within this
	fade     time.Duration // a topic that is missing this long has faded
	cooldown time.Duration // a topic does not surge so soon after an alert
	memory   time.Duration
}

func newSpans(s window.Settings) spans {
	part := func(n time.Duration) time.Duration { return max(s.Length/n, s.Hop) }
	settle := s.Length / 24
	if s.Hop >= s.Length {
		settle = 0 // windows that share no articles cannot jitter
	}
	const longest = math.MaxInt64 / 7
	return spans{settle: settle, burst: part(8), fresh: part(4), fade: part(4), cooldown: part(4), memory: 7 * min(max(s.Length, 24*time.Hour), longest)}
}

// New returns a lineage that goes on from the checkpoints of an earlier one.
// The zero State starts afresh.
func New(s Settings, state State, streams []*Stream) *Lineage {
	l := &Lineage{
		settings: s, spans: newSpans(s.Window), salt: fmt.Sprintf("%q %v", s.Desk, s.Window), watchlist: newWatchlist(s.Watchlist),
		state: State{End: state.End, Sequence: state.Sequence, Topics: state.Topics}, memory: newMemory(streams), articles: map[uint64]*article{},
	}
	for _, number := range state.Told {
		l.articles[number] = &article{coverage: told}
	}
	for _, number := range state.Alerted {
		l.articles[number] = &article{coverage: alerted}
	}
	l.recent = slices.DeleteFunc(slices.SortedFunc(slices.Values(streams), byNumber), func(s *Stream) bool { return len(s.Members) == 0 })
	return l
}

// Step takes the next closed window, which need not be one hop after the last.
// It returns the window's topics, largest first, and its events in order.
func (l *Lineage) Step(slice window.Slice) ([]Topic, []Event) {
	// A sweep of the whole memory need not be more punctual than this.
	if sweep := time.Hour; !slice.End.Truncate(sweep).Equal(l.state.End.Truncate(sweep)) {
		l.memory.forget(slice.End.Add(-l.spans.memory))
	}
	w := l.track(slice)
	l.relate(w, l.match(w))
	l.reportMissing(w)
	l.retire(w)
	topics := make([]Topic, len(w.topics))
	for i, t := range w.topics {
		l.reportTopic(w, t)
		topics[i] = t.Topic
		topics[i].Identity = t.stream.Identity
	}

	summary := &Summary{Start: slice.End.Add(-l.settings.Window.Length), Articles: len(slice.Items), Topics: len(topics)}
	if !l.state.End.IsZero() {
		summary.Skipped = int(slice.End.Sub(l.state.End)/l.settings.Window.Hop) - 1
	}
	l.emit(w, WindowClosed, "", Data{Window: summary})
	l.state.End = slice.End
	return topics, w.events
}

// Idle reports whether an empty window would raise no topic event, so that a
// run of them can be passed over.
func (l *Lineage) Idle() bool {
	return !slices.ContainsFunc(l.recent, func(s *Stream) bool { return s.Status == Announced })
}

// Checkpoint returns what has changed since it was last called.
func (l *Lineage) Checkpoint() Checkpoint {
	c := Checkpoint{State: l.state, Streams: slices.SortedFunc(maps.Keys(l.memory.changed), byNumber), Forgotten: l.memory.forgotten}
	slices.Sort(c.Forgotten)
	for number, a := range l.articles {
		switch a.coverage {
		case told:
			c.State.Told = append(c.State.Told, number)
		case alerted:
			c.State.Alerted = append(c.State.Alerted, number)
		case untold:
		}
	}
	clear(l.memory.changed)
	l.memory.forgotten = nil
	return c
}

func (l *Lineage) emit(w *step, t Type, subject string, data Data) {
	l.state.Sequence++
	w.events = append(w.events, Event{
		SpecVersion:     "1.0",
		ID:              l.digest(24, w.End, l.watchlist.salt, string(t), subject),
		Source:          "/trackerd/" + url.PathEscape(l.settings.Desk),
		Type:            t,
		Time:            w.End,
		Subject:         subject,
		Sequence:        fmt.Sprintf("%012d", l.state.Sequence),
		Desk:            l.settings.Desk,
		DataContentType: "application/json",
		Data:            data,
	})
}

// digest derives an id from what it names, and never from a counter: a tracker
// restored from a backup must not give an old id to something new.
func (l *Lineage) digest(length int, end time.Time, parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %q", l.salt, end.UnixMilli(), parts))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:length])
}

func byNumber(a, b *Stream) int { return cmp.Compare(a.Number, b.Number) }
