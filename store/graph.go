package store

import (
	"math"
	"slices"

	"github.com/trackerd/trackerd/window"
)

// A Graph is a topic's strongest links and their terms, as of when it last
// grew: a fading topic's last few articles would show little.
type Graph struct {
	Terms []window.Term
	Links []window.Link
}

const graphLinks = 40

func packGraph(c *window.Cluster) record {
	links := c.Links[:min(len(c.Links), graphLinks)]
	r := record(nil).int(len(links))
	var keys []string
	for _, link := range links {
		for _, k := range [...]string{link.A, link.B} {
			i := slices.Index(keys, k)
			if i < 0 {
				i, keys = len(keys), append(keys, k)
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

// Graph returns the numbered topic's graph. A linked key that is not among the
// topic's terms has an empty Word.
func (d *Desk) Graph(number uint64) (g Graph) {
	data := d.bucket(graphsBucket).get(numberKey(number))
	if data == nil {
		return g
	}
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
