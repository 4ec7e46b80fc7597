package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var far = hour(1_000_000)

// searchesAgree requires that the index finds what a plain reading of every article does.
func searchesAgree(t *testing.T, db *store.Store) {
	t.Helper()
	must(db.Check())
	view(db, func(tx *store.Tx, d *store.Desk) {
		items := slices.Collect(d.Items(time.Time{}, far))
		some, last := items[len(items)/3], items[len(items)-1]
		for _, text := range []string{"", newstest.Word(100), `"` + some.Title + `"`, last.Title, "replaced", "coverage OR source:outlet3 -" + newstest.Word(101)} {
			q, want := tx.Query(text), map[uint64]time.Time{}
			for _, it := range items {
				if !it.Published.Before(some.Published) && q.Matches(it.Article) {
					want[it.Number] = it.Published
				}
			}
			if got := d.Find(text, some.Published, far); !maps.Equal(got, want) {
				t.Fatalf("%s finds %d of %d articles, want %d", text, len(got), len(items), len(want))
			}
		}
	})
}

func TestTheIndexFollowsCommitsOfAnySize(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	_, journal, err := db.Resume(settings("news"))
	must(0, err)
	dice := rand.New(rand.NewPCG(1, 2))
	articles := newstest.News(1, start, 460)
	var items []*window.Item
	for _, size := range []int{1, 2, 60, 1, 1, 200, 3800, 30, 1, 1, 70, 4500, 5} {
		for range size {
			a := &articles[len(items)]
			a.FirstWindow = far
			items = append(items, &window.Item{Article: a, Number: uint64(len(items) + 1)})
			journal.Accept(items[len(items)-1])
		}
		it := items[dice.IntN(len(items))]
		journal.Replace(it, &stream.Article{ID: it.ID, Title: "It was replaced", Published: hour(dice.IntN(460)), FirstWindow: far})
		must(0, db.Commit(journal))
		searchesAgree(t, db)
	}
}

func TestLongArticlesMakeShortSegments(t *testing.T) {
	path := storetest.Path(t)
	db, done := storetest.Open(t, path)
	_, journal, err := db.Resume(settings("news"))
	must(0, err)
	for i, a := range newstest.News(1, start, 5)[:50] {
		a.Body, a.FirstWindow = a.Body+strings.Repeat(" ", 200_000), far
		journal.Accept(&window.Item{Article: &a, Number: uint64(i + 1)})
		must(0, db.Commit(journal))
	}
	searchesAgree(t, db)
	done()
	tamper(path, func(tx *bolt.Tx) error {
		const full, small = 2, 8 // of 21 articles each, and of one
		if n := tx.Bucket([]byte("desks")).Bucket([]byte("news")).Bucket([]byte("segments")).Stats().KeyN; n != full+small {
			t.Errorf("there are %d segments", n)
		}
		return nil
	})
}

func TestTheIndexFollowsRetention(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	replay(t, db, newstest.News(1, start, 230), tracker.ReplayOptions{})
	for _, cut := range []int{20, 200, 205, 229} {
		prune(db, hour(cut))
		searchesAgree(t, db)
	}
	_, journal, err := db.Resume(settings("news"))
	must(0, err)
	var last uint64
	view(db, func(_ *store.Tx, d *store.Desk) { last = d.Accepted })
	for i, a := range newstest.News(2, hour(231), 200) {
		a.FirstWindow = far
		journal.Accept(&window.Item{Article: &a, Number: last + 1 + uint64(i)})
	}
	must(0, db.Commit(journal))
	searchesAgree(t, db)
}

