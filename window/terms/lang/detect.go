package lang

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// sampleSize is how many bytes of a title, and of a body, Detect reads.
const sampleSize = 400

// Detect returns the ISO 639-1 code of an article's language. The script
// decides first. Among the languages of one script, stop words, letters and
// word endings vote, and without a clear vote Latin is English and Cyrillic is
// Russian. A script that is not known gives "und".
func Detect(title, body string) string {
	title, body = sample(title), sample(body)
	code := byScript(title, body)
	if code != "en" && code != "ru" && code != "ar" {
		return code
	}
	var votes ballot
	votes.count(title)
	votes.count(body)
	return votes.winner(code)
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
	letters[latin] /= 3
	best := latin
	for i, n := range letters {
		if n > letters[best] {
			best = i
		}
	}
	return scripts[best].code
}

// candidates are the languages that share a script, with what gives each away
// besides its stop words. Of two that tie, the earlier wins.
var candidates = [...]struct{ code, script, letters, endings string }{
	{"en", "en", "", "ing ed ly ght ship ness"},
	{"es", "en", "ñáéíóú", "ción sión dad ado ados ando iento"},
	{"fr", "en", "éèêàçùâîôûœë", "eux aux eur eurs ique iques ée és ées aire"},
	{"de", "en", "äöüß", "ung ungen keit heit lich liche isch ische ischen schaft iert"},
	{"pt", "en", "ãõçáéíóúâêôà", "ção ções dade ado ados ando"},
	{"it", "en", "àèìòù", "zione zioni ità etto ato ati aggio"},
	{"nl", "en", "ë", "lijk lijke heid ingen"},
	{"sv", "en", "åäö", "ningen arna erna"},
	{"no", "en", "åæø", "sjon sjonen"},
	{"da", "en", "åæø", "erne"},
	{"fi", "en", "äö", "ssa ssä llä stä inen ksi aan ään"},
	{"pl", "en", "ąćęłńśźżó", "ych ego owie"},
	{"cs", "en", "ěřůčšžýáíé", ""},
	{"hr", "en", "čćđšž", ""},
	{"hu", "en", "őűáéíóöúü", ""},
	{"ro", "en", "ășțşţâî", "ului ilor"},
	{"tr", "en", "ığşçöü", "ları leri ında"},
	{"ca", "en", "àèòçéíóú", "ció"},
	{"id", "en", "", "kan nya"},
	{"vi", "en", "ăđơưạảấầậắếềệịọốồộớờợủứữự", ""},
	{"ru", "ru", "ыэё", "ться тся ого ий ии ой"},
	{"uk", "ru", "іїєґ", "ння ться ого ий"},
	{"bg", "ru", "ъ", "ият ето ата ите ът"},
	{"sr", "ru", "ђћџљњј", ""},
	{"be", "ru", "ўіыэё", ""},
	{"kk", "ru", "әғқңөұүһіы", ""},
	{"ar", "ar", "ةيكى", ""},
	{"fa", "ar", "پچژگکی", ""},
	{"ur", "ar", "ٹڈڑںےہھپچگکی", ""},
}

// voters is a set of positions in candidates.
type voters uint32

type clues struct {
	words, endings map[string]voters
	letters        map[rune]voters
}

var allClues = sync.OnceValue(func() clues {
	c := clues{make(map[string]voters, 1024), map[string]voters{}, map[rune]voters{}}
	for i, candidate := range candidates {
		text, _ := stopFiles.ReadFile("stop/" + candidate.code + ".txt") // no file, no stop words
		telling, _, _ := strings.Cut(string(text), "\n\n")
		for word := range strings.FieldsSeq(telling) {
			c.words[word] |= 1 << i
		}
		for ending := range strings.FieldsSeq(candidate.endings) {
			c.endings[ending] |= 1 << i
		}
		for _, letter := range candidate.letters {
			c.letters[letter] |= 1 << i
		}
	}
	return c
})

// A ballot holds each candidate's points.
type ballot [len(candidates)]int

// Points for each clue. A capitalised word may be a name ("Los Angeles",
// "Pelé"), and counts for half. Two clues overturn a script's default.
const (
	cluePoints = 2
	headStart  = 3
)

func (b *ballot) count(text string) {
	c := allClues()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower, points := strings.ToLower(word), cluePoints
		if lower != word {
			points /= 2
		}
		b.add(c.words[lower], points)
		var byLetter, byEnding voters
		for i, r := range lower {
			if r >= utf8.RuneSelf {
				byLetter |= c.letters[r]
			}
			if i >= 3 && len(lower)-i <= 8 {
				byEnding |= c.endings[lower[i:]]
			}
		}
		b.add(byLetter, points)
		b.add(byEnding, points)
	}
}

func (b *ballot) add(v voters, points int) {
	for ; v != 0; v &= v - 1 {
		b[bits.TrailingZeros32(uint32(v))] += points
	}
}

func (b *ballot) winner(script string) string {
	best, most := script, 0
	for i, candidate := range candidates {
		points := b[i]
		if candidate.code == script {
			points += headStart
		}
		if candidate.script == script && points > most {
			best, most = candidate.code, points
		}
	}
	return best
}
