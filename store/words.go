package store

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words are a search. A text matches when each of them begins one of its words,
// whatever the letter case and accents. They are not safe for concurrent use.
type Words struct {
	phrases [][]byte
	folded  []byte
}

// NewWords reads a search, in which quotes hold a phrase together.
func NewWords(search string) *Words {
	w := &Words{}
	for i, part := range strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "«", `"`, "»", `"`).Replace(search), `"`) {
		words := strings.Fields(part)
		if i%2 == 1 && len(words) > 0 {
			words = []string{strings.Join(words, " ")}
		}
		for _, word := range words {
			if word = strings.Trim(word, ",;:.!?()"); word != "" {
				w.phrases = append(w.phrases, fold(nil, []byte(word)))
			}
		}
	}
	return w
}

// In reports whether the texts hold all the words between them.
func (w *Words) In(texts ...string) bool {
	for _, text := range texts {
		w.add([]byte(text))
	}
	return w.found()
}

func (w *Words) add(text []byte) { w.folded = append(fold(w.folded, text), '|') }

// found reports whether what was added since it was last called holds all the words.
func (w *Words) found() bool {
	text := w.folded
	w.folded = text[:0]
	return !slices.ContainsFunc(w.phrases, func(phrase []byte) bool { return !beginsWord(text, phrase) })
}

func beginsWord(text, phrase []byte) bool {
	for from := 0; ; from++ {
		i := bytes.Index(text[from:], phrase)
		if i < 0 {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRune(text[:from])
		first, _ := utf8.DecodeRune(phrase)
		if !spaced(before) || !spaced(first) {
			return true
		}
	}
}

// spaced reports whether r is part of a word that spaces set apart.
func spaced(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// fold appends text without its letter case and accents. A search reads a month
// of articles through it, so ASCII goes eight bytes at a time: the bit that
// lowers a letter keeps digits and spaces, and turns no sign into either.
func fold(out, text []byte) []byte {
	const high, lower = 0x8080808080808080, 0x2020202020202020
	plain := plainLetters()
	n := len(out)
	out = slices.Grow(out, 3*len(text)) // an invalid byte becomes three
	out = out[:cap(out)]
	for i := 0; i < len(text); {
		switch {
		case i+8 <= len(text) && binary.LittleEndian.Uint64(text[i:])&high == 0:
			binary.LittleEndian.PutUint64(out[n:], binary.LittleEndian.Uint64(text[i:])|lower)
			i, n = i+8, n+8
		case text[i] < utf8.RuneSelf:
			out[n] = text[i] | 0x20
			i, n = i+1, n+1
		default:
			r, size := utf8.DecodeRune(text[i:])
			if int(r) < len(plain) {
				r = plain[r]
			}
			i, n = i+size, n+utf8.EncodeRune(out[n:], r)
		}
	}
	return out[:n]
}

// plainLetters maps each rune up to general punctuation to its folded form.
var plainLetters = sync.OnceValue(func() *[0x2020]rune {
	var plain [0x2020]rune
	for i := range plain {
		plain[i], _ = utf8.DecodeRuneInString(norm.NFD.String(string(unicode.ToLower(rune(i)))))
	}
	plain['й'], plain['Й'] = 'й', 'й' // a letter of its own, unlike ё
	plain['‘'], plain['’'], plain['ς'] = '\'', '\'', 'σ'
	return &plain
})
