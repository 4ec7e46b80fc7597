package lineage

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// A claim is a stream that a topic may continue, since they share two links.
type claim struct {
	topic           *current
	stream          *Stream
	articles, links int // what they share
}

// match gives each topic the stream that it continues, if there is one. The
// pair that shares most articles goes first, then most links, then the oldest
// stream and the largest topic. It returns the claims that lost, in that order.
func (l *Lineage) match(w *step) []claim {
	var claims []claim
	for _, t := range w.topics {
		l.memory.sharing(t.links, func(s *Stream, links int) {
			if links >= window.TopicLinks {
				claims = append(claims, claim{t, s, common(s.Members, t.members), links})
			}
		})
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(b.articles-a.articles, b.links-a.links, cmp.Compare(a.stream.Number, b.stream.Number))
	})
	lost := claims[:0]
	for _, c := range claims {
		switch {
		case c.articles == 0 && l.settings.Window.Method == window.Stories && 4*c.links < len(c.topic.links):
			// Two links can be as little as one person's name, which is in many stories.
		case c.topic.stream == nil && w.current[c.stream] == nil:
			c.topic.stream, c.topic.oldLinks, w.current[c.stream] = c.stream, c.links, c.topic
		default:
			lost = append(lost, c)
		}
	}
	return lost
}

// common counts the numbers that two sorted lists share.
func common(a, b []uint64) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	n := 0
	for _, number := range a {
		at, found := slices.BinarySearch(b, number)
		if b = b[at:]; found {
			n++
		}
	}
	return n
}

// linkHashes identifies a cluster's links across windows.
func linkHashes(c *window.Cluster) []uint64 {
	links, lang := make([]uint64, len(c.Links)), terms.Hash(c.Lang)
	for i, l := range c.Links {
		links[i] = terms.Mix(terms.Mix(lang, terms.Hash(l.A)), terms.Hash(l.B))
	}
	return links
}
