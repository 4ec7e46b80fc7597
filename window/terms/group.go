package terms

import "github.com/trackerd/trackerd/window/terms/lang"

// A stretch is the words of one text from first to last.
type stretch struct {
	text        *Text
	first, last int
}

func (p stretch) start() spot     { return spot{p.text, p.first} }
func (p stretch) end() spot       { return spot{p.text, p.last} }
func (p stretch) tokens() []token { return p.text.tokens[p.first : p.last+1] }

// group returns the noun and its attributes that a word is one of.
func (w *Wording) group(s spot) (run stretch, ok bool) {
	switch {
	case !w.mayBeInGroup(s):
	case s.hasCases():
		run, ok = w.groupByEndings(s)
	default:
		run, ok = w.groupByUsage(s)
	}
	return run, ok && len(run.tokens()) <= groupWords
}

func (w *Wording) mayBeInGroup(s spot) bool {
	word := s.word()
	plain := s.term() != noTerm && !word.role.IsFunction() && !s.standsAsVerb() && (word.role != lang.Call || !s.opensSentence())
	return plain || word.number || s.isHyphenated() || w.isName(s)
}

// groupByEndings takes all the words between two verbs, since in a language
// with cases none of them can be spared. What follows a name says something of it.
func (w *Wording) groupByEndings(s spot) (stretch, bool) {
	run := grow(s, w.mayBeInGroup)
	for last := s; last.at < run.last; last.at++ {
		next, _ := last.next()
		if w.isName(last) && !last.word().role.IsAdjective() && !next.word().capital && !next.word().number && !next.isHyphenated() {
			run.last = last.at
		}
	}
	end := run.end()
	_, goesOn := end.next()
	return run, !end.word().role.IsAdjective() || w.usage(end).head && w.isName(end) || !goesOn
}

// groupByUsage cuts a run of words, which may hide a verb, down to the names and nouns around one.
func (w *Wording) groupByUsage(s spot) (stretch, bool) {
	run := grow(s, w.mayBeInGroup)
	if _, goesOn := run.end().next(); !goesOn && run.start().followsNounMarker() && len(run.tokens()) < groupWords {
		return run, !run.end().word().role.IsAdjective() || w.usage(run.end()).noun // its clause has no room for a verb
	}
	isPart := func(s spot) bool {
		return run.first <= s.at && s.at <= run.last && (w.usage(s).noun || w.isName(s) || s.isHyphenated())
	}
	if !isPart(s) {
		return run, false
	}
	run = grow(s, isPart)
	for run.last > s.at && !w.mayEnd(run.end()) {
		run.last--
	}
	return run, w.mayEnd(run.end())
}

// mayEnd reports whether a word can be the last of a group.
func (w *Wording) mayEnd(s spot) bool {
	if next, ok := s.next(); ok && (next.token(0)&afterHyphen != 0 || w.isName(s) && w.isName(next)) {
		return false
	}
	u := w.usage(s)
	return w.isName(s) && (u.head || !s.word().role.IsAdjective()) || u.noun && u.head || s.word().number
}

// grow returns the longest run of fitting words around one.
func grow(s spot, fits func(spot) bool) stretch {
	run := stretch{s.text, s.at, s.at}
	for before, ok := s.previous(); ok && fits(before); before, ok = before.previous() {
		run.first--
	}
	for after, ok := s.next(); ok && fits(after); after, ok = after.next() {
		run.last++
	}
	return run
}

// linked returns the group that a preposition links to a word, in one direction.
func (w *Wording) linked(from spot, step func(spot) (spot, bool)) (stretch, bool) {
	var prepositions int
	s, ok := step(from)
	for ; ok && (s.word().role == lang.Preposition || s.word().role == lang.Article); s, ok = step(s) {
		if s.word().role == lang.Preposition {
			prepositions++
		}
	}
	if !ok || prepositions != 1 {
		return stretch{}, false
	}
	return w.group(s)
}
