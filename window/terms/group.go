package terms

import "github.com/trackerd/trackerd/stream/lang"

// A wordRun is the words of one text from first to last.
type wordRun struct {
	text        *Text
	first, last int
}

func (p wordRun) start() occurrence { return occurrence{p.text, p.first} }
func (p wordRun) end() occurrence   { return occurrence{p.text, p.last} }
func (p wordRun) tokens() []token   { return p.text.tokens[p.first : p.last+1] }

// group returns the noun and its attributes that a word is one of.
func (w *Wording) group(s occurrence) (run wordRun, ok bool) {
	switch {
	case !w.mayBeInGroup(s):
	case s.hasCases():
		run, ok = w.groupByEndings(s)
	default:
		run, ok = w.groupByUsage(s)
	}
	return run, ok && len(run.tokens()) <= groupWords
}

func (w *Wording) mayBeInGroup(s occurrence) bool {
	word := s.word()
	plain := s.term() != noTerm && !word.role.IsFunction() && !s.standsAsVerb() && (word.role != lang.Imperative || !s.opensSentence())
	return plain || word.number || s.isHyphenated() || w.isName(s)
}

// groupByEndings takes all the words between two verbs, since in a language
// with cases they depend on each other. It stops after a name, because what
// follows one is a statement about it.
func (w *Wording) groupByEndings(s occurrence) (wordRun, bool) {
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
func (w *Wording) groupByUsage(s occurrence) (wordRun, bool) {
	run := grow(s, w.mayBeInGroup)
	if _, goesOn := run.end().next(); !goesOn && run.start().followsNounMarker() && len(run.tokens()) < groupWords {
		return run, !run.end().word().role.IsAdjective() || w.usage(run.end()).noun // its clause has no room for a verb
	}
	isPart := func(s occurrence) bool {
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
func (w *Wording) mayEnd(s occurrence) bool {
	if next, ok := s.next(); ok && (next.token(0)&afterHyphen != 0 || w.isName(s) && w.isName(next)) {
		return false
	}
	u := w.usage(s)
	return w.isName(s) && (u.head || !s.word().role.IsAdjective()) || u.noun && u.head || s.word().number
}

// grow returns the longest run of fitting words around one.
func grow(s occurrence, fits func(occurrence) bool) wordRun {
	run := wordRun{s.text, s.at, s.at}
	for before, ok := s.previous(); ok && fits(before); before, ok = before.previous() {
		run.first--
	}
	for after, ok := s.next(); ok && fits(after); after, ok = after.next() {
		run.last++
	}
	return run
}

// groupAcrossPreposition returns the group that a preposition links to a word, in one direction.
func (w *Wording) groupAcrossPreposition(from occurrence, step func(occurrence) (occurrence, bool)) (wordRun, bool) {
	var prepositions int
	s, ok := step(from)
	for ; ok && (s.word().role == lang.Preposition || s.word().role == lang.Article); s, ok = step(s) {
		if s.word().role == lang.Preposition {
			prepositions++
		}
	}
	if !ok || prepositions != 1 {
		return wordRun{}, false
	}
	return w.group(s)
}
