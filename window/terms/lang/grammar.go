package lang

import (
	"strings"
	"sync"
)

// A Role is what a function word tells of the words around it.
type Role uint8

// The roles. Most words have none.
const (
	Article     Role = iota + 1 // a noun follows
	Preposition                 // a noun follows, in some languages in another case than its base form
	Personal                    // the writer speaks of themself, or to the reader
	Pointer                     // it stands for something that was named before
	Call                        // at the start of a sentence, it asks the reader to do something
	Capitalised                 // a stop word that has a capital anywhere, as a weekday does
)

// grammars lists each language's words by role, in the order above. A word that
// often has another role is left out, as the English "to" is.
var grammars = map[string][Capitalised]string{
	"en": {"the a an", "of in on at for from with by about against amid during into over under between near after",
		"i me my we us our you your i'm i've we're we've we'll you're you've you'll you'd here here's let's", "he she it they his her its their him them this these those it's",
		"watch read follow listen see subscribe sign click join shop save find learn discover check explore browse buy plus", "monday tuesday wednesday thursday friday saturday sunday mr mrs ms may"},
	"ru": {"", "в во на о об с со из к от для за по при у до над под перед после против из-за через между без около",
		"я мы нас нам наш наша наши нашем нашего вы вас вам ваш", "он она оно они его ее их ему ей им это этот эта эти этом этого там",
		"читайте смотрите слушайте узнайте подписывайтесь подробнее рассказываем"},
	"uk": {"", "в у на про з із зі до від для за по при над під перед після проти через між без біля",
		"я ми нас нам наш ви вас вам ваш", "він вона воно вони його її їх це цей ця ці там",
		"читайте дивіться дізнайтеся підписуйтесь докладніше"},
	"bg": {"", "в във на за с със от до по при над под пред след срещу между без", "аз ние вие нас вас", "той тя те това този тази тези"},
	"pl": {"", "w we na z ze o do od dla za po przy nad pod przed przez między bez u wobec podczas ws",
		"ja my nas nam nasz nasza nasze naszej naszym wy was wam oto", "on ona ono oni jego jej ich go mu to ten ta te tym tego tej tam",
		"czytaj przeczytaj zobacz sprawdź poznaj dowiedz oglądaj zapraszamy sprawdzamy"},
	"cs": {"", "v ve na z ze o do od pro za po při nad pod před přes mezi bez u k", "já my nás náš vy vás vám", "on ona oni jeho její jejich ten tento tato"},
	"sk": {"", "v vo na z zo o do od pre za po pri nad pod pred cez medzi bez u k", "ja my nás náš vy vás vám", "on ona oni jeho jej ich ten tento táto"},
	"hr": {"", "u na iz o do od za po pri nad pod pred kroz između bez s sa", "ja mi nas naš vi vas vam", "on ona oni njegov njihov ovaj ova taj"},
	"sr": {"", "у на из о до од за по при над под пред кроз између без са", "ја ми нас наш ви вас вам", "он она они његов њихов овај ова тај"},
	"de": {"der die das den dem des ein eine einen einem einer eines", "in im an am auf aus bei beim mit nach von vom vor für gegen über unter zum zur wegen",
		"ich wir uns unser unsere euch hier", "er sie ihm ihn ihr ihre seine dies diese dieser dieses dort",
		"lesen sehen erfahren verfolgen", "montag dienstag mittwoch donnerstag freitag samstag sonntag"},
	"nl": {"de het een", "van in op aan bij met na naar voor tegen over onder uit door", "ik wij we ons onze je jij jouw u hier", "hij zij ze hem haar hun dit deze",
		"lees bekijk volg"},
	"fr": {"le la les un une des du", "à au aux en dans sur sous par avec contre après depuis entre chez",
		"je nous notre nos vous votre vos voici", "elle ils elles sa ses leur leurs ce cet cette ces cela",
		"lire lisez suivez découvrez retrouvez"},
	"es": {"el la los las un una unos unas", "de del al en con por sobre contra tras desde entre durante",
		"yo nosotros nuestro nuestra te tu tus usted", "él ella ellos ellas su sus este esta estos estas esto",
		"lee sigue descubre consulta suscríbete"},
	"ca": {"el la els les un una", "de del al en amb sobre contra entre durant", "jo nosaltres nostre nostra", "ell ella ells aquest aquesta això"},
	"pt": {"o a os as um uma", "de do da dos das em no na nas ao à com pelo pela sobre contra após entre durante",
		"eu nós nosso nossa você vocês", "ele ela eles elas seu sua este esta esse essa isso",
		"leia veja saiba confira acompanhe"},
	"it": {"il lo la i gli le un uno una", "del della dei delle al alla in nel nella con su sul sulla dal dalla contro dopo tra",
		"io noi nostro nostra voi vostro ecco", "lui lei loro suo sua questo questa questi ciò",
		"leggi guarda scopri segui"},
	"ro": {"un o", "în la din pe cu pentru după între despre", "eu noi nostru voi", "el ea ei acesta aceasta"},
	"sv": {"en ett", "i på av med från till mot efter under över vid", "jag vi oss du dig din här", "han hon hans hennes deras detta dessa"},
	"no": {"en ei et", "i på av med fra til mot etter under over ved", "jeg vi oss du deg din her", "han hun hans hennes deres dette disse"},
	"da": {"en et", "i på af med fra til mod efter under over ved", "jeg vi os du dig din her", "han hun hans hendes deres dette disse"},
	"hu": {"a az egy", "", "én mi ön", "ő ők ez ezt"},
	"el": {"ο η το οι τα ένας μια ένα", "σε στο στη στην στον από με για", "εγώ εμείς εσείς", "αυτός αυτή αυτό αυτοί"},
	"id": {"", "di ke dari pada dalam dengan", "saya kami kita anda", "dia ia mereka"},
	"fi": {"", "", "minä me sinä te", "hän he hänen tämä"},
	"tr": {"bir", "", "ben biz siz", "o onlar bu"},
	"ar": {"", "في من إلى على عن مع بعد", "أنا نحن", "هو هي هم"},
}

var roles = sync.OnceValue(func() map[string]map[string]Role {
	all := map[string]map[string]Role{}
	for code, lists := range grammars {
		all[code] = map[string]Role{}
		for i, list := range lists {
			for word := range strings.FieldsSeq(list) {
				all[code][word] = Role(i + 1)
			}
		}
	}
	return all
})

// Roles returns the roles of a language's lower-case words. Do not change it.
func Roles(code string) map[string]Role { return roles()[code] }
