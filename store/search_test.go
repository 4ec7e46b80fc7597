package store_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
)

func TestWords(t *testing.T) {
	for _, c := range []struct {
		search, text string
		want         bool
	}{
		{"", "anything", true},
		{"STRIKE rail", "Rail workers call off their strikes", true},
		{"rail bus", "Rail workers call off their strikes", false},
		{"rail", "The trail goes cold", false},
		{"rail", "The trail ends at a (railway)", true},
		{`"new york"`, "York gets a new mayor", false},
		{"«new  york», mayor", "New York gets a mayor", true},
		{`"new york`, "New York", true},
		{"erdogan", "President Erdoğan speaks", true},
		{"Müller", "MULLER SCORES AGAIN", true},
		{"o'neill", "Ms O’Neill", true},
		{"ЁЛК", "Елки в Кремле", true},
		{"мои", "Мой город", false},
		{"东京", "今天东京下雨", true},
		{"s&p [500]", "The S&P [500] falls", true},
		{"a.*", "abc", false},
		{"flood", "\xff\xfe Floods", true},
	} {
		if got := store.NewWords(c.search).In(c.text); got != c.want {
			t.Errorf("%q in %q: got %v", c.search, c.text, got)
		}
	}
}

// Search must agree with a plain reading of every article, from any place.
func TestSearchAgreesWithAPlainScan(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	articles := slices.Concat(newstest.News(1, start, 4), newstest.News(1, start, 4))
	for i := range articles[:len(articles)/2] {
		articles[i].Desk = "twin" // the same times and numbers, so that only the desk breaks a tie
	}
	word := articles[0].Title[:3]
	replay(t, db, articles, tracker.ReplayOptions{})
	view(db, func(tx *store.Tx, _ *store.Desk) {
		var all, holding []store.Place
		for _, d := range tx.Desks() {
			for it := range d.Items(hour(1), hour(9)) {
				all = append(all, store.Place{Published: it.Published, Number: it.Number, Desk: d.Name})
				if strings.Contains(" "+it.Title+" "+it.Body, " "+word) {
					holding = append(holding, all[len(all)-1])
				}
			}
		}
		if len(holding) == 0 || len(holding) == len(all) {
			t.Fatalf("%q is in %d of %d articles", word, len(holding), len(all))
		}
		slices.SortFunc(all, func(a, b store.Place) int { return b.Compare(a) })
		for skip, before := range slices.Insert(slices.Clone(all), 0, store.Place{Published: hour(9)}) {
			var got []store.Place
			for place, found := range store.Search(tx.Desks(), store.NewWords(word), hour(1), before) {
				if got = append(got, place); found != slices.Contains(holding, place) {
					t.Fatalf("%v: found is %v", place, found)
				}
			}
			if !slices.Equal(got, all[skip:]) {
				t.Fatalf("before %v: got %d places, want %d", before, len(got), len(all)-skip)
			}
		}
	})
}
