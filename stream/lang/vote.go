package lang

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A clue is worth two points, or one in a capitalised word, which may be a name
// ("Los Angeles", "Pelé"). A telling word and a telling letter are two clues.
const (
	headStart    = 4  // of the language that is expected, which no one word overturns
	clearLead    = 4  // beyond the head start, which saves a second round
	decisiveLead = 16 // a lead that ends the count
)

// votes are the points that a text's words have given each language.
type votes struct {
	clues            *clues
	script, expected string
	points           [len(candidates)]int
	voted            []string // a repeated word votes once
}

// detectByVotes returns the language of texts, among those written in a script.
func detectByVotes(script, expected string, texts ...string) string {
	v := votes{clues: allClues(), script: script, expected: expected, voted: make([]string, 0, 32)}
	for _, text := range texts {
		for field := range strings.FieldsSeq(text) {
			if !v.count(field) {
				continue
			}
			if code, lead := v.leader(); lead >= decisiveLead {
				return code
			}
		}
	}
	if code, lead := v.leader(); script != "en" || code == expected && lead >= headStart+clearLead {
		return code
	}
	v.countSpellings(texts)
	code, _ := v.leader()
	return code
}

// countSpellings is the second round, for a text too short to settle the first.
// A capitalised word may be a name, so it counts only as English or a German noun.
func (v *votes) countSpellings(texts []string) {
	const english, german = 1 << 0, 1 << 3 // their positions in candidates
	var buffer [64]byte
	voted := make([]*fragment, 0, 32)
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			lower, allowed := strings.ToLower(word), ^languageSet(0)
			if lower != word {
				allowed = english | german
				if word == strings.ToUpper(word) {
					continue
				}
			}
			for rest := append(append(append(buffer[:0], '_'), lower...), '_'); len(rest) > 1; rest = rest[1:] {
				for _, s := range v.clues.spellings[slot(rest[0], rest[1])] {
					if s.languages&allowed != 0 && len(rest) >= len(s.text) && string(rest[:len(s.text)]) == s.text && !slices.Contains(voted, s) {
						v.add(s.languages, 2)
						voted = append(voted, s)
					}
				}
			}
		}
	}
}

// count reports whether a word, with its punctuation, gave any points.
func (v *votes) count(field string) (voted bool) {
	word := strings.TrimFunc(field, unicode.IsPunct)
	for i, r := range word {
		switch {
		case unicode.IsLetter(r), r == '-':
		case (r == '\'' || r == '’') && i <= len("dell") && len(word)-i > len("’ll"):
			voted = v.vote(word[:i]) // an elided article
			return v.vote(word[i+utf8.RuneLen(r):]) || voted
		default:
			return false // addresses and numbers are in no language
		}
	}
	return (len(word) > 1 || word >= "a") && v.vote(word) // nor are initials
}

func (v *votes) vote(word string) bool {
	lower, points := strings.ToLower(word), 2
	if lower != word {
		points = 1
	}
	var byLetter, byEnding languageSet
	for _, r := range lower {
		if r >= utf8.RuneSelf {
			byLetter |= v.clues.letters[r]
		}
	}
	for _, e := range v.clues.endings[lower[len(lower)-1]] {
		if len(lower) >= len(e.text)+3 && strings.HasSuffix(lower, e.text) {
			byEnding |= e.languages
		}
	}
	byWord := v.clues.words[lower]
	if byWord.stop|byLetter|byEnding == 0 || slices.Contains(v.voted, lower) {
		return false
	}
	v.voted = append(v.voted, lower)
	v.add(byWord.stop, points)
	v.add(byWord.telling, points)
	v.add(byLetter, 2*points)
	v.add(byEnding, 2) // German nouns are capitalised, and few names end as they do
	return true
}

func (v *votes) add(set languageSet, points int) {
	for ; set != 0; set &= set - 1 {
		v.points[bits.TrailingZeros32(uint32(set))] += points
	}
}

func (v *votes) leader() (code string, lead int) {
	first, second := 0, 0
	for i := range candidates {
		candidate, points := &candidates[i], v.points[i]
		if candidate.code == v.expected {
			points += headStart
		}
		if points == 0 || candidate.script != v.script {
			continue
		}
		if points > first {
			code, first, second = candidate.code, points, first
		} else {
			second = max(second, points)
		}
	}
	return code, first - second
}
