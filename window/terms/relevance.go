package terms

import "slices"

// These give the chance that a text is about a name, from one mention of it.
// News puts its subject first.
const (
	// In the title, from its first word to its last.
	titleStart, titleEnd = 0.9, 0.75
	// In the body it falls from its first word, by half over halfChanceAt words,
	// to a floor by which a long text that keeps coming back to a name is about it.
	bodyStart, halfChanceAt, bodyFloor = 0.55, 25.0, 0.1
	// What is left of that if the name may be a plain word.
	doubted = 0.3
	// So many words stand for the title of a text that has none.
	untitledWords = 12
)

// A Mention is a group of names that a text has, and how far the text is about it.
type Mention struct {
	Group     int
	Relevance float64 // from 0 to 1
}

// A hit is a place where a text has the words of a name.
type hit struct {
	at int
	// Plain says that it lacks the name's capitals, and so is no mention.
	plain bool
	// Certain says that a plain word would not be written so there.
	certain bool
}

// In returns the groups that a text mentions outside its boilerplate, in order.
func (n *Names) In(t *Text) (mentions []Mention) {
	for group, hits := range n.find(t) {
		if relevance := t.relevance(hits); relevance > 0 {
			mentions = append(mentions, Mention{group, relevance})
		}
	}
	slices.SortFunc(mentions, func(a, b Mention) int { return a.Group - b.Group })
	return mentions
}

// relevance returns the chance that any of the hits shows what the text is
// about. "Strikes Hit Targets" is not about Target if it goes on with "targets".
func (t *Text) relevance(hits []hit) float64 {
	trust := 1.0
	if slices.ContainsFunc(hits, func(h hit) bool { return h.plain }) && !slices.ContainsFunc(hits, func(h hit) bool { return h.certain }) {
		trust = doubted
	}
	passing, last := 1.0, -1
	for _, h := range hits {
		if !h.plain && h.at != last { // Apple and Apple Inc may both be found there
			passing, last = passing*(1-trust*t.prominence(h.at)), h.at
		}
	}
	return 1 - passing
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

// capitalTells reports whether a capital in the given word marks a name: in the
// middle of a sentence, or of a title that leaves its plain words without one.
func (t *Text) capitalTells(at int) bool {
	if at >= t.titleWords {
		return t.midSentence(at)
	}
	return t.tokens[at]&afterPause == 0 && slices.ContainsFunc(t.tokens[:t.titleWords], func(tok token) bool {
		w := t.vocabulary.words[tok.word()]
		return w.term != noTerm && !w.capital && !isDigit(t.vocabulary.spellings.strings[tok.word()][0])
	})
}
