package tracker

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/spill"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

func TestReplayWindows(t *testing.T) {
	seen := func(a stream.Article, d time.Duration) stream.Article { a.Seen = at(d); return a }
	exported := func(a stream.Article, first time.Duration, runs ...stream.Span) stream.Article {
		a.FirstWindow, a.Windows = at(first), runs
		return a
	}
	a, b := article("a", at(time.Minute)), article("b", at(time.Hour))
	export := exported(a, time.Hour, stream.Span{From: at(time.Hour), To: at(3 * hop)}, stream.Span{From: at(4 * time.Hour), To: at(4 * time.Hour)})
	for name, c := range map[string]struct {
		articles []stream.Article
		until    time.Time
		want     string
	}{
		"an end is outside its window": {[]stream.Article{b, a}, time.Time{}, "0.5h:1 1h:1 1.5h:2"},
		"none is seen before it came":  {[]stream.Article{a, seen(article("c", at(0)), 70*time.Minute)}, time.Time{}, "0.5h:1 1h:1 1.5h:2"},
		"seen stands in for a date":    {[]stream.Article{seen(article("c", time.Time{}), time.Hour)}, time.Time{}, "1.5h:1"},
		"one too late joins none":      {[]stream.Article{seen(a, 7*time.Hour)}, time.Time{}, "7.5h:0"},
		"a repeated id is dropped":     {[]stream.Article{article("a", at(time.Hour)), a}, time.Time{}, "0.5h:1"},
		"until goes on":                {[]stream.Article{a}, at(100 * time.Minute), "0.5h:1 1h:1 1.5h:1"},
		"until stops short":            {[]stream.Article{a, b}, at(time.Hour), "0.5h:1 1h:1"},
		"a gap is one marker": {
			[]stream.Article{seen(a, 5*time.Hour), article("c", at(9000*time.Hour))}, time.Time{}, "5.5h:1 6h:1 9000h:0 9000.5h:1",
		},
		"an export names its windows":  {[]stream.Article{export, exported(b, 2*time.Hour), exported(article("c", at(0)), 9*time.Hour)}, time.Time{}, "1h:1 1.5h:1 4h:2"},
		"until goes on from an export": {[]stream.Article{export}, at(9 * hop), "1h:1 1.5h:1 4h:1 4.5h:1"},
		"until stops in an export":     {[]stream.Article{export}, at(2 * time.Hour), "1h:1 1.5h:1"},
		"files may surround an export": {
			[]stream.Article{export, article("c", at(0)), article("d", at(4*time.Hour))}, time.Time{}, "0.5h:1 1h:2 1.5h:2 4h:2 4.5h:3",
		},
		"no articles": {nil, at(time.Hour), ""},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutline(t, replayed(t, c.articles, ReplayOptions{Until: c.until}), c.want)
			db, _ := storetest.Open(t, storetest.Path(t))
			for range 2 { // the second has nothing left to do
				wantOutline(t, replayed(t, c.articles, ReplayOptions{Until: c.until, Store: db}), c.want)
			}
		})
	}
}

func TestReplayNeedsDates(t *testing.T) {
	_, err := tryReplay(t.Context(), []stream.Article{article("a", time.Time{})}, ReplayOptions{})
	if err == nil || !strings.Contains(err.Error(), `"a"`) {
		t.Errorf("got %v, want an error that names the article", err)
	}
}

// twoDesks returns news for two desks, with some articles in two versions.
func twoDesks(seed uint64, hours int) []stream.Article {
	articles := newstest.News(seed, start, hours)
	for i, a := range newstest.News(seed+100, at(2*time.Hour), hours/2) {
		a.Desk = "markets"
		if i%10 == 0 {
			edited := a
			edited.Title += " updated"
			articles = append(articles, edited)
		}
		articles = append(articles, a)
	}
	return articles
}

func TestReplayIgnoresOrderAndStore(t *testing.T) {
	articles := twoDesks(1, 20)
	want := replayed(t, articles, ReplayOptions{})
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
	db, _ := storetest.Open(t, storetest.Path(t))
	wantSame(t, replayed(t, articles, ReplayOptions{Store: db}), want)
	wantSame(t, storetest.Export(t, db, store.Events), want)
	wantSame(t, replayed(t, decode[stream.Article](storetest.Export(t, db, store.Articles)), ReplayOptions{}), want)
}

func TestReplayIsTheSameByWayOfTheDisk(t *testing.T) {
	articles := twoDesks(1, 12)
	want := replayed(t, articles, ReplayOptions{})
	// Labels count for nothing in a replay, and these make the input too large for memory.
	padding := []string{strings.Repeat("x", 2*spill.Limit/len(articles))}
	for i := range articles {
		articles[i].Labels = padding
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
	wantSame(t, replayed(t, articles, ReplayOptions{}), want)

	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	if printed, err := tryReplay(t.Context(), articles, ReplayOptions{}); printed != "" || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no room, got %v after %d bytes", err, len(printed))
	}
}

