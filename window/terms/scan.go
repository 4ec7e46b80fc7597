package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a word in a text: the word's number, above six flags.
type token uint32

const (
	afterPause  token = 1 << iota // it starts a text or follows punctuation
	afterQuote                    // that punctuation is only a quotation mark
	afterComma                    // or only a comma
	afterHyphen                   // it is joined to the word before by a hyphen
	allCapitals                   // it is in a text written all in capitals
	omitted                       // it is boilerplate
	flagBits    = iota
)

func (t token) word() int32 { return int32(t >> flagBits) }

// maxWordBytes keeps hashes, encoded data and the like out of the vocabulary.
const maxWordBytes = 64

// A scanner cuts texts into words, and numbers them in a table of its own.
type scanner struct {
	words  table
	tokens []token
	limit  int // scanning stops at this many tokens
}

// emit takes the first n bytes of text as a word.
func (s *scanner) emit(text string, n int, flags token) {
	s.tokens = append(s.tokens, token(s.words.numberPrefix(text, n))<<flagBits|flags)
}

// fields takes the whitespace-separated words of text as they are.
func (s *scanner) fields(text string) {
	for word := range strings.FieldsSeq(text) {
		if len(s.tokens) < s.limit {
			s.emit(word, len(word), afterPause)
		}
	}
}

// prose takes the words of text, passing over URLs.
func (s *scanner) prose(text string) {
	var capitals token
	if !strings.ContainsFunc(text, unicode.IsLower) {
		capitals = allCapitals
	}
	gap := afterPause
	for i := 0; i < len(text) && len(s.tokens) < s.limit; {
		rest := text[i:]
		if n := asciiLetters(rest); n > 0 && n <= maxWordBytes && n < len(rest) && rest[n] == ' ' { // most words
			s.emit(rest, n, gap|capitals)
			i += n + 1
			gap = 0
			continue
		}
		if n := wordLength(rest); n > 0 {
			if isURL(rest, n) {
				n, gap = len(rest), afterPause
				if space := strings.IndexAny(rest, " \t\n"); space > 0 {
					n = space
				}
			} else if n <= maxWordBytes {
				s.emit(rest, n, gap|capitals)
				gap = 0
			}
			i += n
			if i < len(text) && text[i] == ' ' {
				i++
			}
			continue
		}
		r, n := utf8.DecodeRuneInString(rest)
		switch {
		case unspaced(r):
			n, gap = s.pairs(rest), afterPause
		case r == '-' && gap == 0 && text[i-1] != ' ':
			gap = afterHyphen
		case gap == 0 && r == ',':
			gap = afterPause | afterComma
		case (gap == 0 || gap&afterQuote != 0) && (r == '"' || r == '«' || r == '»' || '“' <= r && r <= '„'):
			gap = afterPause | afterQuote
		case !unicode.IsSpace(r) || gap == afterHyphen:
			gap = afterPause
		}
		i += n
	}
}

// pairs takes the overlapping character pairs of the run of Chinese or
// Japanese that starts text, and returns the run's length.
func (s *scanner) pairs(text string) int {
	previous, gap := 0, afterPause
	for i, r := range text {
		if !unspaced(r) || len(s.tokens) >= s.limit {
			return i
		}
		if i > 0 {
			s.emit(text[previous:], i+utf8.RuneLen(r)-previous, gap)
			gap = 0
		}
		previous = i
	}
	return len(text)
}

func unspaced(r rune) bool {
	return r >= '々' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

func isURL(text string, firstWord int) bool {
	return strings.HasPrefix(text[firstWord:], "://") || strings.HasPrefix(text, "www.")
}

// wordLength returns the length of the word that starts text, or 0. A word may
// hold apostrophes (O'Neill), and the marks of numbers (6.1) and initials (U.S).
func wordLength(text string) int {
	end := runLength(text)
	for run := end; run > 0 && end < len(text) && text[end] != ' '; {
		mark, size := utf8.DecodeRuneInString(text[end:])
		if mark != '\'' && mark != '’' && mark != '.' && mark != ',' {
			break
		}
		rest := text[end+size:]
		next := runLength(rest)
		numeric := next > 0 && isDigit(text[end-1]) && isDigit(rest[0])
		initials := mark == '.' && run == 1 && next == 1
		if next == 0 || (mark == '.' || mark == ',') && !numeric && !initials {
			break
		}
		end, run = end+size+next, next
	}
	return end
}

// runLength returns the length of the run of letters and digits that starts text.
func runLength(text string) int {
	for i, r := range text {
		if r < utf8.RuneSelf {
			if uint8(r|0x20)-'a' >= 26 && !isDigit(uint8(r)) {
				return i
			}
		} else if (r < 'А' || r > 'я') && (unspaced(r) || !unicode.In(r, unicode.L, unicode.M, unicode.Nd)) {
			return i
		}
	}
	return len(text)
}

// asciiLetters counts the ASCII letters that start text.
func asciiLetters(text string) int {
	for i := range len(text) {
		if text[i]|0x20-'a' >= 26 {
			return i
		}
	}
	return len(text)
}

func isDigit(b byte) bool { return b-'0' < 10 }
