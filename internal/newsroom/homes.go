package newsroom

import (
	"slices"

	"github.com/trackerd/trackerd/store"
)

// homes tell which story had each of a desk's articles.
type homes struct {
	overlay *overlay
	desk    *store.Desk
	topics  *store.ArticleTopics
	known   map[uint64]home // by the number of a topic that an article joined
}

// A home is the story that a topic had become.
type home struct {
	id, headline string
	removed      []uint64 // the articles that editors have taken out of it
}

func (o *overlay) newHomes(d *store.Desk) *homes {
	return &homes{o, d, d.ArticleTopics(o.at), map[uint64]home{}}
}

// of returns the id and headline of the numbered article's story, if it has one.
func (h *homes) of(article uint64) (id, headline string) {
	topic := h.topics.Of(article)
	known, ok := h.known[topic]
	if !ok {
		known = h.read(topic)
		h.known[topic] = known
	}
	if slices.Contains(known.removed, article) {
		return "", ""
	}
	return known.id, known.headline
}

func (h *homes) read(topic uint64) home {
	o := h.overlay
	joined, _ := h.desk.Identity(topic)
	heir, ok := o.resolve(joined.ID)
	if !ok {
		return home{}
	}
	s, ok := o.story(h.desk, heir.Number, o.at)
	if !ok {
		return home{}
	}
	if !s.left.IsZero() {
		s = o.atPeak(s) // its last few articles say less of what it was
	}
	return home{heir.ID, o.headline(s), o.removedFrom(heir)}
}
