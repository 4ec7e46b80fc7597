package island

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/chance"
	"github.com/trackerd/trackerd/window/vector"
)

// A Link joins two terms that occur together too often for chance.
// A's key sorts before B's.
type Link struct {
	A, B int32
	LogP float64
}

// A Graph is the links among the terms of some documents.
type Graph struct {
	Links    []Link         // strongest first
	postings *vector.Matrix // each term's documents, in order
}

// Options narrow the search for links.
type Options struct {
	Support int                     // how many documents must hold both terms; at least 1
	Key     func(term int32) string // breaks ties, so that term numbers decide nothing
}

// NewGraph finds the links in a matrix of term counts, a row for each document.
func NewGraph(counts *vector.Matrix, o Options) *Graph {
	g := &Graph{postings: counts.Transpose()}
	t := newTest(counts, g.postings, o.Support)
	var found sync.Mutex
	parallel.Over(len(t.terms), 128, func(indexes iter.Seq[int]) {
		pairs := newPairs(len(t.terms))
		var links []Link
		for a := range indexes {
			links = t.appendLinks(links, a, pairs)
		}
		found.Lock()
		g.Links = append(g.Links, links...)
		found.Unlock()
	})
	for i, l := range g.Links {
		if o.Key(l.A) > o.Key(l.B) {
			g.Links[i].A, g.Links[i].B = l.B, l.A
		}
	}
	slices.SortFunc(g.Links, func(x, y Link) int {
		if x.LogP != y.LogP {
			return cmp.Compare(x.LogP, y.LogP)
		}
		return cmp.Or(strings.Compare(o.Key(x.A), o.Key(y.A)), strings.Compare(o.Key(x.B), o.Key(y.B)))
	})
	return g
}

// Support appends the documents that hold both terms of a link, in order.
func (g *Graph) Support(documents []int32, l Link) []int32 {
	few, many := g.postings.Row(int(l.A)), g.postings.Row(int(l.B))
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, c := range few {
		// Gallop, so that a rare term costs little beside a common one.
		for len(many) > 0 && many[0].Index < c.Index {
			step := 1
			for 2*step < len(many) && many[2*step].Index < c.Index {
				step *= 2
			}
			many = many[step:]
		}
		if len(many) > 0 && many[0].Index == c.Index {
			documents = append(documents, c.Index)
		}
	}
	return documents
}

// A test is the paper's binomial test, laid out for one pass over all pairs.
type test struct {
	threshold float64
	support   int
	terms     []tested // those that could have a link, rarest first
	postings  []posting
	rows      []use // each document's tested terms, in order
}

type tested struct {
	term     int32
	uses     int         // N_j
	rate     chance.Rate // n_i / n
	needed uint64 // a tail is never below p^k, so fewer uses beside it are never significant
	postings []posting
}

// A use is a term in a document; count is ready to be added to pairs.counts.
type use struct {
	term  int32
	count uint32
}

// A posting is a term's place in test.rows, and the end of that document's row.
type posting struct{ at, end int32 }

func newTest(counts, postings *vector.Matrix, support int) *test {
	lengths, total := make([]int, counts.Len()), 0
	for d := range lengths {
		for _, c := range counts.Row(d) {
			lengths[d] += int(c.Value)
		}
		total += lengths[d]
	}
	t := &test{support: support}
	var order []uint64
	for term := range postings.Len() {
		if n := len(postings.Row(term)); n >= support {
			order = append(order, uint64(n)<<32|uint64(term))
		}
	}
	t.threshold = math.Log(chance.Significance / float64(max(len(order)*len(order), counts.Len())))

	slices.Sort(order)
	t.terms = make([]tested, 0, len(order))
	ends := make([]int32, counts.Len()+1)
	for _, key := range order {
		term, uses, reach := int32(key), 0, 0
		for _, c := range postings.Row(int(term)) {
			uses += int(c.Value)
			reach += lengths[c.Index]
		}
		if reach == total {
			continue // it is in every document
		}
		rate := chance.NewRate(float64(reach) / float64(total))
		t.terms = append(t.terms, tested{term: term, uses: uses, rate: rate, needed: uint64(t.threshold/rate.Log) + 1})
		for _, c := range postings.Row(int(term)) {
			ends[c.Index+1]++
		}
	}

	for d := range counts.Len() {
		ends[d+1] += ends[d]
	}
	next, size := slices.Clone(ends), ends[counts.Len()]
	t.rows, t.postings = make([]use, size), make([]posting, 0, size)
	for i := range t.terms {
		first := len(t.postings)
		for _, c := range postings.Row(int(t.terms[i].term)) {
			t.rows[next[c.Index]] = use{int32(i), uint32(c.Value)}
			t.postings = append(t.postings, posting{next[c.Index], ends[c.Index+1]})
			next[c.Index]++
		}
		t.terms[i].postings = t.postings[first:]
	}
	return t
}

// pairs counts what one term a shares with each commoner term b.
type pairs struct {
	counts  []uint64 // by b: the uses of a in their common documents, above those of b
	touched []int32
}

func newPairs(terms int) *pairs {
	return &pairs{make([]uint64, terms), make([]int32, terms+1)}
}

// count fills in counts for one term, and returns the terms that it met.
func (p *pairs) count(rows []use, postings []posting) []int32 {
	counts, touched, n := p.counts, p.touched, 0
	for _, at := range postings {
		own := uint64(rows[at.at].count) << 32
		for _, b := range rows[at.at+1 : at.end] {
			touched[n] = b.term
			if counts[b.term] == 0 {
				n++
			}
			counts[b.term] += own | uint64(b.count)
		}
	}
	return touched[:n]
}

// appendLinks appends the links between term i and all commoner terms.
func (t *test) appendLinks(links []Link, i int, p *pairs) []Link {
	a := &t.terms[i]
	for _, j := range p.count(t.rows, a.postings) {
		aNearB, bNearA := p.counts[j]>>32, p.counts[j]&math.MaxUint32
		p.counts[j] = 0
		b := &t.terms[j]
		if bNearA < a.needed || aNearB < b.needed {
			continue
		}
		if b.rate.LogExactly(int(aNearB), a.uses) >= t.threshold || a.rate.LogExactly(int(bNearA), b.uses) >= t.threshold {
			continue
		}
		logP := max(b.rate.LogAtLeast(int(aNearB), a.uses), a.rate.LogAtLeast(int(bNearA), b.uses))
		if logP < t.threshold && t.supported(a, j) {
			links = append(links, Link{a.term, b.term, logP})
		}
	}
	return links
}

// supported reports whether enough of a's documents hold term j.
func (t *test) supported(a *tested, j int32) bool {
	missing := t.support
	for _, at := range a.postings {
		if slices.ContainsFunc(t.rows[at.at+1:at.end], func(u use) bool { return u.term == j }) {
			if missing--; missing == 0 {
				return true
			}
		}
	}
	return false
}
