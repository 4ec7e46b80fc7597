package lang

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Sound spells a lower-case word roughly as it is said, in a few Latin letters,
// so that a name or a loan word comes out much the same in any language:
// "Chelsea" is "selsea" and "Челси" is "selsi". It knows the Latin, Cyrillic and
// Greek scripts, and leaves other letters as they are.
func Sound(word string) string {
	plain := strings.Map(dropMark, norm.NFD.String(word))
	var sound []rune
	for _, r := range sameSounds.Replace(romanized.Replace(plain)) {
		if last := len(sound) - 1; last < 0 || r != sound[last] || unicode.IsDigit(r) {
			sound = append(sound, r)
		}
	}
	return string(sound)
}

// dropMark drops accents and apostrophes.
func dropMark(r rune) rune {
	if '\u0300' <= r && r <= '\u036f' || r == '\'' {
		return -1
	}
	return r
}

var romanized = replacer("дж>j а>a б>b в>v г>g д>d е>e ж>j з>z и>i к>k л>l м>m н>n о>o п>p р>r с>s т>t у>u ф>f х>h ц>s ч>s ш>s щ>s " +
	"ъ> ы>i ь> э>e ю>u я>a і>i є>e ґ>g ј>j љ>l њ>n ћ>s ђ>j џ>j " +
	"μπ>b ντ>d ου>u α>a β>v γ>g δ>d ε>e ζ>z η>i θ>t ι>i κ>k λ>l μ>m ν>n ξ>x ο>o π>p ρ>r σ>s ς>s τ>t υ>i φ>f χ>h ψ>ps ω>o " +
	"ł>l ø>o æ>e œ>e ß>s đ>j ı>i ð>d þ>t")

// sameSounds makes one of the spellings that languages choose for much the same sound.
// Of two that fit, the earlier is taken.
var sameSounds = replacer("tsch>s sch>s tch>s sz>s sh>s cz>s ch>s dj>i ph>f kh> ck>k qu>k ce>se ci>si cy>si cj>si tio>sio " +
	"ou>u oo>u ee>i x>ks c>k q>k w>v y>i j>i z>s h>")

// replacer reads pairs that are written as "old>new".
func replacer(pairs string) *strings.Replacer {
	return strings.NewReplacer(strings.Split(strings.ReplaceAll(pairs, " ", ">"), ">")...)
}