func TestReplayGoesOnWithTheArticlesThatWaited(t *testing.T) {
	articles := twoDesks(4, 12)
	db, _ := storetest.Open(t, storetest.Path(t))
	replayed(t, articles, ReplayOptions{Store: db, Until: at(time.Hour)})
	replayed(t, articles, ReplayOptions{Store: db, Until: at(5 * time.Hour)})
	wantSame(t, replayed(t, articles, ReplayOptions{Store: db}), replayed(t, articles, ReplayOptions{}))
}

func TestReplayResumesAfterAKill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		articles, dir := twoDesks(2, 24), t.TempDir()
		whole, _ := storetest.Open(t, storetest.Path(t))
		often := func(desk string) lineage.Settings { s := settings(desk); s.Window.Hop = 2 * time.Minute; return s }
		want := replayed(t, articles, ReplayOptions{Settings: often, Store: whole, Snapshots: filepath.Join(dir, "whole")})

		// Each run commits some windows, and is cut off with more uncommitted.
		dice, path := rand.New(rand.NewPCG(2, 2)), storetest.Path(t)
		for runs := 1; ; runs++ {
			db, done := storetest.Open(t, path)
			ctx, kill := context.WithCancel(t.Context())
			left := 30 + dice.IntN(60)
			got, err := tryReplay(ctx, articles, ReplayOptions{Settings: often, Store: db, Snapshots: filepath.Join(dir, "killed"), Progress: func(int64) {
				time.Sleep(commitEvery / 20)
				left--
				if left == 0 {
					kill()
				}
			}})
			kill()
			if stored := storetest.Export(t, db, store.Events); !strings.HasPrefix(stored, got) {
				t.Fatal("an event was printed before it was committed")
			}
			if errors.Is(err, context.Canceled) {
				done()
				continue
			}
			if err != nil || runs < 4 {
				t.Fatalf("run %d ended with %v", runs, err)
			}
			wantSame(t, got, want)
			wantSame(t, string(must(os.ReadFile(filepath.Join(dir, "killed")))), string(must(os.ReadFile(filepath.Join(dir, "whole")))))
			if storetest.Export(t, db, store.Articles) != storetest.Export(t, whole, store.Articles) {
				t.Error("the stored articles differ")
			}
			return
		}
	})
}

func TestReplayGoesOnWithLaterArticles(t *testing.T) {
	articles := newstest.News(3, start, 16)
	half := slices.IndexFunc(articles, func(a stream.Article) bool { return !a.Published.Before(at(8 * time.Hour)) })
	db, _ := storetest.Open(t, storetest.Path(t))
	replayed(t, articles[:half], ReplayOptions{Store: db})
	wantSame(t, replayed(t, articles, ReplayOptions{Store: db}), replayed(t, articles, ReplayOptions{}))
}

func TestReplayRefusesAnotherRun(t *testing.T) {
	a, b := article("a", at(0)), article("b", at(2*time.Hour))
	edited, elsewhere := b, b
	edited.Body, elsewhere.Desk = "Corrected.", "markets"
	with := func(change func(*lineage.Settings)) ReplayOptions {
		return ReplayOptions{Settings: func(desk string) lineage.Settings { s := settings(desk); change(&s); return s }}
	}
	db, _ := storetest.Open(t, storetest.Path(t))
	stored := replayed(t, []stream.Article{a, b}, ReplayOptions{Store: db})
	for _, c := range []struct {
		want     string
		articles []stream.Article
		options  ReplayOptions
	}{
		{`differs from it at article "b"`, []stream.Article{a}, ReplayOptions{}},
		{`differs from it at article "b"`, []stream.Article{a, edited}, ReplayOptions{}},
		{`article "c" belongs in a window that it has closed`, []stream.Article{a, b, article("c", b.Published)}, ReplayOptions{}},
		{"no articles for it", []stream.Article{elsewhere}, ReplayOptions{}},
		{"it goes further", []stream.Article{a, b}, ReplayOptions{Until: at(time.Hour)}},
		{"lacks the snapshots of the 5 windows", []stream.Article{a, b}, ReplayOptions{Snapshots: filepath.Join(t.TempDir(), "new")}},
		{"begun with --hop=30m0s, and cannot go on with --hop=1h0m0s", []stream.Article{a, b}, with(func(s *lineage.Settings) { s.Window.Hop = time.Hour })},
		{"watchlist", []stream.Article{a, b}, with(func(s *lineage.Settings) { s.Watchlist = []lineage.Watch{{Tag: "OIL", Names: []string{"oil"}}} })},
	} {
		c.options.Store = db
		if printed, err := tryReplay(t.Context(), c.articles, c.options); printed != "" || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v after %d bytes, want only %q", err, len(printed), c.want)
		}
	}
	if storetest.Export(t, db, store.Events) != stored {
		t.Error("a refused replay changed the database")
	}
}
