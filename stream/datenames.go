package stream

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must mean the same on a machine without a zone database
)

var dateSpellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("a.m", "am", "p.m", "pm", "a. m", "am", "p. m", "pm", "−", "-", "日", " ")
})

// monthNames maps month names, and their beginnings of three letters or more,
// to their numbers.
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
	}
	months := map[string]int{}
	for _, year := range years {
		for i, name := range strings.Fields(year) {
			for letters := []rune(name); len(letters) >= 3; letters = letters[:len(letters)-1] {
				months[string(letters)] = i + 1
			}
		}
	}
	delete(months, "jui") // juin or juillet
	return months
})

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
		-10: "hst", -9: "akst", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt cot pet",
		-4: "edt ast vet clt bot", -3.5: "nst", -3: "adt brt art uyt clst", -2.5: "ndt", -2: "brst",
		0: "z ut utc gmt wet", 1: "cet met mez bst west wat", 2: "cest cedt mest mesz eet sast cat",
		3: "msk мск eest eat idt trt", 3.5: "irst", 4: "msd gst samt azt", 4.5: "aft", 5: "pkt yekt uzt",
		5.5: "ist", 5.75: "npt", 6: "omst", 7: "ict wib krat novt", 8: "hkt sgt awst pht myt wita irkt",
		9: "jst kst wit yakt", 9.5: "acst", 10: "aest vlat", 10.5: "acdt", 11: "aedt", 12: "nzst fjt", 13: "nzdt",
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
