package store_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// watchedNews has a company in some titles, and another at the end of some bodies.
func watchedNews(seed uint64, hours int) []stream.Article {
	articles := newstest.News(seed, start, hours)
	for i := range articles {
		if i%5 == 0 {
			articles[i].Title = "Orlen " + articles[i].Title
		}
		if i%7 == 0 {
			articles[i].Body += " " + newstest.Word(uint64(i)) + " Tarnwick"
		}
	}
	return articles
}

// watching returns a database of a replay with a watchlist of those companies.
func watching(t *testing.T, path string, articles []stream.Article, until time.Time, adjust func(*lineage.Settings)) (db *store.Store, done func()) {
	t.Helper()
	s := settings("news")
	s.Watchlist = []lineage.Watch{{Tag: "ORL", Names: []string{"Orlen"}}, {Tag: "TAR", Names: []string{"Tarnwick"}}}
	adjust(&s)
	db, done = storetest.Open(t, path)
	o := tracker.ReplayOptions{Settings: func(string) lineage.Settings { return s }, Events: new(strings.Builder), Store: db, Until: until}
	must(0, tracker.Replay(t.Context(), newstest.Each(articles), o))
	return db, done
}

func raising(events lineage.ArticleEvents) func(*lineage.Settings) {
	return func(s *lineage.Settings) { s.ArticleEvents = events }
}

// table returns the rows of a table, with the given columns' cells joined by spaces.
func table(db *store.Store, what store.Export, columns ...string) (rows []string) {
	var out strings.Builder
	must(0, db.ExportTable(&out, what))
	records := must(csv.NewReader(strings.NewReader(out.String())).ReadAll())
	for _, record := range records[1:] {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = record[slices.Index(records[0], column)]
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func events(db *store.Store) (all []lineage.Event) {
	view(db, func(tx *store.Tx, _ *store.Desk) {
		for entry := range tx.Events(0) {
			all = append(all, must(entry.Event()))
		}
	})
	return all
}

func wantRows(t *testing.T, got, want []string) {
	t.Helper()
	got, want = append(slices.Clone(got), "(end)"), append(slices.Clone(want), "(end)")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d is %q, want %q", i, got[i], want[i])
		}
	}
}

const cellTime = "2006-01-02T15:04:05.000Z"

func TestTheTablesSayWhatTheEventsSaid(t *testing.T) {
	for seed := range uint64(3) {
		db, _ := watching(t, storetest.Path(t), watchedNews(seed, 30), hour(40), raising(lineage.AllArticles))
		var articles, topics []string
		var left int
		for _, e := range events(db) {
			at, d := e.Time.Format(cellTime), e.Data
			switch e.Type {
			case lineage.WindowClosed:
			case lineage.Filed:
				row := fmt.Sprintf("%s %s %t %s %s %s %.2f", at, d.Article.ID, d.Refiled, d.Topic, d.Thread, d.Label, d.Novelty)
				for _, tag := range d.Relevance.AtLeast(0) {
					articles = append(articles, fmt.Sprintf("%s %s %.2f", row, tag, d.Relevance[tag]))
				}
				if len(d.Relevance) == 0 {
					articles = append(articles, row+"  0.00")
				}
				if d.Refiled && d.Topic == "" {
					left++
				}
			default:
				topics = append(topics, fmt.Sprint(at, " ", e.ID, " ", e.Type.Word(), " ", e.Subject, " ", strings.Join(d.Tags, ","), " ", d.Publishers))
			}
		}
		if left == 0 || len(topics) == 0 {
			t.Fatalf("%d articles left their topics, which raised %d events", left, len(topics))
		}
		got := table(db, store.Articles, "time", "id", "refiled", "topic", "thread", "label", "novelty", "tag", "relevance")
		wantRows(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(articles)))
		wantRows(t, table(db, store.Events, "time", "id", "type", "topic", "tags", "publishers"), topics)
	}
}

