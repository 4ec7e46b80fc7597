package store

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

// A Graph is a topic's strongest links, and their terms. Every link's strength
// moves in every window, so one is stored only as needsGraph says.
type Graph struct {
	Terms []window.Term
	Links []window.Link
}

const graphLinks = 40

func packGraph(c *lineage.Topic) record {
	links := c.Links[:min(len(c.Links), graphLinks)]
	r := record(nil).int(len(links))
	var keys []string
	for _, link := range links {
		for _, k := range [...]string{link.A, link.B} {
			i := slices.Index(keys, k)
			if i < 0 {
				i = len(keys)
				keys = append(keys, k)
			}
			r = r.int(i)
		}
		r = r.uint(uint64(math.Float32bits(float32(link.LogP))))
	}
	words := make([]string, len(keys))
	for _, term := range c.Terms {
		if i := slices.Index(keys, term.Key); i >= 0 {
			words[i] = term.Word
		}
	}
	return append(record(nil).texts(keys).texts(words), r...)
}

// needsGraph reports whether a topic has just appeared, grown into a larger size
// class than its stored outline, surged or changed its terms.
func needsGraph(t *lineage.Topic, stored *outline, end time.Time) bool {
	return stored == nil || sizeClass(len(t.Items)) > sizeClass(stored.articles) || t.Surged.Equal(end) || t.Changed.Equal(end)
}

// sizeClass steps up with each factor of √2.
func sizeClass(articles int) int { return bits.Len64(uint64(articles) * uint64(articles)) }

func (d *Desk) graphsBack(number uint64, at time.Time) iter.Seq2[[]byte, []byte] {
	return d.bucket(graphsBucket).scanBack(numberKey(number), numberKey(number).time(at.Add(1)))
}

// Graph returns the numbered topic's last graph at or before the given time. A
// linked key that is not among the topic's terms has an empty Word.
func (d *Desk) Graph(number uint64, at time.Time) Graph {
	for _, data := range d.graphsBack(number, at) {
		return unpackGraph(data)
	}
	return Graph{}
}

func unpackGraph(data []byte) (g Graph) {
	r := read(data)
	keys := r.texts()
	for i := range r.count() {
		g.Terms = append(g.Terms, window.Term{Key: member(keys, i), Word: r.text()})
	}
	for range r.count() {
		g.Links = append(g.Links, window.Link{
			A: member(keys, r.int()), B: member(keys, r.int()), LogP: float64(math.Float32frombits(uint32(r.uint()))),
		})
	}
	return g
}

func member(keys []string, i int) string {
	if i < 0 || i >= len(keys) {
		broken("a link names a missing term")
	}
	return keys[i]
}
