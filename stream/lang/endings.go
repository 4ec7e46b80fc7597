package lang

import (
	"strings"
	"unicode/utf8"
)

// inflections are the endings of nouns and adjectives, and a few of verbs, in
// the languages that have no Snowball stemmer here. An ending that changes the
// letter before it is written with what that was: "rze>r" takes "premierze" to
// "premier". So is one that gains a vowel: "ek>k" takes "statek" to "statk".
var inflections = map[string]string{
	"pl": "a ą e ę i o u y em om ów ami ach owi owie ego emu ej ym im ych ich ymi imi ia ią ie ię ii io iu iem iom iów iami iach iowi " +
		"iego iemu iej rze>r rzy>r cie>t ście>st dzie>d ce>k cy>k dze>g ek>k iec>c ń>n ś>s ł>l ść>st ści>st",
	"cs": "a á e é ě i í o u ů y ý em ém ěm ím ým ám ům ou ovi ové ami emi ími ými ách ech ích ých ého ému ího ímu ek>k ec>c ce>k ře>r ze>h",
	"sk": "a á e é i í o u ú y ý ia ie iu om ov ou ej ým ím ám ovi ovia ami ými ími ách ach och iach ých ích ého ému ieho ok>k ec>c",
	"sl": "a e i o u om em ov ev ah ih im ama ami oma ema ega emu imi ec>c ek>k",
	"hr": serboCroatian,
	"bs": serboCroatian,
	"sr": serboCroatian + " а е и о у ом ем ог ег ој их им ама има ови ова ове еви ева еве ого ому ац>ц ак>к ци>к",
	"uk": "а я е є и і ї о у ю ь й ом ем єм ам ям ах ях ів їв ою ею єю ий ій им ім их іх ої ами ями ові еві ого ому ими ок>к ець>ц ці>к",
	"be": "а я е і о у ы ю ь й ам ям ом ем ах ях аў яў оў ай яй ой ей ую ая ае ыя ія ым ім ых іх амі ямі ага ога аму ому ымі імі ак>к ок>к",
	"bg": "а я е и о т ът ят та то те ия ият ове овете ец>ц ък>к ци>к",
	"mk": "а е и о т от та то те иот ови овите ец>ц ок>к ци>к",
	"el": "α ά ε έ η ή ι ί ο ό υ ύ ω ώ ας άς ες ές ης ής ος ός εις ους ούς ων ών ου ού οι οί",
	"ca": "a e o s es ó ons à ans gues>g ques>c",
	"lt": "a ą e ę ė i į o u ų ū y s as is ys us os ės ai ams ais oms omis ose oje uose ėms ėmis ėse ėje iui ui",
	"lv": "a ā e ē i ī o u ū s š am ām em ēm im īm iem",
	"hi": "ा ि ी ु ू े ो ें ों ाँ ां ाएं ाएँ ाओं ियां ियाँ ियों",
	"fa": "ها های هایی ان ات ی",
	"id": "nya kan an lah",
}

const serboCroatian = "a e i o u om em og eg oj ih im ama ima ovi ova ove evi eva eve oga ome ac>c ak>k ci>k"

// endingStemmer returns the stemmer for a list of inflections. It takes off the longest
// that fits, and then tries again, since a word's base form may look inflected:
// "system" and "systemu" must come to the same.
func endingStemmer(list string) func(string) string {
	// The fewest letters that the first ending leaves, and that a later one does.
	const first, later = 3, 4
	before := map[string]string{}
	longest := 0
	for entry := range strings.FieldsSeq(list) {
		ending, was, _ := strings.Cut(entry, ">")
		before[ending], longest = was, max(longest, len(ending))
	}
	cut := func(word string, least int) string {
		for i := max(len(word)-longest, 0); i < len(word); i++ {
			if was, ok := before[word[i:]]; ok && utf8.RuneCountInString(word[:i]+was) >= least {
				return word[:i] + was
			}
		}
		return word
	}
	return func(word string) string {
		return vowelChanges.Replace(cut(cut(cut(word, first), later), later))
	}
}

// vowelChanges evens out the vowels that change as a word is inflected: Polish
// "wybór" has "wybory", Czech "dům" has "domu", and the Greek accent moves.
var vowelChanges = strings.NewReplacer("ó", "o", "ů", "o", "ά", "α", "έ", "ε", "ή", "η", "ί", "ι", "ό", "ο", "ύ", "υ", "ώ", "ω")