func TestATableNeedsNoArticleEventsAndLooksNoWayAhead(t *testing.T) {
	columns := []string{"time", "id", "refiled", "topic", "thread", "label", "articles", "publishers", "tag", "relevance"}
	articles := watchedNews(1, 30)
	whole, _ := watching(t, storetest.Path(t), articles, hour(30), raising(lineage.AllArticles))
	known := slices.DeleteFunc(slices.Clone(articles), func(a stream.Article) bool { return !a.Published.Before(hour(17)) })
	cut, _ := watching(t, storetest.Path(t), known, hour(17), raising(lineage.NoArticles))
	want := slices.DeleteFunc(table(whole, store.Articles, columns...), func(row string) bool { return row > hour(17).Format(cellTime)+"~" })
	wantRows(t, table(cut, store.Articles, columns...), want)
	if novelties := strings.Join(table(cut, store.Articles, "novelty"), ""); novelties != "" || len(want) < len(known) {
		t.Errorf("%d articles have %d rows, and the novelties %q", len(known), len(want), novelties)
	}
}

func TestRetentionMakesNoOldArticleNewInTheTable(t *testing.T) {
	db, _ := watching(t, storetest.Path(t), watchedNews(1, 40), hour(40), raising(lineage.NoArticles))
	arrivals := func() []string {
		return slices.DeleteFunc(table(db, store.Articles, "time", "id", "refiled"), func(row string) bool { return strings.HasSuffix(row, "true") })
	}
	all := arrivals()
	prune(db, hour(15))
	kept := arrivals()
	if len(kept) == 0 || len(kept) == len(all) {
		t.Fatalf("%d of %d arrivals are left", len(kept), len(all))
	}
	wantRows(t, kept, all[len(all)-len(kept):])
}

func TestTheTableOfIslandsEndsWhereTheirArticlesAre(t *testing.T) {
	db, _ := watching(t, storetest.Path(t), watchedNews(1, 12), hour(12), func(s *lineage.Settings) { s.Window.Method = window.Islands })
	last := map[string]string{}
	for _, row := range table(db, store.Articles, "id", "topic") {
		id, topic, _ := strings.Cut(row, " ")
		last[id] = topic
	}
	view(db, func(_ *store.Tx, d *store.Desk) {
		holders := map[uint64][]string{}
		for _, v := range d.Topics(hour(12)) {
			for _, article := range v.Articles {
				holders[article] = append(holders[article], v.ID)
			}
		}
		for it := range d.Items(hour(6), hour(12)) {
			if in := holders[it.Number]; len(holders) == 0 || !slices.Contains(in, last[it.ID]) && (len(in) > 0 || last[it.ID] != "") {
				t.Errorf("%s ends in %q, but is in %v", it.ID, last[it.ID], in)
			}
		}
	})
}

func TestATableKeepsTextFromBeingAFormula(t *testing.T) {
	a := stream.Article{ID: "a", Title: "=1+1, \"he\" said", Published: start.Add(1500 * time.Microsecond)}
	db, _ := watching(t, storetest.Path(t), []stream.Article{a}, hour(1), raising(lineage.AllArticles))
	wantRows(t, table(db, store.Articles, "published", "title", "novelty"), []string{"2026-03-10T00:00:00.001Z '=1+1, \"he\" said 1.00"})
	wantError(t, db.ExportTable(new(strings.Builder), store.Rejects), "no table of rejects")
}

func TestArticleEventsAreTheSameAcrossRestarts(t *testing.T) {
	for _, which := range []lineage.ArticleEvents{lineage.AllArticles, lineage.WatchedArticles} {
		articles, path := watchedNews(2, 14), storetest.Path(t)
		whole, _ := watching(t, storetest.Path(t), articles, hour(22), raising(which))
		for n := range 22 {
			_, done := watching(t, path, articles, hour(n), raising(which))
			done()
		}
		resumed, _ := watching(t, path, articles, hour(22), raising(which))
		want := storetest.Export(t, whole, store.Events)
		if !strings.Contains(want, `"refiled":true`) {
			t.Fatalf("%s: no article changed its topic", which)
		}
		wantRows(t, strings.Split(storetest.Export(t, resumed, store.Events), "\n"), strings.Split(want, "\n"))
	}
}

