package terms

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
)

func newReader(boilerplates ...PublisherBoilerplate) *Reader {
	return NewReader(Options{Words: 300}, boilerplates)
}

func keys(t *Text) string {
	c := NewCorpus([]*Text{t}, []int32{0})
	var keys []string
	for _, use := range c.Counts.Row(0) {
		keys = append(keys, c.Key(use.Index))
	}
	return strings.Join(keys, " ")
}

func TestTerms(t *testing.T) {
	for _, c := range []struct{ lang, title, want string }{
		{"en", "The ministers’ meetings were running late", "minist meet run late"},
		{"en", "OPEC's quota, and O’Neill's", "opec quota o'neil"},
		{"en", "U.S. and US back WHO, says a man who knows us", "us back who man know"},
		{"en", "FORD TO REDEEM ITS BONDS", "ford redeem bond"},
		{"en", "6.1 quake costs $1,200 in F-16s", "quak cost 16s"},
		{"en", "Read https://example.org/a-story?id=7 or www.example.org/more first", "read first"},
		{"en", "Caf\u00e9 or cafe\u0301", "café"},
		{"en", "Key " + strings.Repeat("x", 100), "key"},
		{"ru", "Это ёлки и елка в Москве", "елк москв"},
		{"zh", "北京大学, Nvidia芯片", "北京 京大 大学 nvidia 芯片"},
	} {
		if got := keys(newReader().Read([]*stream.Article{{Title: c.title, Lang: c.lang}})[0]); got != c.want {
			t.Errorf("%q: got %q, want %q", c.title, got, c.want)
		}
	}
}

func TestPretokenizedWordsAreTheTerms(t *testing.T) {
	text := NewReader(Options{Words: 10, Pretokenized: true}, nil).Read([]*stream.Article{{Title: "The U.S.", Body: "runs 7 runs"}})[0]
	if got := keys(text); got != "The U.S. runs 7" || text.Fingerprints != [2]uint64{} {
		t.Errorf("got %q, with fingerprints %v", got, text.Fingerprints)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("U.S. - a’b 1,2 http://x", "北京\xff-é | Wire")
	f.Fuzz(func(t *testing.T, title, body string) {
		a := &stream.Article{Title: title, Body: body}
		text := newReader().Read([]*stream.Article{a})[0]
		for _, tok := range text.tokens {
			if word := text.vocabulary.spellings.strings[tok.word()]; word == "" || !strings.Contains(title+" "+body, word) {
				t.Errorf("%q is not in the article", word)
			}
		}
		if got := Headline(a, []byte{0xfe}); title != "" && !strings.HasPrefix(title, got) {
			t.Errorf("headline %q", got)
		}
	})
}

// courier returns n articles from one publisher, with its suffix and footer.
func courier(w *newstest.Writer, n int, story string) []*stream.Article {
	articles := make([]*stream.Article, n)
	for i := range articles {
		a := w.Article(time.Time{})
		a.Source, a.Title, a.Body = "courier.example", story+a.Title+" - Courier", fmt.Sprintf("%s. Continue reading. Comments: %d", a.Body, i)
		articles[i] = &a
	}
	return articles
}

func TestBoilerplateIsLearnedForEachPublisher(t *testing.T) {
	w, r := newstest.NewWriter(1), newReader()
	other := &stream.Article{Source: "other.example", Lang: "en", Title: "Fire at the depot - Courier"}
	texts := r.Read(append(courier(w, 10, ""), other))
	for _, text := range texts[:10] {
		if got := keys(text); strings.Contains(got, "courier") || strings.Contains(got, "continu") || strings.Contains(got, "comment") || len(text.Uses) < 20 {
			t.Errorf("terms %q", got)
		}
		if got, want := Headline(text.Article, text.Boilerplate), strings.TrimSuffix(text.Article.Title, " - Courier"); got != want {
			t.Errorf("headline %q, want %q", got, want)
		}
	}
	if got := keys(texts[10]); got != "fire depot courier" {
		t.Errorf("another publisher's terms are %q", got)
	}

	next := courier(w, 1, "")
	resumed := newReader(r.Learned()...).Read(next)[0]
	if want := r.Read(next)[0]; len(want.Boilerplate) == 0 || !slices.Equal(resumed.Boilerplate, want.Boilerplate) {
		t.Errorf("from stored counts the boilerplate is %x, not %x", resumed.Boilerplate, want.Boilerplate)
	}
}

func TestNewsIsNotBoilerplate(t *testing.T) {
	w, r := newstest.NewWriter(1), newReader()
	r.Read(courier(w, 200, ""))
	for _, text := range r.Read(courier(w, 12, "Tarnwick dam collapse: ")) {
		if got := keys(text); !strings.HasPrefix(got, "tarnwick dam collaps") {
			t.Fatalf("a run on one story lost its terms: %q", got)
		}
	}
	repost := &stream.Article{Lang: "en", Title: "Harbour bridge reopens after long repairs"}
	if got := keys(r.Read(slices.Repeat([]*stream.Article{repost}, 100))[99]); got != "harbour bridg reopen long repair" {
		t.Errorf("a re-post lost its terms: %q", got)
	}
}

func TestKeywords(t *testing.T) {
	for _, c := range []struct {
		terms, want string
		bodies      []string
	}{
		{"york mayor", "New York, mayor", []string{"the mayor of New York", "a New York mayor quits", "mayors visit New York"}},
		{"england rate", "Bank of England, rates", []string{"so the Bank of England cut rates", "rates and the Bank of England"}},
		{"cameron david", "David Cameron", []string{"so David Cameron is back, Cameron", "it is David Cameron, or Cameron, or Cameron"}},
		{"black deal", "Black Friday, deals", []string{"the Black Friday rush for deals", "deals on Black Friday"}},
		{"shifa", "al-Shifa", []string{"raid on al-Shifa", "the al-Shifa wards"}},
		{"flare set", "flare, set", []string{"a flare has set off", "the flare has set in"}},
	} {
		articles := []*stream.Article{{Lang: "en", Body: newstest.NewWriter(1).Article(time.Time{}).Body}}
		cluster := []int32{0}
		for _, body := range c.bodies {
			cluster = append(cluster, int32(len(articles)))
			articles = append(articles, &stream.Article{Lang: "en", Source: body, Body: body})
		}
		corpus := NewCorpus(newReader().Read(articles), cluster)
		var terms []int32
		for key := range strings.FieldsSeq(c.terms) {
			terms = append(terms, corpus.Texts[0].vocabulary.stems.number(key))
		}
		w := NewWording(&corpus.Frequencies)
		w.SetCluster(terms, corpus.Texts[1:])
		if w.Keywords() != c.want {
			t.Errorf("got %q, want %q", w.Keywords(), c.want)
		}
	}
}

func TestNames(t *testing.T) {
	names := NewNames([][]string{{"Apple", "AAPL"}, {"Bank of England"}, {"interest rate"}, {"Газпром"}, {"US"}})
	for title, want := range map[string][]int{
		"Apple's new phone":                     {0},
		"An apple a day, says Aapl":             nil,
		"$AAPL falls as Interest Rates rise":    {0, 2},
		"BANK OF ENGLAND HOLDS":                 {1},
		"The Bank of Ireland and England to us": nil,
		"Акции Газпрома выросли":                {3},
		"U.S. jobs": {4},
	} {
		if got := groupsOf(names.In(newReader().Read([]*stream.Article{{Title: title}})[0], new(Capitals))); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", title, got, want)
		}
	}
}

