package island

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trackerd/trackerd/window/vector"
)

// documents are bags of terms. What follows is the paper's method on them, with
// maps and no shortcuts, for the fast code to agree with.
type documents []map[int32]int

func key(term int32) string { return fmt.Sprintf("%04d", 9999-term) } // against the numbers' order

func (docs documents) logTail(i, j int32) float64 {
	var n, ni, nj, nij float64
	for _, d := range docs {
		length := 0
		for _, count := range d {
			length += count
		}
		n, nj = n+float64(length), nj+float64(d[j])
		if d[i] > 0 {
			ni, nij = ni+float64(length), nij+float64(d[j])
		}
	}
	if nij <= nj*ni/n {
		return 0
	}
	lgamma := func(x float64) float64 { y, _ := math.Lgamma(x + 1); return y }
	tail := 0.0
	for k := nij; k <= nj; k++ {
		tail += math.Exp(lgamma(nj) - lgamma(k) - lgamma(nj-k) + k*math.Log(ni/n) + (nj-k)*math.Log(1-ni/n))
	}
	return math.Log(tail)
}

func (docs documents) holding(terms ...int32) map[int32]bool {
	found := map[int32]bool{}
	for n, d := range docs {
		if !slices.ContainsFunc(terms, func(t int32) bool { return d[t] == 0 }) {
			found[int32(n)] = true
		}
	}
	return found
}

func (docs documents) links(width, support int) map[[2]int32]float64 {
	var terms []int32
	for t := range int32(width) {
		if len(docs.holding(t)) >= support {
			terms = append(terms, t)
		}
	}
	threshold := math.Log(0.03 / float64(max(len(terms)*len(terms), len(docs))))
	links := map[[2]int32]float64{}
	for _, a := range terms {
		for _, b := range terms {
			if key(a) < key(b) && len(docs.holding(a, b)) >= support {
				if logP := max(docs.logTail(a, b), docs.logTail(b, a)); logP < threshold {
					links[[2]int32{a, b}] = logP
				}
			}
		}
	}
	return links
}

func (docs documents) islands(links []Link, width int, variant Variant, ts int) []string {
	type plain struct {
		terms, docs map[int32]bool
		links       int
	}
	home, closed := map[int32]*plain{}, map[int32]bool{}
	for t := range int32(width) {
		if variant == N {
			home[t] = &plain{terms: map[int32]bool{t: true}, docs: docs.holding(t)}
			closed[t] = len(home[t].docs) >= ts
		}
	}
	fix := func(t int32) {
		closed[t] = true
		if home[t] != nil {
			maps.Copy(closed, home[t].terms)
		}
	}
	for _, l := range links {
		a, b := home[l.A], home[l.B]
		meet := a != nil && b != nil && a != b
		if closed[l.A] || closed[l.B] || meet && max(len(a.docs), len(b.docs)) > ts {
			fix(l.A)
			fix(l.B)
			continue
		}
		isl := cmp.Or(a, b, &plain{terms: map[int32]bool{}, docs: map[int32]bool{}})
		if meet {
			maps.Copy(isl.terms, b.terms)
			maps.Copy(isl.docs, b.docs)
			isl.links += b.links
		}
		isl.terms[l.A], isl.terms[l.B] = true, true
		isl.links++
		maps.Copy(isl.docs, docs.holding(l.A, l.B))
		for t := range isl.terms {
			home[t] = isl
		}
	}
	var found []string
	for _, isl := range home {
		if isl.links > 0 {
			found = append(found, fmt.Sprint(slices.Sorted(maps.Keys(isl.terms)), isl.links, slices.Sorted(maps.Keys(isl.docs))))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// generate returns documents on overlapping themes of six terms each.
func generate(dice *rand.Rand, n, width int) (documents, *vector.Matrix) {
	docs, counts := make(documents, n), vector.NewMatrix(width, 0)
	for i := range docs {
		docs[i] = map[int32]int{int32(dice.IntN(width)): 1}
		theme := 4 * dice.IntN(width/4)
		for range dice.IntN(20) {
			docs[i][int32((theme+dice.IntN(6))%width)]++
		}
		for _, t := range slices.Sorted(maps.Keys(docs[i])) {
			counts.Cells = append(counts.Cells, vector.Cell{Index: t, Value: float32(docs[i][t])})
		}
		counts.EndRow()
	}
	return docs, counts
}

func TestAgreesWithThePlainMethod(t *testing.T) {
	compared := 0
	for seed := range uint64(25) {
		dice := rand.New(rand.NewPCG(seed, 1))
		width, support := 20+dice.IntN(30), 1+dice.IntN(2)
		docs, counts := generate(dice, 20+dice.IntN(80), width)
		g := NewGraph(counts, Options{Support: support, Key: key})

		want := docs.links(width, support)
		if len(g.Links) != len(want) || !slices.IsSortedFunc(g.Links, func(a, b Link) int { return cmp.Compare(a.LogP, b.LogP) }) {
			t.Fatalf("seed %d: got %v, want %v, strongest first", seed, g.Links, want)
		}
		for _, l := range g.Links {
			if logP := want[[2]int32{l.A, l.B}]; math.Abs(l.LogP-logP) > 1e-8 {
				t.Fatalf("seed %d: got %v, want log p %v", seed, l, logP)
			}
		}
		for _, variant := range []Variant{L, N} {
			for _, ts := range []int{0, 5, 15, 40, 1000} {
				var got []string
				for _, isl := range g.Islands(variant, ts) {
					got = append(got, fmt.Sprint(slices.Sorted(slices.Values(isl.Terms)), len(isl.Links), isl.Documents))
				}
				slices.Sort(got)
				if want := docs.islands(g.Links, width, variant, ts); !slices.Equal(got, want) {
					t.Fatalf("seed %d, variant %s, Ts %d:\n got %v\nwant %v", seed, variant, ts, got, want)
				}
				compared += len(got)
			}
		}
	}
	if compared < 500 {
		t.Errorf("only %d islands were compared", compared)
	}
}

func BenchmarkIslands(b *testing.B) {
	_, counts := generate(rand.New(rand.NewPCG(1, 1)), 50_000, 10_000)
	keys := make([]string, counts.Width)
	for t := range keys {
		keys[t] = key(int32(t))
	}
	for b.Loop() {
		NewGraph(counts, Options{Support: 2, Key: func(t int32) string { return keys[t] }}).Islands(L, 100)
	}
}
