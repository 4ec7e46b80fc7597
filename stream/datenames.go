package stream

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must mean the same on a machine without a zone database
)

// dateSpellings rewrites what the scanner could not take word by word.
var dateSpellings = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		"a.m", "am", "p.m", "pm", "a. m", "am", "p. m", "pm", "−", "-", "日", " ",
		"central european summer", "cest", "central european", "cet", "eastern european summer", "eest", "eastern european", "eet",
		"western european summer", "west", "western european", "wet", "british summer", "bst", "greenwich mean", "gmt",
		"australian eastern daylight", "aedt", "australian eastern", "aest", "coordinated universal", "utc",
		"central standard", "ct", "central daylight", "ct", "central time", "ct",
		"pst8pdt", "pt", "mst7mdt", "mt", "cst6cdt", "ct", "est5edt", "et",
	}
	for i, numeral := range strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二") {
		month := " " + strings.ToLower(time.Month(i+1).String()) + " "
		pairs = append(pairs, numeral+"月", month)
		for _, form := range []string{"%d月", "%02d月", "%d월", "%02d월"} {
			pairs = append(pairs, fmt.Sprintf(form, i+1), month)
		}
	}
	return strings.NewReplacer(pairs...)
})

// monthNames maps month names, and their beginnings of three letters or more,
// to their numbers. A word that may be either of two months maps to 0.
var monthNames = sync.OnceValue(func() map[string]int {
	years := [...]string{
		"january february march april may june july august september october november december",
		"январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
		"января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
		"січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
		"januar februar märz april mai juni juli august september oktober november dezember",
		"jänner feber mrz april mai juni juli august september oktober november desember",
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
		"janvier fevrier maerz avril mai juin juillet aout setiembre octobre novembre decembre",
		"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
		"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
		"januari februari maart april mei juni juli augustus september oktober november december",
		"januari februari mrt april maj juni juli augusti september oktober november december",
		"januari februari maret april mei juni juli agustus september oktober november desember",
		"januar februar marts april maj juni juli august september oktober november december",
		"stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
		"ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
		"ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
		"ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik",
		"styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
		"січень лютий березень квітень травень червень липень серпень вересень жовтень листопад грудень",
		"януари февруари март април май юни юли август септември октомври ноември декември",
		"јануар фебруар март април мај јун јул август септембар октобар новембар децембар",
		"leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
		"ledna února března dubna května června července srpna září října listopadu prosince",
		"siječanj veljača ožujak travanj svibanj lipanj srpanj kolovoz rujan listopad studeni prosinac",
		"siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenoga prosinca",
		"január február marec apríl máj čvn čvc august september október november december",
		"januára februára marca apríla mája júna júla augusta septembra októbra novembra decembra",
		"január február március április május június július augusztus szeptember október november december",
		"tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
		"gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
		"ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου",
		"ιανουάριος φεβρουάριος μάρτιος απρίλιος μάιος ιούνιος ιούλιος αύγουστος σεπτέμβριος οκτώβριος νοέμβριος δεκέμβριος",
		"يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
	}
	months, beginnings := map[string]int{}, map[string]int{}
	add := func(words map[string]int, word string, month int) {
		if other, taken := words[word]; taken && other != month {
			month = 0
		}
		words[word] = month
	}
	for _, year := range years {
		for i, name := range strings.Fields(year) {
			add(months, name, i+1)
			for letters := []rune(name); len(letters) >= 3; letters = letters[:len(letters)-1] {
				add(beginnings, string(letters), i+1)
			}
		}
	}
	maps.Copy(beginnings, months) // a whole name is not short for another
	beginnings["mar"] = 3         // as in RFC 822, though Finnish November begins so
	beginnings["μαϊ"] = 5
	return beginnings
})

// loadedZones maps names to their *time.Location, since time.LoadLocation keeps none.
var loadedZones sync.Map

// cutZoneName takes a zone such as "Europe/Berlin" off the end of a date.
func cutZoneName(s string) (date string, zone *time.Location) {
	start := strings.LastIndexAny(s, " ([") + 1
	name := strings.TrimRight(s[start:], ")]")
	if !strings.Contains(name, "/") || isDigit(rune(name[0])) {
		return s, nil
	}
	if known, ok := loadedZones.Load(name); ok {
		return s[:start], known.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return s, nil
	}
	loadedZones.Store(name, zone)
	return s[:start], zone
}

// zoneNamed returns the zone with a lower-case name, or nil.
func zoneNamed(name string) *time.Location {
	if zone := fixedZones()[name]; zone != nil {
		return zone
	}
	return seasonalZones()[name]
}

// fixedZones holds the abbreviations. Of those with several meanings, CST is
// American as in RFC 822, BST is British and IST is Indian.
var fixedZones = sync.OnceValue(func() map[string]*time.Location {
	zones := map[string]*time.Location{}
	for hours, names := range map[float64]string{
		-10: "hst hast", -9: "akst hdt hadt", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt cot pet ect",
		-4: "edt ast vet clt bot", -3.5: "nst", -3: "adt brt art uyt clst pyt pyst", -2.5: "ndt", -2: "brst", -1: "azot cvt",
		0: "z ut utc gmt wet", 1: "cet met mez bst west wat", 2: "cest cedt mest mesz oez eet sast cat",
		3: "msk мск moscow oesz eest eat idt trt", 3.5: "irst", 4: "msd gst samt azt get mut", 4.5: "aft", 5: "pkt yekt uzt almt tjt tmt mvt",
		5.5: "ist india slst", 5.75: "npt", 6: "omst kgt btt", 6.5: "mmt", 7: "ict wib krat novt", 8: "hkt sgt china singapore phst bnt ulat awst pht myt wita irkt",
		9: "jst japan korea kst wit yakt", 9.5: "acst", 10: "aest vlat pgt chst", 10.5: "acdt", 11: "aedt", 12: "nzst fjt", 13: "nzdt",
	} {
		for name := range strings.FieldsSeq(names) {
			zones[name] = time.FixedZone(name, int(hours*60*60))
		}
	}
	return zones
})

// seasonalZones holds the names that leave summer time to the reader.
var seasonalZones = sync.OnceValue(func() map[string]*time.Location {
	zones := map[string]*time.Location{}
	for place, names := range map[string]string{
		"America/New_York": "et eastern", "America/Chicago": "ct", "America/Denver": "mt mountain", "America/Los_Angeles": "pt pacific",
	} {
		for name := range strings.FieldsSeq(names) {
			zones[name], _ = time.LoadLocation(place) // built in
		}
	}
	return zones
})