func TestTheLogHasArticlesEventsInTheirPlaces(t *testing.T) {
	db, _ := watching(t, storetest.Path(t), watchedNews(1, 4), hour(4), raising(lineage.AllArticles))
	view(db, func(tx *store.Tx, _ *store.Desk) {
		last := tx.LastPosition()
		for position := range last + 1 {
			next, previous := position+1, position
			for e := range tx.Events(position) {
				if sequence := must(strconv.ParseUint(must(e.Event()).Sequence, 10, 64)); e.Position != next || sequence != next {
					t.Fatalf("after %d comes %d, with the sequence %d", next-1, e.Position, sequence)
				}
				next++
			}
			for e := range tx.EventsBefore(position + 1) {
				if e.Position != previous {
					t.Fatalf("before %d comes %d", previous+1, e.Position)
				}
				previous--
			}
			if next != last+1 || previous != 0 {
				t.Fatalf("from %d the log runs from %d to %d", position, previous+1, next-1)
			}
		}
		for e := range tx.FindEvents(store.EventFilter{Types: []lineage.Type{lineage.Filed}}, 0, false) {
			for own := range tx.TopicEvents(e.Subject) {
				if own.Type == lineage.Filed {
					t.Fatalf("topic %s lists an article's event", e.Subject)
				}
			}
			last = 0
		}
		if last != 0 {
			t.Error("no article's event is found")
		}
	})
}

// tagged returns the titles of the articles with a tag that a search finds at a time.
func tagged(db *store.Store, tag, search string, at time.Time) (titles []string) {
	view(db, func(tx *store.Tx, d *store.Desk) {
		places, _, _ := store.Newest([]*store.Desk{d}, tx.Query(search), store.Page{To: time.Unix(math.MaxInt32, 0), At: at, Tag: tag})
		for _, p := range slices.Backward(places) {
			titles = append(titles, d.Item(p.Number).Title)
		}
	})
	return titles
}

func TestArticlesAreFoundByTheTagsThatTheyCarry(t *testing.T) {
	articles, path := watchedNews(1, 30), storetest.Path(t)
	db, done := watching(t, path, articles, hour(30), raising(lineage.AllArticles))
	titles := func(from, to int, word string) (titles []string) {
		for _, a := range articles {
			if strings.HasPrefix(a.Title, "Orlen") && strings.Contains(a.Body, word) && !a.Published.Before(hour(from)) && a.Published.Before(hour(to)) {
				titles = append(titles, a.Title)
			}
		}
		return titles
	}
	wantRows(t, tagged(db, "orl", "", hour(30)), titles(0, 30, ""))
	wantRows(t, tagged(db, "ORL", "Tarnwick", hour(30)), titles(0, 30, "Tarnwick"))
	wantRows(t, tagged(db, "ORL", "", hour(9).Add(time.Minute)), titles(0, 9, ""))
	wantRows(t, tagged(db, "TAR", "", hour(30)), nil) // it is named only in passing

	for more := true; more; {
		more = must(db.Prune("news", hour(20)))
	}
	wantRows(t, tagged(db, "ORL", "", hour(30)), titles(14, 30, ""))
	if first := events(db)[0].Time; !first.Equal(hour(20)) || table(db, store.Articles, "time")[0] != hour(20).Format(cellTime) {
		t.Errorf("after retention the events begin at %v, and the table at %s", first, table(db, store.Articles, "time")[0])
	}
	done()

	tamper(path, func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("desks")).Bucket([]byte("news")).DeleteBucket([]byte("tagged"))
	})
	damaged := must(store.Open(path, store.Read))
	defer damaged.Close()
	_, err := damaged.Check()
	wantError(t, err, "the tag index lacks article")
}

func TestAnEventIsPassedOverOnlyForTagsThatItLacks(t *testing.T) {
	for _, tag := range []string{"NVDA", "AT&T", `the "Fed"`, "Нефть", "a]b"} {
		for _, data := range []lineage.Data{
			{Report: &lineage.Report{Tags: []string{"OIL", tag}}},
			{Report: &lineage.Report{Was: &lineage.Reach{Tags: []string{tag}}}},
			{Report: &lineage.Report{}, Filing: &lineage.Filing{Relevance: lineage.Relevance{tag: 0.1}}},
		} {
			event := must(store.NewEntry(&lineage.Event{Data: data}, false)).JSON
			if !store.MayHaveTag(event, strings.ToLower(tag)) || store.MayHaveTag(event, "NV") {
				t.Errorf("%s is misjudged in %s", tag, event)
			}
		}
	}
}
