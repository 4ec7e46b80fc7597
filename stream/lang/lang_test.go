package lang

import (
	"strings"
	"testing"
)

var headlines = map[string][]string{
	"en": {
		"", "2026", "Harbour bridge reopens", "Three die in Los Angeles fire", "EL SALVADOR PER CAPITA DEBT", "Café owner meets Pelé",
		"Mayor Names Sergio Toro As Envoy To India",
		"ferry strike den den den port talk union", "Details: https://example.com/de/la/que https://example.com/para",
	},
	"ru":  {"Мост открыли", "Apple представила новый iPhone Pro Max", "Стала известна зарплата капитана"},
	"uk":  {"У місті відкрили новий міст"},
	"bg":  {"Мостът ще бъде отворен след ремонта, който се забави"},
	"de":  {"Aktienabsturz durch Nutzerschwund", "Neue Fahrpreise vorgestellt", "Die Fähre über den See fährt öfter", "Brücke wird nach der Reparatur geöffnet"},
	"es":  {"Gobierno aprueba nuevos impuestos", "El puente del puerto reabre tras las obras"},
	"fr":  {"Le pont du port rouvre après les travaux", "L’usine ferme à cause d’une grève"},
	"it":  {"Sciopero, treni cancellati oggi", "Il ponte del porto riapre dopo i lavori"},
	"pt":  {"Ponte do porto reabre após obras de reparação"},
	"nl":  {"Nieuwe veerboot vaart vrijdag", "De brug bij de haven is weer open voor het verkeer"},
	"sv":  {"Bron öppnar igen efter att ha varit stängd"},
	"pl":  {"Most w porcie został otwarty po remoncie"},
	"tr":  {"Liman köprüsü onarımdan sonra açıldı"},
	"el":  {"Η γέφυρα άνοιξε ξανά"},
	"ar":  {"إعادة فتح الجسر في الميناء"},
	"fa":  {"پل بندر پس از تعمیر بازگشایی شد"},
	"zh":  {"港口大桥维修后重新开放"},
	"ja":  {"港の橋が修理を終えて再開"},
	"ko":  {"항구 다리 재개통"},
	"und": {"ສະພານເປີດ"},
}

func TestDetect(t *testing.T) {
	for want, all := range headlines {
		for _, text := range all {
			if title, body := Detect(text, ""), Detect("", text); title != want || body != want {
				t.Errorf("%q: got %s as a title and %s as a body, want %s", text, title, body, want)
			}
		}
	}
}

func TestFormsShareAStem(t *testing.T) {
	for code, forms := range map[string][2]string{
		"en": {"strikes", "striking"}, "ru": {"выборы", "выборах"}, "de": {"wahlen", "wahl"}, "es": {"puentes", "puente"},
		"fr": {"l'élection", "élections"}, "it": {"dell'elezione", "elezioni"}, "pt": {"pontes", "ponte"}, "nl": {"boeken", "boek"},
		"sv": {"bilarna", "bilar"}, "no": {"bilene", "biler"}, "da": {"bilerne", "biler"}, "fi": {"talossa", "talon"},
		"hu": {"házban", "házak"}, "ro": {"orașului", "orașul"}, "tr": {"kitaplar", "kitap"}, "ar": {"الكتاب", "كتاب"},
	} {
		if a, b := For(code).Stem(forms[0]), For(code).Stem(forms[1]); a != b {
			t.Errorf("%s: %q gave %q and %q", code, forms, a, b)
		}
	}
	if other := For("xx"); other.Stem("bridges") != "bridges" || other.Stop("the") {
		t.Error("an unknown language changed a word")
	}
}

func TestALightRuleJoinsTheFormsOfAWord(t *testing.T) {
	for code, words := range map[string][]string{
		"pl": {
			"rząd rządu rządzie rządem", "wojna wojny wojnie wojną wojnach", "premier premiera premierze", "statek statku statkiem",
			"system systemu systemie systemem", "wybór wybory wyborów wyborach", "Polska Polski Polsce Polską", "prezydent prezydencie",
			"zakładnik zakładnicy zakładników", "rosyjski rosyjskiego rosyjskich", "Rosja Rosji Rosję", "Tusk Tuska Tuskiem",
		},
		"cs": {"vláda vlády vládě vládou", "volby volbách volbami", "Praha Praze Prahy"},
		"sk": {"vláda vlády vládou", "prezident prezidentom prezidenta"},
		"sl": {"vlada vlade vladi", "predsednik predsednikom"},
		"hr": {"izbori izborima izbora", "vlada vladom vlade"},
		"sr": {"избори изборима избора", "vlada vladom"},
		"uk": {"війна війни війною", "уряд уряду урядом", "Україна України Україні"},
		"be": {"выбары выбарах выбараў"},
		"bg": {"избори изборите", "президент президентът президента"},
		"mk": {"избори изборите", "влада владата"},
		"el": {"πόλεμος πολέμου πόλεμο", "κυβέρνηση κυβέρνησης"},
		"ca": {"elecció eleccions", "vaga vagues", "l'empresa empreses"},
		"lt": {"rinkimai rinkimų rinkimuose", "karas karo karą"},
		"lv": {"valdība valdības valdībā"},
		"hi": {"सरकार सरकारों सरकारें"},
		"fa": {"کشور کشورها کشورهای"},
		"id": {"harga harganya"},
	} {
		stems := map[string]string{}
		for _, forms := range words {
			for form := range strings.FieldsSeq(strings.ToLower(forms)) {
				stems[For(code).Stem(form)] = forms
			}
		}
		if len(stems) != len(words) {
			t.Errorf("%s: %d words have the stems %q", code, len(words), stems)
		}
	}
}

func TestStopWordsAreNeverNews(t *testing.T) {
	for code, words := range map[string][2]string{
		"en": {"the said also tuesday don't", "fire war us new bank"},
		"ru": {"это который заявил еще", "война мир суд"},
		"fr": {"c'est qu'il selon", "l'état guerre"},
		"de": {"die sagte", "krieg"},
		"ja": {"の台 風が した", "台風 フェ"},
		"el": {"και της", "πόλεμος"},
		"hi": {"के में", "युद्ध"},
	} {
		for i, list := range words {
			for word := range strings.FieldsSeq(list) {
				if got := For(code).Stop(word); got != (i == 0) {
					t.Errorf("%s: Stop(%q) = %v", code, word, got)
				}
			}
		}
	}
}

func FuzzDetectAndStem(f *testing.F) {
	for _, all := range headlines {
		f.Add(all[len(all)-1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if code := Detect(text, text); len(code) < 2 {
			t.Fatalf("%q is in %q", text, code)
		}
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			for _, candidate := range candidates {
				if For(candidate.code).Stem(word) == "" {
					t.Fatalf("%q has no stem in %s", word, candidate.code)
				}
			}
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	for b.Loop() {
		Detect("Harbour bridge reopens after repairs", "Crews replaced forty rivets on the north span, and the first cars crossed it at dawn.")
	}
}
