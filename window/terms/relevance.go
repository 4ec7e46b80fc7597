package terms

import "slices"

// A Mention is a group of names that a text has, and how far the text is about it.
type Mention struct {
	Group     int
	Relevance float64 // from 0 to 1
}

// A hit is a place where a text has the words of a name.
type hit struct {
	at        int
	certainty certainty
}

// A certainty is what a hit's letter case says of it. A title may give any word a
// capital, as in "Jets Strike Targets".
type certainty int

const (
	plainWord    certainty = iota // it lacks the name's capitals, and so is no mention
	unlikelyName                  // its capital proves nothing, and other texts write the word without
	likelyName                    // its capital proves nothing
	certainName
)

// In returns the groups that a text mentions outside its boilerplate, in order.
// Usage is how other texts of its language write their words, and may be empty.
func (n *Names) In(t *Text, usage *Capitals) (mentions []Mention) {
	for group, hits := range n.find(t, usage) {
		if relevance := t.relevance(hits); relevance > 0 {
			mentions = append(mentions, Mention{group, relevance})
		}
	}
	slices.SortFunc(mentions, func(a, b Mention) int { return a.Group - b.Group })
	return mentions
}

// relevance returns the chance that any of the hits shows what the text is about.
func (t *Text) relevance(hits []hit) float64 {
	has := func(s certainty) bool { return slices.ContainsFunc(hits, func(h hit) bool { return h.certainty == s }) }
	trust := 1.0
	if !has(certainName) && (has(plainWord) || !has(likelyName)) {
		trust = plainWordTrust
	}
	notAbout := 1.0 // the chance that every mention is in passing
	last := -1
	for _, h := range hits {
		if h.certainty != plainWord && h.at != last { // Apple and Apple Inc may both be found there
			notAbout *= 1 - trust*t.prominence(h.at)
			last = h.at
		}
	}
	return 1 - notAbout
}

// prominence returns the chance that the text is about a name at the given word.
func (t *Text) prominence(at int) float64 {
	title := t.titleWords
	if title == 0 {
		title = untitledWords
	}
	if at < title {
		return titleStart - (titleStart-titleEnd)*float64(at)/float64(title)
	}
	return max(bodyStart/(1+float64(at-t.titleWords)/halfChanceAt), bodyFloor)
}

// certaintyOf returns how sure it is that the words at a place are the name.
func (t *Text) certaintyOf(at int, words []nameWord, usage *Capitals) certainty {
	name, written, inTitle := words[0], t.vocabulary.words[t.tokens[at].word()], at < t.titleWords
	uninflected := written.hash == name.whole
	switch {
	case !t.capitalises(at, words):
		return plainWord
	case len(words) > 1 || !name.capital || name.exact != "":
		return certainName
	case !inTitle && uninflected, inTitle && at > 0 && t.inSentenceCase():
		return certainName
	case at == 0 && uninflected: // a headline begins with its subject
		return likelyName
	case usage.mostlyPlain(written.term):
		return unlikelyName
	}
	return likelyName
}

// inSentenceCase reports whether the title leaves some term without a capital.
func (t *Text) inSentenceCase() bool {
	return slices.ContainsFunc(t.tokens[:t.titleWords], func(tok token) bool {
		w := t.vocabulary.words[tok.word()]
		return w.term != noTerm && !w.capital && tok&afterHyphen == 0 && !isDigit(t.vocabulary.spellings.strings[tok.word()][0])
	})
}
