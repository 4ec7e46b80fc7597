package search_test

import (
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/trackerd/trackerd/internal/search"
	"github.com/trackerd/trackerd/stream"
)

// An index keeps in memory what Invert yields.
type index struct {
	size  int
	lists map[string][]byte
}

func invert(articles ...*stream.Article) index {
	x := index{len(articles), map[string][]byte{}}
	for term, list := range search.Invert(articles) {
		x.lists[string(term)] = list
	}
	return x
}

func (x index) Len() int { return x.size }

func (x index) Terms(prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(term, list []byte) bool) {
		for _, term := range slices.Sorted(maps.Keys(x.lists)) {
			if rest, ok := strings.CutPrefix(term, prefix); ok && !yield([]byte(rest), x.lists[term]) {
				return
			}
		}
	}
}

func expect(t *testing.T, q *search.Query, text string, a *stream.Article, want bool) {
	t.Helper()
	if inMemory, indexed := q.Matches(a), q.Selector().Select(invert(a)).Any(); inMemory != want || indexed != want {
		t.Errorf("%s in %q from %q: got %v in memory and %v through the index", text, a.Title, a.Source, inMemory, indexed)
	}
}

func TestWords(t *testing.T) {
	for _, c := range []struct {
		lang, title   string
		finds, misses []string
	}{
		{"en", "Rail workers call off their strikes", []string{
			"", "  ", "STRIKE rail", "striking worker", `"call off"`, "«call  off», rail", `"call off`, "bus OR rail", "bus | rail", "rail AND strike",
			"-bus", "rail -bus", "rail NOT bus", "rail OR", "OR rail", "(bus OR rail) strike", "rail - strike", `rail ""`, "rail source:", "call-off",
		}, []string{
			"rai", "rail bus", `"strike"`, `"off call"`, "-strike", `rail -"call off"`, "bus OR tram", "bus OR rail tram", "bus or rail", "???", `"`, "-", "OR", "a.*",
		}},
		{"en", "Vaccination of an aide", []string{"vaccines", "vaccinated"}, []string{`"AI"`, "AI"}},
		{"en", "Biden’s U.S. won't pay $6.1 billion", []string{"Biden", "biden's", `"biden us"`, "u.s.", "6.1", "won’t"}, []string{"won", "1", "61"}},
		{"en", "The S&P [500] falls on COVID-19", []string{"s&p [500]", "covid", "covid-19", `"covid 19"`}, []string{"covid-20"}},
		{"en", "President Erdoğan meets O’Neill in Łódź", []string{"erdogan", "o'neill", "LODZ", "Erdog\u0306an"}, nil},
		{"en", "\xff\xfe Floods ｈｉｔ Vene\u00adzia", []string{"flood", "hit", "venezia"}, []string{"\xff"}},
		{"de", "Müller sperrt die Straßen", []string{"MULLER", "Straße", `"strassen"`}, nil},
		{"fr", "L’Europe prépare les élections", []string{"europe", `"Europe"`, "l'europe", "élection", "election", "préparer"}, nil},
		{"ru", "Ёлки в Москве и в Иране, мой друг", []string{"елка", "Москва", "москвой", "Иран", `"в москве"`}, []string{`"мои"`, `"Москва"`, "москвич"}},
		{"", "Мэр Москвы отменил режим самоизоляции", []string{"Москва", "самоизоляция"}, nil},
		{"zh", "今天东京下雨", []string{"东京", "雨", "东京 今天"}, []string{"京东", "北京"}},
		{"ja", "iPhoneがトヨタのバスに", []string{"トヨタ", "iphone", "バス"}, []string{"パス"}},
		{"ko", "서울에서 회의", []string{"서울"}, []string{"부산"}},
		{"th", "น้ำท่วมกรุงเทพวันนี้", []string{"กรุงเทพ"}, []string{"เชียงใหม่"}},
		{"hi", "दिल्ली में बारिश", []string{"दिल्ली"}, []string{"दिल"}},
	} {
		a := &stream.Article{Lang: c.lang, Title: c.title}
		for _, text := range slices.Concat(c.finds, c.misses) {
			expect(t, search.Parse(text), text, a, slices.Contains(c.finds, text))
		}
	}
}

func TestAPhraseLiesWithinOneText(t *testing.T) {
	q := search.Parse(`"new york"`)
	expect(t, q, "a phrase", &stream.Article{Title: "What is new", Body: "York has a mayor"}, false)
	if q.MatchesTexts("en", "new", "york") || !q.MatchesTexts("en", "mayor", "New York") {
		t.Error("texts are not kept apart")
	}
}

