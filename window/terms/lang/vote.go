package lang

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// candidates are the languages that share a script, with what gives each away
// besides its stop words. Of two that tie, the earlier wins. A script's
// default comes first.
var candidates = [...]struct{ code, script, letters, endings string }{
	{"en", "en", "", "ing ed ly ght ship ness th ck ay ey ow ws ty ry ds ks ers"},
	{"es", "en", "ñáéíóú", "ción sión dad ado ados ando iento"},
	{"fr", "en", "éèêàçùâîôûœë", "eux aux eur eurs ique iques ée és ées aire"},
	{"de", "en", "äöüß", "ung ungen keit heit lich liche isch ische ischen schaft ert cht chen ten gen ren hen ßen llen sse tzt mmt hrt eht rde nde liches licher iger ige igt"},
	{"pt", "en", "ãõçáéíóúâêôà", "ção ções dade ado ados ando"},
	{"it", "en", "àèìòù", "zione zioni ità etto ato ati aggio"},
	{"nl", "en", "ë", "lijk lijke heid ingen"},
	{"sv", "en", "åäö", "ningen arna erna"},
	{"no", "en", "åæø", "sjon sjonen"},
	{"da", "en", "åæø", "erne"},
	{"fi", "en", "äö", "ssa ssä llä stä inen ksi aan ään"},
	{"pl", "en", "ąćęłńśźżó", "ych ego owie"},
	{"cs", "en", "ěřůčšžýáíé", ""},
	{"sk", "en", "ľĺŕôäčšžťýáíéú", ""},
	{"hr", "en", "čćđšž", ""},
	{"hu", "en", "őűáéíóöúü", "ában ében ról ről ség ság nak nek"},
	{"ro", "en", "ășțşţâî", "ului ilor"},
	{"tr", "en", "ığşçöü", "ları leri ında"},
	{"ca", "en", "àèòçéíóú", "ció"},
	{"id", "en", "", "kan nya"},
	{"vi", "en", "ăđơưạảấầậắếềệịọốồộớờợủứữự", ""},
	{"ru", "ru", "ыэёь", "тся ого ий ии ой ая ое ие ом ов ах ами ата ите"},
	{"uk", "ru", "іїєґь", "ння ться ого ий ом ах ами ата"},
	{"bg", "ru", "ъ", "ият ето ата ите ът"},
	{"sr", "ru", "ђћџљњј", ""},
	{"be", "ru", "ўіыэёь", ""},
	{"kk", "ru", "әғқңөұүһіы", ""},
	{"ar", "ar", "ةيكى", ""},
	{"fa", "ar", "پچژگکی", ""},
	{"ur", "ar", "ٹڈڑںےہھپچگکی", ""},
}

// voters is a set of positions in candidates.
type voters uint32

type clues struct {
	words   map[string]wordClue
	letters map[rune]voters
	endings [256][]ending // by their last byte
}

type wordClue struct{ stop, telling voters }

type ending struct {
	text string
	voters
}

var allClues = sync.OnceValue(func() *clues {
	c := &clues{words: make(map[string]wordClue, 4096), letters: map[rune]voters{}}
	for i, candidate := range candidates {
		self := voters(1) << i
		text, _ := stopFiles.ReadFile("stop/" + candidate.code + ".txt") // no file, no stop words
		telling, others, _ := strings.Cut(string(text), "\n\n")
		for word := range strings.FieldsSeq(telling) {
			c.words[word] = wordClue{c.words[word].stop | self, c.words[word].telling | self}
		}
		for word := range strings.FieldsSeq(others) {
			c.words[word] = wordClue{c.words[word].stop | self, c.words[word].telling}
		}
		for text := range strings.FieldsSeq(candidate.endings) {
			last := text[len(text)-1]
			c.endings[last] = append(c.endings[last], ending{text, self})
		}
		for _, letter := range candidate.letters {
			c.letters[letter] |= self
		}
	}
	return c
})

// A clue is worth two points, or one in a capitalised word, which may be a name
// ("Los Angeles", "Pelé"). A telling word and a telling letter are two clues.
const (
	headStart = 4  // of a script's default, which no one word overturns
	landslide = 16 // a lead that ends the count
)

type ballot struct {
	clues  *clues
	points [len(candidates)]int
	voted  []string // a repeated word votes once
}

// elect returns the language of texts, among those written in a script.
func elect(script string, texts ...string) string {
	b := ballot{clues: allClues(), voted: make([]string, 0, 32)}
	for _, text := range texts {
		for field := range strings.FieldsSeq(text) {
			if !b.count(field) {
				continue
			}
			if code, lead := b.leader(script); lead >= landslide {
				return code
			}
		}
	}
	code, _ := b.leader(script)
	return code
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

func (b *ballot) leader(script string) (code string, lead int) {
	first, second := 0, 0
	for i := range candidates {
		candidate, points := &candidates[i], b.points[i]
		if points == 0 && code != "" || candidate.script != script {
			continue
		}
		if code == "" {
			points += headStart
		}
		if points > first {
			code, first, second = candidate.code, points, first
		} else {
			second = max(second, points)
		}
	}
	return code, first - second
}
