package lang

import (
	"strings"
	"sync"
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

// spellings are runs of letters that are common in a language and rare in English,
// or for English the other way round. "_" is the edge of a word.
var spellings = map[string]string{
	"en": "th wh _sh sh_ ow ew_ aw ea oa ou oo ay ey_ ly_ ry_ ty_ ght ing_ ed_ tion_ ck_ ks_ ts_ ds_ ps_ ll_ ce_ wa_ _wi _wo _yo",
	"de": "sch tz cht ung_ ungen ungs _zu _zw _pf pf_ ahr ehr ehm ahl ohn eit eich eig eut euer neue _auf _aus _ein _vor _ver _ge rz nz kt ier_ iert lich chen gen_ ten_ nen_ ßt ße äu äh ür üh üc än är ör",
	"es": "ción sión _ll ue_ uev uer ues ier iem ient ez_ dad_ ado ada_ ido_ ida_ os_ ía ón_ án_ ej aj _y_ _del_ _el_ ar_ ra_ ro_ to_ co_ ca_ ia_ io_ ta_ na_ za",
	"fr": "eau aux_ eux_ eur oir ois ait_ ais_ aire ique que_ ée és_ è ê ç ez_ ille ouv oux _d_ _l_ _qu_ _le_ _les_ _du_ _ré _dé _pré ité_",
	"pt": "ção ções ão_ nh lh ou_ eir dade ado ada_ ido_ ida_ os_ ência em_ am_ _do_ _da_ _no_ _na_ ar_ ra_ ro_ to_ co_ ca_ ia_ io_ ta_ na_ ça ço",
	"it": "zz zio gli cch cci ggi sci tto_ tta_ tti_ llo_ lla_ ato_ ata_ ati_ ità ni_ ri_ ti_ li_ ci_ no_ ra_ ro_ to_ co_ ca_ ia_ io_ ta_ na_ za_ uov _di_ _il_",
	"nl": "ij aa aar uu _vr oe_ oek oer oor eeu ieuw ouw uit sch cht kt _ge _ver _zo _zi gen_ ten_ den_ ken_",
	"sv": "å än_ är_ änd änn ör_ _fö _på_ _och_ _till sk kt arna erna ade_ _av_",
	"pl": "cz sz rz dz ych_ wie_ _w_ _z_ nie_ ski",
	"sk": "ov_ ých_ ého_ om_ ie_ ia_ _sa_ ť_",
	"hu": "sz gy ny_ cs zs ő ű ák_ ás és ban_ ben_ ett_ ott_ _az_",
}

// languageSet is a set of positions in candidates.
type languageSet uint32

type clues struct {
	words     map[string]wordClue
	letters   map[rune]languageSet
	endings   [256][]fragment      // by their last byte
	spellings [1 << 10][]*fragment // by the slot of their first two bytes
}

func slot(first, second byte) int { return int(first%32)*32 + int(second%32) }

type wordClue struct{ stop, telling languageSet }

type fragment struct {
	text      string
	languages languageSet
}

var allClues = sync.OnceValue(func() *clues {
	c := &clues{words: make(map[string]wordClue, 4096), letters: map[rune]languageSet{}}
	for i, candidate := range candidates {
		self := languageSet(1) << i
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
			c.endings[last] = append(c.endings[last], fragment{text, self})
		}
		for text := range strings.FieldsSeq(spellings[candidate.code]) {
			at := slot(text[0], text[1])
			c.spellings[at] = append(c.spellings[at], &fragment{text, self})
		}
		for _, letter := range candidate.letters {
			c.letters[letter] |= self
		}
	}
	return c
})
