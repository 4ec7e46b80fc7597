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

	weights        []weight   // Place.Weights, by term
	square         int64      // their dot product with themselves
	near           []*Article // Place.Near
	story          *Story     // nil once it has been removed
	publisherCount *int       // how many articles its publisher has in the partition
	slot           int32      // in the index
	moved          bool       // whether it is among Partition.moved
}

// A Place is all that a partition has decided about an article. It depends on
// articles that may have left, so it cannot be worked out again and must be stored.
type Place struct {
	Rank     uint64   // in order of arrival, from 1
	Weights  []byte   // its unit vector, with a weight for each of Text.Uses, fixed on arrival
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
	term     int32
	value    int32
	articles int32 // the articles that have the term
}

// A weigher turns articles into vectors. It is for one goroutine.
type weigher struct {
	all                       *terms.Frequencies
	past                      *terms.Background
	weights, heaviest, raised vector.Vector
}

// weigh sets an article's Weights: TF-IDF, cut to its heaviest terms.
func (s *weigher) weigh(a *Article) {
	s.weights = s.appendRarities(s.weights[:0], a.Text)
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

// appendRarities appends the rarity of each of a text's terms: its inverse document frequency.
//
// The day's biggest story makes its own terms common, and would fall apart if
// they weighed little. So several terms that have lately become common in titles
// are raised. One or two are not: they are only a name that is much in the news.
func (s *weigher) appendRarities(rarities vector.Vector, t *terms.Text) vector.Vector {
	texts := vector.Log(2 * (s.all.Texts + s.past.Texts + unseenArticles))
	s.raised = s.raised[:0]
	for place, use := range t.Uses {
		now, before := s.all.TextsWith(use.Index), s.past.TextsWith[s.all.Key(use.Index)]
		rarity := texts - vector.Log(2*(now+before)+1)
		rarities = append(rarities, vector.Cell{Index: int32(place), Value: rarity})
		if rarity >= bigStoryRarity || 2*s.all.TitlesWith(use.Index) < now {
			continue
		}
		rise := float64(now)/float64(s.all.Texts) - float64(before)/float64(s.past.Texts+1)
		if least := float32(bigStoryRarity * min(rise/bigStoryShare, 1)); least > rarity {
			s.raised = append(s.raised, vector.Cell{Index: int32(place), Value: least})
		}
	}
	if len(s.raised) >= bigStoryTerms {
		for _, c := range s.raised {
			rarities[c.Index] = c
		}
	}
	return rarities
}

// unpack sets an article's weights and square from its stored Weights.
func (a *Article) unpack() {
	a.weights = make([]weight, 0, min(len(a.Weights), vectorTerms))
	for place, value := range a.Weights[:min(len(a.Weights), len(a.Text.Uses))] {
		if value > 0 {
			a.weights = append(a.weights, weight{a.Text.Uses[place].Index, int32(value), 1})
			a.square += int64(value) * int64(value)
		}
	}
}