func TestPagesListEachArticleOnce(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	articles := slices.Concat(newstest.News(1, start, 8), newstest.News(1, start, 8))
	for i := range articles[:len(articles)/2] {
		articles[i].Desk = "twin" // the same times and numbers, so that only the desk breaks a tie
		if i%5 == 0 {
			articles[i].Seen = articles[i].Published.Add(2 * time.Hour)
		}
	}
	replay(t, db, articles, tracker.ReplayOptions{})
	view(db, func(tx *store.Tx, _ *store.Desk) {
		var want []store.Place
		for _, d := range tx.Desks() {
			for it := range d.Items(hour(1), hour(6)) {
				if it.Source != "outlet2.example" && !it.Available().After(hour(7)) {
					want = append(want, store.Place{Published: it.Published, Number: it.Number, Desk: d.Name})
				}
			}
		}
		slices.SortFunc(want, func(a, b store.Place) int { return b.Compare(a) })
		for _, limit := range []int{0, 1, 7, len(want)} {
			var got []store.Place
			page := store.Page{From: hour(1), To: hour(6), At: hour(7), Limit: limit}
			for {
				places, total, more := store.Newest(tx.Desks(), tx.Query("-outlet2"), page)
				got = append(got, places...)
				if total != len(want) || more != (len(got) < total) {
					t.Fatalf("after %d of %d articles: the total is %d, and more is %v", len(got), len(want), total, more)
				}
				if !more {
					break
				}
				page.Before = got[len(got)-1]
			}
			if !slices.Equal(got, want) {
				t.Errorf("pages of %d are not the articles, newest first", limit)
			}
		}
	})
}

func TestAPublisherIsFoundAsEditorsKnowIt(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	count := func(text string) (n int) {
		view(db, func(_ *store.Tx, d *store.Desk) { n = len(d.Find(text, start, far)) })
		return n
	}
	want := count("source:outlet3.example OR source:outlet4.example")
	must(db.EditPublisher("outlet3.example", func(e *store.PublisherEdit) { e.Name = "The Harbour Post" }))
	must(db.EditPublisher("outlet4.example", func(e *store.PublisherEdit) { e.Joined = "outlet3.example" }))
	for _, text := range []string{"harbour post", "source:harb", "source:outlet3.example", "outlet4.example"} {
		if got := count(text); got != want || want == 0 {
			t.Errorf("%s finds %d articles, want %d", text, got, want)
		}
	}
}

func TestAnArticlesHomeIsItsTopicAtTheTime(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	view(db, func(_ *store.Tx, d *store.Desk) {
		for n := 1; n <= 11; n++ {
			homes, want := d.ArticleTopics(hour(n)), map[uint64]uint64{}
			for _, v := range d.Topics(hour(n)) {
				for _, article := range v.Articles {
					want[article] = v.Number
				}
			}
			for it := range d.Items(start, far) {
				got := homes.Of(it.Number)
				if topic, held := want[it.Number]; (held || it.FirstWindow.After(hour(n))) && got != topic {
					t.Errorf("at hour %d, article %d is in topic %d, want %d", n, it.Number, got, topic)
				}
			}
		}
	})
}

func TestCheckFindsADamagedIndex(t *testing.T) {
	path := filled(t)
	tamper(path, func(tx *bolt.Tx) error {
		terms := tx.Bucket([]byte("desks")).Bucket([]byte("news")).Bucket([]byte("terms"))
		first, _ := terms.Cursor().First()
		last, _ := terms.Bucket(first).Cursor().Last()
		return terms.Bucket(first).Delete(last)
	})
	db := must(store.Open(path, store.Read))
	defer db.Close()
	_, err := db.Check()
	wantError(t, err, "the search index of the articles from 1 is not as it was written")
}

func BenchmarkSearch(b *testing.B) {
	db, _ := storetest.Open(b, storetest.Path(b))
	replay(b, db, newstest.News(1, start, 1000), tracker.ReplayOptions{})
	for _, text := range []string{"", newstest.Word(100), `"unlimited local coverage"`, "source:outlet3"} {
		b.Run(fmt.Sprintf("%q", text), func(b *testing.B) {
			for b.Loop() {
				view(db, func(tx *store.Tx, _ *store.Desk) {
					store.Newest(tx.Desks(), tx.Query(text), store.Page{To: far, At: far, Limit: 50})
				})
			}
		})
	}
}
