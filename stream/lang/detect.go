package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sampleSize is how many bytes of a title, and of a body, Detect reads.
const sampleSize = 400

// Detect returns the ISO 639-1 code of an article's language. The script
// decides first. Among the languages of one script, stop words, letters and
// word endings vote, and without a clear vote Latin is English and Cyrillic is
// Russian. A script that is not known gives "und".
func Detect(title, body string) string { return DetectAmong("", title, body) }

// DetectAmong is Detect for an article from a feed whose usual language is
// known. Without a clear vote, that is the article's too, if it has its script.
func DetectAmong(usual, title, body string) string {
	title, body = sample(title), sample(body)
	script := byScript(title, body)
	if script != "en" && script != "ru" && script != "ar" {
		return script
	}
	for _, c := range &candidates {
		if c.code == usual && c.script == script {
			return detectByVotes(script, usual, title, body)
		}
	}
	return detectByVotes(script, script, title, body)
}

// Usual returns the language of a feed, given what Detect made of each of its
// articles, or "" if it cannot tell. A script's default is also what Detect
// falls back on, so another language needs only a third of the articles.
func Usual(detected []string) (usual string) {
	counts := map[string]int{}
	for _, code := range detected {
		counts[code]++
	}
	most := 1
	for _, c := range &candidates {
		if n := counts[c.code]; c.code != c.script && n > most && 3*n >= len(detected) {
			usual, most = c.code, n
		}
	}
	return usual
}

func sample(text string) string {
	if len(text) <= sampleSize {
		return text
	}
	text = text[:sampleSize]
	if i := strings.LastIndexByte(text, ' '); i > sampleSize/2 {
		return text[:i] // half a word could pass for a stop word
	}
	return text
}

// scripts names each script by its most written language.
var scripts = [...]struct {
	letters *unicode.RangeTable
	code    string
}{
	{unicode.Cyrillic, "ru"}, {unicode.Latin, "en"}, {unicode.Han, "zh"},
	{unicode.Hiragana, "ja"}, {unicode.Katakana, "ja"}, {unicode.Hangul, "ko"},
	{unicode.Arabic, "ar"}, {unicode.Hebrew, "he"}, {unicode.Greek, "el"},
	{unicode.Devanagari, "hi"}, {unicode.Bengali, "bn"}, {unicode.Tamil, "ta"},
	{unicode.Telugu, "te"}, {unicode.Gujarati, "gu"}, {unicode.Gurmukhi, "pa"},
	{unicode.Kannada, "kn"}, {unicode.Malayalam, "ml"}, {unicode.Sinhala, "si"},
	{unicode.Thai, "th"}, {unicode.Armenian, "hy"}, {unicode.Georgian, "ka"},
	{unicode.Ethiopic, "am"}, {unicode.L, "und"},
}

// Positions in scripts.
const (
	cyrillic = iota
	latin
	han
	hiragana
	katakana
)

func byScript(texts ...string) string {
	var letters [len(scripts)]int
	for _, text := range texts {
		for _, r := range text {
			switch {
			case 'a' <= r|0x20 && r|0x20 <= 'z':
				letters[latin]++
			case 'А' <= r && r <= 'я':
				letters[cyrillic]++
			case r >= utf8.RuneSelf && unicode.IsLetter(r):
				i := 0
				for !unicode.Is(scripts[i].letters, r) {
					i++
				}
				letters[i]++
			}
		}
	}
	// Japanese mixes Han with kana, and one such character is worth a syllable.
	if kana := letters[hiragana] + letters[katakana]; kana*10 > letters[han] {
		letters[hiragana], letters[han] = 2*(kana+letters[han]), 0
	}
	letters[han] *= 2
	// Latin names turn up in every script, and seldom the other way round.
	letters[latin] /= 5
	best := latin
	for i, n := range letters {
		if n > letters[best] {
			best = i
		}
	}
	return scripts[best].code
}
