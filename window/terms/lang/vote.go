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
	headStart = 4  // of the language that is expected, which no one word overturns
	clearLead = 4  // beyond the head start, which saves a second round
	landslide = 16 // a lead that ends the count
)

type ballot struct {
	clues            *clues
	script, expected string
	points           [len(candidates)]int
	voted            []string // a repeated word votes once
}

// elect returns the language of texts, among those written in a script.
func elect(script, expected string, texts ...string) string {
	b := ballot{clues: allClues(), script: script, expected: expected, voted: make([]string, 0, 32)}
	for _, text := range texts {
		for field := range strings.FieldsSeq(text) {
			if !b.count(field) {
				continue
			}
			if code, lead := b.leader(); lead >= landslide {
				return code
			}
		}
	}
	if code, lead := b.leader(); script != "en" || code == expected && lead >= headStart+clearLead {
		return code
	}
	b.countSpellings(texts)
	code, _ := b.leader()
	return code
}

// countSpellings is the second round, for a text too short to settle the first.
// A capitalised word may be a name, so it counts only as English or a German noun.
func (b *ballot) countSpellings(texts []string) {
	const english, german = 1 << 0, 1 << 3 // their positions in candidates
	var buffer [64]byte
	voted := make([]*fragment, 0, 32)
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			lower, allowed := strings.ToLower(word), ^voters(0)
			if lower != word {
				if allowed = english | german; word == strings.ToUpper(word) {
					continue
				}
			}
			for rest := append(append(append(buffer[:0], '_'), lower...), '_'); len(rest) > 1; rest = rest[1:] {
				for _, s := range b.clues.spellings[slot(rest[0], rest[1])] {
					if s.voters&allowed != 0 && len(rest) >= len(s.text) && string(rest[:len(s.text)]) == s.text && !slices.Contains(voted, s) {
						b.add(s.voters, 2)
						voted = append(voted, s)
					}
				}
			}
		}
	}
}

// count reports whether a word, with its punctuation, had anything to say.
func (b *ballot) count(field string) (voted bool) {
	word := strings.TrimFunc(field, unicode.IsPunct)
	for i, r := range word {
		switch {
		case unicode.IsLetter(r), r == '-':
		case (r == '\'' || r == '’') && i <= len("dell") && len(word)-i > len("’ll"):
			voted = b.vote(word[:i]) // an elided article
			return b.vote(word[i+utf8.RuneLen(r):]) || voted
		default:
			return false // addresses and numbers are in no language
		}
	}
	return (len(word) > 1 || word >= "a") && b.vote(word) // nor are initials
}

func (b *ballot) vote(word string) bool {
	lower, points := strings.ToLower(word), 2
	if lower != word {
		points = 1
	}
	var byLetter, byEnding voters
	for _, r := range lower {
		if r >= utf8.RuneSelf {
			byLetter |= b.clues.letters[r]
		}
	}
	for _, e := range b.clues.endings[lower[len(lower)-1]] {
		if len(lower) >= len(e.text)+3 && strings.HasSuffix(lower, e.text) {
			byEnding |= e.voters
		}
	}
	byWord := b.clues.words[lower]
	if byWord.stop|byLetter|byEnding == 0 || slices.Contains(b.voted, lower) {
		return false
	}
	b.voted = append(b.voted, lower)
	b.add(byWord.stop, points)
	b.add(byWord.telling, points)
	b.add(byLetter, 2*points)
	b.add(byEnding, 2) // German nouns are capitalised, and few names end as they do
	return true
}

func (b *ballot) add(v voters, points int) {
	for ; v != 0; v &= v - 1 {
		b.points[bits.TrailingZeros32(uint32(v))] += points
	}
}

func (b *ballot) leader() (code string, lead int) {
	first, second := 0, 0
	for i := range candidates {
		candidate, points := &candidates[i], b.points[i]
		if candidate.code == b.expected {
			points += headStart
		}
		if points == 0 || candidate.script != b.script {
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
