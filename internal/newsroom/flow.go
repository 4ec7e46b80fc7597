package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
)

const (
	flowWindows = 3 // how far back a flow reaches
	flowBins    = 144
	flowBands   = 12
	flowLooks   = 4 // how often in a window's length it looks for the largest topics
)

// A Flow is the main topics' articles over the last few windows' lengths.
type Flow struct {
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
	Bands []Band    `json:"streams"` // largest first
}

// A Band is one topic in a flow.
type Band struct {
	ID       string `json:"id"`
	Label    string `json:"label"` // or the editors' name
	Articles int    `json:"articles"`
	Counts   []int  `json:"counts"` // in equal bins

	story story
	score int
}

// takeIn adds a counterpart's band.
func (s *Band) takeIn(other Band) {
	s.Articles, s.score = s.Articles+other.Articles, s.score+other.score
	addCounts(s.Counts, other.Counts)
}

// ReadFlow returns the flow that leads up to q.At.
func ReadFlow(tx *store.Tx, q Query) (Flow, error) { return newOverlay(tx, q).flow(q) }

func (o *overlay) flow(q Query) (Flow, error) {
	windows, err := q.windows(o.tx)
	if len(windows) == 0 {
		return Flow{}, err
	}
	filter, err := o.filterOf(q)
	if err != nil {
		return Flow{}, err
	}
	length, end := longest(windows), windows[0].End
	f := Flow{From: times.Later(end.Add(-flowWindows*length), ReadExtent(o.tx, q).First.Add(-length)), To: end}
	for _, e := range windows {
		f.Bands = append(f.Bands, o.bands(f, e, filter)...)
	}
	f.Bands = joinLanguages(o, f.Bands, func(s Band) story { return s.story }, (*Band).takeIn)
	slices.SortStableFunc(f.Bands, func(a, b Band) int { return cmp.Compare(b.score, a.score) })
	f.Bands = head(f.Bands, flowBands)
	slices.SortStableFunc(f.Bands, func(a, b Band) int { return cmp.Compare(b.Articles, a.Articles) })
	return f, nil
}

// bands returns a desk's candidates for the flow: the topics that have been
// largest, each with the articles that stayed in it. An article counts once, so
// an heir's band takes in those that it absorbed.
func (o *overlay) bands(f Flow, e deskWindow, filter storyFilter) (bands []Band) {
	times := e.desk.Find(filter.Search, f.From, f.To)
	tried := map[uint64]bool{}
	for at := e.End; !at.Before(f.From.Add(e.length / 2)); at = at.Add(-e.length / flowLooks) {
		w, _ := e.desk.Window(at)
		taken := 0
		for _, topic := range w.Topics {
			if tried[topic.Number] || taken == flowBands {
				continue
			}
			tried[topic.Number] = true
			v, ok := o.story(e.desk, topic.Number, w.End)
			if !ok || count(v.Articles, times) == 0 {
				continue
			}
			if st := o.standing(v); !filter.takesMuted(st.Muted) || !filter.takes(v, st.tags) {
				continue
			}
			if !at.Equal(e.End) {
				v = o.atPeak(v) // by now it may have been only a few late articles
			}
			s := Band{ID: v.ID, Label: o.title(v), Counts: make([]int, flowBins), story: v}
			for _, m := range o.members(v, e.End) {
				if t, ok := times[m.Article]; ok && m.Out.IsZero() {
					Counts{f.From, f.To, s.Counts}.add(t)
					s.Articles++
					delete(times, m.Article)
				}
			}
			// Many publishers make a main topic, and those of the latest window count double.
			s.score = max(1, v.Publishers) * s.Articles
			if at.Equal(e.End) {
				s.score *= 2
			}
			bands, taken = append(bands, s), taken+1
		}
	}
	return slices.DeleteFunc(bands, func(s Band) bool { return s.Articles == 0 })
}