func TestPublishers(t *testing.T) {
	names := func(source string) []string {
		return map[string][]string{"feeds.a.dj.com": {"The Wall Street Journal", "wsj.com"}}[source]
	}
	for _, c := range []struct {
		source        string
		finds, misses []string
	}{
		{"theguardian.com", []string{"Guardian", "the guardian", "theguardian.com", "guardian rail", "source:guard", "source:https://www.theguardian.com/uk"},
			[]string{"guard", `"Guardian"`, "com", "source:com", "source:guardian.com", "-Guardian", "rail -source:guardian"}},
		{"feeds.bbci.co.uk", []string{"source:bbc", "source:bbci.co.uk", "site:feeds.bbci.co.uk", "source: BBC", "source:cnn OR source:bbc"}, []string{"feeds", "source:bbc.com", "source:uk"}},
		{"dailymail.co.uk", []string{"daily mail", "rail Daily Mail", `source:"Daily Mail"`}, []string{"daily", "mail", "daily rail mail"}},
		{"The Times of Israel", []string{"times of israel", "source:israel"}, []string{"Israel", "times"}},
		{"feeds.a.dj.com", []string{"wall street journal", "WSJ", "source:wsj.com", "source:journal", "source:dj.com"}, []string{"wall street"}},
		{"", []string{"-source:bbc"}, []string{"source:bbc", "the"}},
	} {
		a := &stream.Article{Lang: "en", Title: "Rail strike", Source: c.source}
		for _, text := range slices.Concat(c.finds, c.misses) {
			expect(t, search.Parse(text).Among(search.NewPublishers(names)), text, a, slices.Contains(c.finds, text))
		}
	}
}

func TestAnIndexFindsWhatMatches(t *testing.T) {
	words := []string{"strike", "Strikes", "striking", "the", "of", "Москва", "москве", "élection", "elections", "l'élection", "东", "京", "bbc", "U.S.", "us", ",", "\xff"}
	text := func(pieces []string, most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(list []string) string { return strings.Join(list, " ") })
	}
	language := rapid.SampledFrom([]string{"", "en", "fr", "ru"})
	article := rapid.Custom(func(t *rapid.T) *stream.Article {
		return &stream.Article{
			Title: text(words, 4).Draw(t, "title"), Body: text(words, 150).Draw(t, "body"),
			Lang: language.Draw(t, "lang"), Source: rapid.SampledFrom([]string{"", "bbc.com", "The Strike"}).Draw(t, "source"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		articles := rapid.SliceOfN(article, 1, 40).Draw(t, "articles")
		x := invert(articles...)
		for range 10 {
			typed := text(append(words, `"`, `"`, `"`, "OR", "-the", `-"of`, "source:bbc"), 6).Draw(t, "query")
			q := search.Parse(typed).InLanguage(language.Draw(t, "only"))
			found := q.Selector().Select(x)
			for i, a := range articles {
				if found.Test(uint(i)) != q.Matches(a) {
					t.Fatalf("%s: the index says %v of %+v", typed, found.Test(uint(i)), a)
				}
			}
		}
	})
}

// If this fails, a stored index no longer has the terms that a search looks up.
// Give the store a new format, whose upgrade indexes every article again.
func TestTheIndexStaysAsStored(t *testing.T) {
	text := "Erdoğan’s U.S. won't 6.1 l'Europe Straße 东京 сім'я الحكومات والمدارس المصريين κυβερνήσεις προέδρου सरकारों लड़कियों کتابها"
	for roots, endings := range map[string]string{
		"nation govern wybor kaupung": "a e i o u y s es en er et em om ie ov ów ych ami ach ing ed ly ation ité ción ções ung ene erna ssa ban ler ului nya",
		"выбор правител":              "а е и у ы ой ом ов ів ами ах ый ого ать ил ите та ата има",
	} {
		for root := range strings.FieldsSeq(roots) {
			for ending := range strings.FieldsSeq(endings) {
				text += " " + root + ending
			}
		}
	}
	text = strings.Join(slices.Sorted(strings.FieldsSeq(text)), " ")
	var articles []*stream.Article
	for code := range strings.FieldsSeq("ar bg ca cs da de el en es fa fi fr hi hr hu id it ja nl no pl pt ro ru sk sr sv tr uk vi zh") {
		articles = append(articles, &stream.Article{Lang: code, Source: "a.example", Title: text})
	}
	sum := crc32.NewIEEE()
	for term, list := range search.Invert(articles) {
		sum.Write(term)
		sum.Write(list)
	}
	if got := sum.Sum32(); got != 0x29d2c6e1 {
		t.Errorf("the checksum is %#x", got)
	}
}
