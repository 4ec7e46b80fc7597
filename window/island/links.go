package island

import (
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/chance"
	"github.com/trackerd/trackerd/window/vector"
)

// A linkTest is the paper's binomial test, laid out for one pass over all pairs.
type linkTest struct {
	threshold float64
	support   int
	terms     []tested // rarest first
	rows      []use    // each document's terms, in that order

	// A tail is never below p^k, so fewer uses than these beside a term are
	// never significant. That rules out nearly every pair.
	needed []int32 // beside terms, and so rising
}

const maxNeeded = 255

type tested struct {
	term     int32
	uses     int32       // N_j
	rate     chance.Rate // n_i / n
	postings []posting
}

// strength returns the log p of a link, given how often each of its terms is
// used in the documents that hold the other.
func (a *tested) strength(b *tested, aNearB, bNearA int32) float64 {
	return max(a.rate.LogAtLeast(int(bNearA), int(b.uses)), b.rate.LogAtLeast(int(aNearB), int(a.uses)))
}

// A use is one of test.terms in a document.
type use struct {
	term  int32
	count uint32
}

// A posting is a term's place in test.rows, and the end of that document's row.
type posting struct{ at, end int32 }

func newLinkTest(counts, postings *vector.Matrix, support int) *linkTest {
	lengths, total := make([]int, counts.Len()), 0
	for d := range lengths {
		for _, c := range counts.Row(d) {
			lengths[d] += int(c.Value)
		}
		total += lengths[d]
	}
	var terms []int32
	for term := range postings.Len() {
		if len(postings.Row(term)) >= support {
			terms = append(terms, int32(term))
		}
	}
	t := &linkTest{threshold: math.Log(chance.Significance / float64(max(len(terms)*len(terms), counts.Len()))), support: support}

	// Needs are small numbers, so a transposition sorts the terms by them.
	rates, needs := make([]chance.Rate, len(terms)), vector.NewMatrix(maxNeeded+1, len(terms))
	for i, term := range terms {
		reach := 0
		for _, c := range postings.Row(int(term)) {
			reach += lengths[c.Index]
		}
		if reach < total { // a term in every document tells nothing
			rates[i] = chance.NewRate(float64(reach) / float64(total))
			needs.Cells = append(needs.Cells, vector.Cell{Index: int32(min(t.threshold/rates[i].Log+1, maxNeeded))})
		}
		needs.EndRow()
	}
	t.terms, t.needed = make([]tested, 0, len(terms)), make([]int32, 0, len(terms))
	byNeed := needs.Transpose()
	for need := range byNeed.Len() {
		for _, c := range byNeed.Row(need) {
			t.terms = append(t.terms, tested{term: terms[c.Index], rate: rates[c.Index]})
			t.needed = append(t.needed, int32(need))
		}
	}
	t.layOut(postings)
	return t
}

// layOut fills in the rows, and the terms' uses and postings.
func (t *linkTest) layOut(postings *vector.Matrix) {
	starts := make([]int32, postings.Width+1)
	for i := range t.terms {
		for _, c := range postings.Row(int(t.terms[i].term)) {
			starts[c.Index+1]++
		}
	}
	for d := range postings.Width {
		starts[d+1] += starts[d]
	}
	next, size := slices.Clone(starts), starts[postings.Width]
	t.rows = make([]use, size)
	free := make([]posting, size)
	for i := range t.terms {
		term := &t.terms[i]
		documents := postings.Row(int(term.term))
		term.postings, free = free[:len(documents)], free[len(documents):]
		for n, c := range documents {
			t.rows[next[c.Index]], term.postings[n] = use{int32(i), uint32(c.Value)}, posting{next[c.Index], starts[c.Index+1]}
			term.uses += int32(c.Value)
			next[c.Index]++
		}
	}
}

// pairs counts what one term a shares with each commoner term b.
type pairs struct {
	counts  []uint64 // by b: the uses of a in their common documents, above those of b
	touched []int32
}

func newPairs(terms int) *pairs { return &pairs{make([]uint64, terms), make([]int32, terms+1)} }

// count fills in counts for one term, and returns the terms below limit that it met.
func (p *pairs) count(rows []use, postings []posting, limit int32) []int32 {
	counts, touched, n := p.counts, p.touched, 0
	for _, at := range postings {
		own := uint64(rows[at.at].count) << 32
		for _, b := range rows[at.at+1 : at.end] {
			if b.term >= limit {
				break
			}
			count := counts[b.term]
			touched[n], counts[b.term] = b.term, count+own+uint64(b.count)
			n += int((count - 1) >> 63) // 1 if it was 0, with no branch to guess
		}
	}
	return touched[:n]
}

// appendLinks appends the links between term i and all commoner terms.
func (t *linkTest) appendLinks(links []Link, i int, p *pairs) []Link {
	a := &t.terms[i]
	tooCommon, _ := slices.BinarySearch(t.needed, a.uses+1)
	if tooCommon <= i {
		return links
	}
	for _, j := range p.count(t.rows, a.postings, int32(tooCommon)) {
		aNearB, bNearA := int32(p.counts[j]>>32), int32(p.counts[j])
		p.counts[j] = 0
		if min(bNearA-t.needed[i], aNearB-t.needed[j]) < 0 {
			continue
		}
		b := &t.terms[j]
		if a.rate.LogExactly(int(bNearA), int(b.uses)) >= t.threshold || b.rate.LogExactly(int(aNearB), int(a.uses)) >= t.threshold {
			continue
		}
		logP := a.strength(b, aNearB, bNearA)
		if logP < t.threshold && t.supported(a, j) {
			links = append(links, Link{a.term, b.term, logP})
		}
	}
	return links
}

// supported reports whether enough of a's documents hold term j.
func (t *linkTest) supported(a *tested, j int32) bool {
	missing := t.support
	for _, at := range a.postings {
		if slices.ContainsFunc(t.rows[at.at+1:at.end], func(u use) bool { return u.term == j }) {
			missing--
			if missing == 0 {
				return true
			}
		}
	}
	return false
}
