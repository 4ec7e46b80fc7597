package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
)

const (
	flowWindows = 3 // how far back a flow reaches
	flowBins    = 144
	flowTopics  = 12
	// A topic's articles are gathered from this many windows in a window's
	// length, and not from all of them: members change little in between.
	samples = 4
)

// A Flow is the main topics' articles over the last few windows' lengths.
type Flow struct {
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Streams []Stream  `json:"streams"` // largest first
}

// A Stream is one topic in a flow.
type Stream struct {
	ID       string `json:"id"`
	Label    string `json:"label"` // or the editors' name
	Articles int    `json:"articles"`
	Counts   []int  `json:"counts"` // in equal bins

	score int
}

// ReadFlow returns the flow that leads up to q.At.
func ReadFlow(tx *store.Tx, q Query) (Flow, error) {
	editions, err := q.editions(tx)
	if len(editions) == 0 {
		return Flow{}, err
	}
	latest := editions[0]
	f := Flow{From: latest.End.Add(-flowWindows * latest.length), To: latest.End}
	if first := bounds(tx, q).First.Add(-latest.length); first.After(f.From) {
		f.From = first
	}
	edits := tx.Edits()
	for _, e := range editions {
		f.Streams = append(f.Streams, f.streams(e, q, edits)...)
	}
	slices.SortStableFunc(f.Streams, func(a, b Stream) int { return cmp.Compare(b.score, a.score) })
	f.Streams = head(f.Streams, flowTopics)
	slices.SortStableFunc(f.Streams, func(a, b Stream) int { return cmp.Compare(b.Articles, a.Articles) })
	return f, nil
}

// streams returns a desk's candidates for the flow. An article counts for the
// last topic that held it, so an heir's band takes in those that it absorbed.
func (f Flow) streams(e edition, q Query, edits map[string]store.Edit) []Stream {
	times := published(e.desk, q.Search, f.From, f.To)
	var streams []Stream
	index := map[uint64]int{}
	for at := e.End; !at.Before(f.From.Add(e.length / 2)); at = at.Add(-e.length / samples) {
		w, _ := e.desk.Window(at)
		taken := 0
		for _, c := range w.Topics {
			i, known := index[c.Number]
			if !known && taken >= flowTopics {
				continue
			}
			v, _ := e.desk.Version(c.Number, w.End)
			if !q.covers(v.Lang, v.Tags) || q.Muted != nil && *q.Muted != edits[v.ID].Muted || !known && count(v.Articles, times) == 0 {
				continue
			}
			if taken++; !known {
				i, index[c.Number] = len(streams), len(streams)
				streams = append(streams, Stream{ID: v.ID, Label: cmp.Or(edits[v.ID].Name, v.Label), Counts: make([]int, flowBins)})
			}
			s := &streams[i]
			for _, number := range v.Articles {
				if t, ok := times[number]; ok {
					Counts{f.From, f.To, s.Counts}.add(t)
					s.Articles++
					delete(times, number)
				}
			}
			// Many publishers make a main topic, and those of the latest window count double.
			weight := max(1, v.Publishers)
			if at.Equal(e.End) {
				weight *= 2
			}
			s.score = max(s.score, weight*s.Articles)
		}
	}
	return slices.DeleteFunc(streams, func(s Stream) bool { return s.Articles == 0 })
}
