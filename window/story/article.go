package story

import (
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// An Article is one report. The caller sets all but its Place.
type Article struct {
	Text *terms.Text
	Key  uint64 // the caller's name for it
	Time int64  // in seconds
	Place

	weights   []weight   // Place.Weights, by term
	square    int64      // their dot product with themselves
	near      []*Article // Place.Near
	home      *Story     // nil once it has been removed
	published *int       // how many articles its publisher has in the partition
	slot      int32      // in the index
	moved     bool       // whether it is among Partition.moved
}

// A Place is all that a partition has decided about an article. It rests on a
// past that a restart no longer has, so it must be stored.
type Place struct {
	Rank     uint64   // in order of arrival, from 1
	Weights  []byte   // beside Text.Uses: its unit vector, as rarities were when it came
	Near     []uint64 // the Ranks of the earlier articles most like it
	Story    uint64   // the same for all the members of one
	Parent   uint64   // the Story that its own broke out of, or 0
	Latest   int64    // the limit on its story's time, or 0
	Reviewed bool     // whether its story has been reviewed since it joined
}

// unit is the length of an article's vector. Weights are whole numbers so that
// a story's sums are exact, whatever has come and gone.
const unit = 255

// A weight is one term of an article, or of the sum of several.
type weight struct {
	term    int32
	value   int32
	holders int32 // the articles that have the term
}

// A scale weighs articles. It is for one goroutine.
type scale struct {
	all                       *terms.Frequencies
	past                      *terms.Background
	weights, heaviest, raised vector.Vector
}

// weigh sets an article's Weights: TF-IDF, cut to its heaviest terms.
func (s *scale) weigh(a *Article) {
	s.weights = s.rate(s.weights[:0], a.Text)
	for place, use := range a.Text.Uses {
		value := (1 + repeatWeight*(vector.Damp(use.Value)-1)) / float32(halfWeightAt+float64(place))
		if place < a.Text.TitleTerms {
			value *= titleWeight
		}
		if s.all.IsNumber(use.Index) {
			value *= numberWeight
		}
		s.weights[place].Value *= value
	}
	s.heaviest = s.weights.AppendHeaviest(s.heaviest[:0], vectorTerms)
	if len(s.heaviest) == 0 {
		return
	}
	s.heaviest.Normalize()
	a.Weights = make([]byte, s.heaviest[len(s.heaviest)-1].Index+1)
	for _, c := range s.heaviest {
		a.Weights[c.Index] = byte(c.Value*unit + 0.5)
	}
}

// rate appends the rarity of each of a text's terms: its inverse document frequency.
//
// Terms that have lately filled the titles together are the day's big story,
// which would fall apart if they told as little as other common ones. One or two
// such terms are only a name that is much in the news.
func (s *scale) rate(rarities vector.Vector, t *terms.Text) vector.Vector {
	const storyTerms = 3
	texts := vector.Log(2 * (s.all.Texts + s.past.Texts + unseenArticles))
	s.raised = s.raised[:0]
	for place, use := range t.Uses {
		now, before := s.all.Holders(use.Index), s.past.Holders[s.all.Key(use.Index)]
		rarity := texts - vector.Log(2*(now+before)+1)
		rarities = append(rarities, vector.Cell{Index: int32(place), Value: rarity})
		if rarity >= bigStoryRarity || 2*s.all.Titles(use.Index) < now {
			continue
		}
		rise := float64(now)/float64(s.all.Texts) - float64(before)/float64(s.past.Texts+1)
		if least := float32(bigStoryRarity * min(rise/bigStoryShare, 1)); least > rarity {
			s.raised = append(s.raised, vector.Cell{Index: int32(place), Value: least})
		}
	}
	if len(s.raised) >= storyTerms {
		for _, c := range s.raised {
			rarities[c.Index] = c
		}
	}
	return rarities
}

// unpack sets what follows from an article's Weights.
func (a *Article) unpack() {
	a.weights = make([]weight, 0, min(len(a.Weights), vectorTerms))
	for place, value := range a.Weights[:min(len(a.Weights), len(a.Text.Uses))] {
		if value > 0 {
			a.weights = append(a.weights, weight{a.Text.Uses[place].Index, int32(value), 1})
			a.square += int64(value) * int64(value)
		}
	}
}
