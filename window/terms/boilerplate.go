package terms

import (
	"bytes"
	"encoding/binary"
	"time"
)

// A PublisherBoilerplate is what has been learned of one publisher's boilerplate.
type PublisherBoilerplate struct {
	Source string    // the language and the publisher
	Seen   time.Time // when it last had an article
	Counts []byte    // none once it is forgotten
}

// A tripleScores scores the word triples that one publisher repeats. A triple gains a
// point for each article that holds it, and every triple loses one for each
// decayEvery articles, so only those in a steady share of them build up a score.
// A triple whose slot is taken tries again in its next article.
type tripleScores struct {
	articles uint32
	slots    [1 << slotBits]uint32 // a triple's hash, with its score for a low byte
	scoredBy [1 << slotBits]uint32 // the last article to score each slot
}

const slotBits = 10

func (t *tripleScores) load(counts []byte) {
	*t = tripleScores{}
	for i := 0; i+4 <= len(counts); i += 4 {
		if n := binary.LittleEndian.Uint32(counts[i:]); i == 0 {
			t.articles = n
		} else {
			t.slots[slotOf(n)] = n
		}
	}
}

func (t *tripleScores) save() []byte {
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

func (t *tripleScores) score(hash uint32) uint32 {
	if slot := t.slots[slotOf(hash)]; slot&^0xff == hash {
		return slot & 0xff
	}
	return 0
}

// learn counts an article's triples.
func (t *tripleScores) learn(triples []triple) {
	opening := triples[:min(repostWords, len(triples))]
	known := 0
	for _, tr := range opening {
		known += int(min(t.score(tr.hash), 1))
	}
	if 100*known >= repostPercent*len(opening) {
		return
	}
	t.articles++
	if t.articles%decayEvery == 0 {
		for i, slot := range &t.slots {
			t.slots[i]--
			if slot&0xff <= 1 {
				t.slots[i] = 0
			}
		}
	}
	for _, tr := range triples {
		i := slotOf(tr.hash)
		if score := t.score(tr.hash); t.slots[i] == 0 || score > 0 && t.scoredBy[i] != t.articles {
			t.slots[i] = tr.hash | min(score+1, maxScore)
			t.scoredBy[i] = t.articles
		}
	}
}

// mask returns a bit for each word of the triples that are boilerplate.
func (t *tripleScores) mask(triples []triple) []byte {
	var mask []byte
	needed := min(max(t.articles/decayEvery, newPublisherScore), oldPublisherScore)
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
	var tr triple   // the one whose third part comes next
	var lead uint64 // the hash of its first two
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
				third = hash
				tr.last++
				first--
			} else {
				previous = pause
			}
			tr.hash = uint32(Mix(lead, third)) &^ 0xff
			triples = append(triples, tr)
		}
		tr = triple{first: first, last: int32(i)}
		lead = Mix(previous, hash)
		previous = hash
	}
	if to > from {
		tr.hash = uint32(Mix(lead, edge)) &^ 0xff
		triples = append(triples, tr)
	}
	return triples
}

func isBoilerplate(mask []byte, word int) bool {
	return word/8 < len(mask) && mask[word/8]&(1<<(word%8)) != 0
}
