package terms

import (
	"bytes"
	"encoding/binary"
	"time"
)

// A Habit is what has been learned of one publisher's boilerplate.
type Habit struct {
	Source string    // the language and the publisher
	Seen   time.Time // when it last had an article
	Counts []byte    // none once it is forgotten
}

// A tally scores the word triples that one publisher repeats. A triple gains a
// point for each article that holds it, and every triple loses one for each
// leakEvery articles, so only those in a steady share of them build up a score.
// A triple whose slot is taken tries again in its next article.
type tally struct {
	articles uint32
	slots    [1 << slotBits]uint32 // a triple's hash, with its score for a low byte
	scoredBy [1 << slotBits]uint32 // the last article to score each slot
}

const (
	slotBits  = 10
	leakEvery = 8
	// The score that marks boilerplate rises with the publisher's history, so
	// that a new feed is clean at once, and a run of articles on one story
	// cannot pass for the habit of an old one.
	youngScore, matureScore, maxScore = 3, 16, 32
	// Boilerplate stands at an article's edges.
	headWords, tailWords = 48, 16
	// An article whose first so many triples are mostly known is a re-post.
	repostWords = 16
)

func (t *tally) load(counts []byte) {
	*t = tally{}
	for i := 0; i+4 <= len(counts); i += 4 {
		if n := binary.LittleEndian.Uint32(counts[i:]); i == 0 {
			t.articles = n
		} else {
			t.slots[slotOf(n)] = n
		}
	}
}

func (t *tally) save() []byte {
	var room [4 + 4<<slotBits]byte
	counts := binary.LittleEndian.AppendUint32(room[:0], t.articles)
	for _, slot := range &t.slots {
		if slot != 0 {
			counts = binary.LittleEndian.AppendUint32(counts, slot)
		}
	}
	return bytes.Clone(counts)
}

func slotOf(hash uint32) uint32 { return hash >> (32 - slotBits) }

func (t *tally) score(hash uint32) uint32 {
	if slot := t.slots[slotOf(hash)]; slot&^0xff == hash {
		return slot & 0xff
	}
	return 0
}

// learn counts an article's triples.
func (t *tally) learn(triples []triple) {
	opening, known := triples[:min(repostWords, len(triples))], 0
	for _, tr := range opening {
		known += int(min(t.score(tr.hash), 1))
	}
	if 4*known >= 3*len(opening) {
		return
	}
	t.articles++
	if t.articles%leakEvery == 0 {
		for i, slot := range &t.slots {
			if t.slots[i]--; slot&0xff <= 1 {
				t.slots[i] = 0
			}
		}
	}
	for _, tr := range triples {
		i := slotOf(tr.hash)
		if score := t.score(tr.hash); t.slots[i] == 0 || score > 0 && t.scoredBy[i] != t.articles {
			t.slots[i], t.scoredBy[i] = tr.hash|min(score+1, maxScore), t.articles
		}
	}
}

// mask returns a bit for each word of the triples that are boilerplate.
func (t *tally) mask(triples []triple) []byte {
	var mask []byte
	needed := min(max(t.articles/leakEvery, youngScore), matureScore)
	for _, tr := range triples {
		if t.score(tr.hash) < needed {
			continue
		}
		for i := int(tr.first); i <= int(tr.last); i++ {
			for len(mask) <= i/8 {
				mask = append(mask, 0)
			}
			mask[i/8] |= 1 << (i % 8)
		}
	}
	return mask
}

// A triple is a word with its two neighbours. Punctuation and the edges of the
// text count as neighbours, so a one-word suffix (" - CNET") is a triple too.
type triple struct {
	hash        uint32 // with a zero low byte
	first, last int32  // the words that it covers
}

// triples appends the triples at the edges of a text.
func (t *Text) triples(triples []triple) []triple {
	head := min(max(headWords, t.titleWords), len(t.tokens))
	triples = t.appendTriples(triples, 0, t.titleWords)
	if tail := len(t.tokens) - tailWords; tail > head {
		return t.appendTriples(t.appendTriples(triples, t.titleWords, head), tail, len(t.tokens))
	}
	return t.appendTriples(triples, t.titleWords, len(t.tokens))
}

// appendTriples appends a triple for each word of a stretch of the text.
func (t *Text) appendTriples(triples []triple, from, to int) []triple {
	const edge, pause, anyNumber = 1, 2, 3
	tr, lead := triple{}, uint64(0) // the triple that awaits its third, and the hash of its first two
	previous := uint64(edge)
	for i := from; i < to; i++ {
		w := &t.vocabulary.words[t.tokens[i].word()]
		hash, first := w.hash, int32(i)
		if w.number {
			hash = anyNumber
		}
		if i > from {
			third := uint64(pause)
			if t.tokens[i]&afterPause == 0 {
				third, tr.last, first = hash, tr.last+1, first-1
			} else {
				previous = pause
			}
			tr.hash = uint32(Mix(lead, third)) &^ 0xff
			triples = append(triples, tr)
		}
		tr, lead, previous = triple{first: first, last: int32(i)}, Mix(previous, hash), hash
	}
	if to > from {
		tr.hash = uint32(Mix(lead, edge)) &^ 0xff
		triples = append(triples, tr)
	}
	return triples
}

func marked(mask []byte, word int) bool { return word/8 < len(mask) && mask[word/8]&(1<<(word%8)) != 0 }
