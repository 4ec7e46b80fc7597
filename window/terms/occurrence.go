package terms

import (
	"strings"

	"github.com/trackerd/trackerd/stream/lang"
)

// An occurrence is one word of one text.
type occurrence struct {
	text *Text
	at   int
}

func (s occurrence) token(offset int) token { return s.text.tokens[s.at+offset] }

func (s occurrence) word() *word      { return &s.text.vocabulary.words[s.token(0).word()] }
func (s occurrence) spelling() string { return s.text.vocabulary.spellings.strings[s.token(0).word()] }
func (s occurrence) term() int32      { return s.text.vocabulary.term(s.token(0)) }

// next returns the word that follows, unless punctuation or boilerplate does.
func (s occurrence) next() (occurrence, bool) {
	next := occurrence{s.text, s.at + 1}
	return next, next.at < s.text.counted && !next.isApart() && next.token(0)&omitted == 0
}

// previous is next in the other direction.
func (s occurrence) previous() (occurrence, bool) {
	previous := occurrence{s.text, s.at - 1}
	return previous, s.at > 0 && !s.isApart() && previous.token(0)&omitted == 0
}

// isApart reports whether punctuation parts a word from the one before. In
// languages with cases, quotes go around names within a phrase.
func (s occurrence) isApart() bool {
	t := s.token(0)
	return t&afterPause != 0 && (t&afterQuote == 0 || !s.hasCases())
}

// capitalMeansName reports whether only a name would have a capital here.
func (s occurrence) capitalMeansName() bool {
	if s.isApart() || s.token(0)&allCapitals != 0 {
		return false
	}
	return s.at >= s.text.titleWords || !s.text.titleCased
}

// inTitleCase reports whether the title's terms have capitals, as a rule.
func (t *Text) inTitleCase() bool {
	lead := 0
	for _, tok := range t.tokens[:min(t.titleWords, t.counted)] {
		if w := &t.vocabulary.words[tok.word()]; w.capital {
			lead++
		} else if !w.number && w.term != noTerm && tok&afterHyphen == 0 {
			lead -= titleCapitals
		}
	}
	return lead > 0
}

// opensSentence reports whether a word is the first of a sentence, or the first after its article.
func (s occurrence) opensSentence() bool {
	if previous, ok := s.previous(); ok {
		return previous.word().role == lang.Article && previous.opensSentence()
	}
	return s.word().capital && s.token(0)&(afterComma|afterQuote) == 0
}

// standsAsVerb reports whether a word has a verb's ending, or a verb's neighbours.
func (s occurrence) standsAsVerb() bool {
	previous, follows := s.previous()
	next, leads := s.next()
	return s.word().role == lang.Verb || follows && previous.word().role == lang.Auxiliary ||
		leads && next.word().role == lang.Article
}

// followsNounMarker reports whether a word follows an article, a preposition,
// a number or a possessive.
func (s occurrence) followsNounMarker() bool {
	previous, ok := s.previous()
	if !ok {
		return false
	}
	w := previous.word()
	gerund := s.word().role == lang.Adjective // "for eroding"
	return w.role == lang.Article || w.role == lang.Preposition && !gerund || w.number || w.role == lang.Possessive
}

// endsNounGroup reports whether a word closes such a group as "a black hole".
func (s occurrence) endsNounGroup() bool {
	previous, follows := s.previous()
	next, leads := s.next()
	closes := !leads || next.word().role == lang.Preposition || next.word().role == lang.Auxiliary || next.word().role == lang.Verb
	return closes && follows && previous.term() != noTerm && previous.followsNounMarker()
}

func (s occurrence) isHyphenated() bool {
	next, ok := s.next()
	return s.token(0)&afterHyphen != 0 || ok && next.token(0)&afterHyphen != 0
}

func (s occurrence) hasCases() bool { return s.text.vocabulary.language.HasCases() }

// isAcronym reports whether a word is all in capitals, and so has no cases.
func (s occurrence) isAcronym() bool {
	spelling := s.spelling()
	return s.word().capital && s.token(0)&allCapitals == 0 && len(spelling) > 2 && spelling == strings.ToUpper(spelling)
}