func TestNamesAreFoundAnywhereAndByTheirWholeStems(t *testing.T) {
	reader := NewReader(Options{Words: 300, Whole: true, Letters: 6}, nil)
	a := &stream.Article{Lang: "en", Title: "Microscopes sell", Body: strings.Repeat("echo delta foxtrot, ", 2000) + "says Nvidia"}
	text := reader.Read([]*stream.Article{a})[0]
	if got := groupsOf(NewNames([][]string{{"Microsoft"}, {"Nvidia"}}).In(text, new(Capitals))); !slices.Equal(got, []int{1}) || strings.Contains(keys(text), "nvidia") {
		t.Errorf("it mentions %v, and has the terms %q", got, keys(text))
	}
}

func TestASilentPublisherIsForgotten(t *testing.T) {
	r, now := newReader(), time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)
	r.Advance(now)
	r.Read(courier(newstest.NewWriter(1), 10, ""))
	learned := r.Learned()
	r.Advance(now.Add(boilerplateLasts))
	if len(learned) != 1 || len(learned[0].Counts) == 0 || len(r.Learned()) > 0 {
		t.Fatalf("it learned %d publishers, and must keep the one", len(learned))
	}
	r.Advance(now.Add(boilerplateLasts + 24*time.Hour))
	if gone := r.Learned(); len(gone) != 1 || gone[0].Source != learned[0].Source || len(gone[0].Counts)+len(r.boilerplates) > 0 {
		t.Errorf("after a month's silence it reports %v, and has %d publishers", gone, len(r.boilerplates))
	}
}

func BenchmarkRead(b *testing.B) {
	articles := stream.Pointers(newstest.NewWriter(1).Day(time.Time{}, 20_000))
	for b.Loop() {
		newReader().Read(articles)
	}
}
