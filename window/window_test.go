package window

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/story"
)

var start = time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

func islands() Settings {
	s := Defaults()
	s.Method = Islands
	return s
}

// outline prints everything about clusters.
func outline(clusters []Cluster) string {
	var text strings.Builder
	for _, c := range clusters {
		fmt.Fprintln(&text, c.Label, c.Terms, c.Links, c.Profile, c.Cohesion, IDs(c.Items), IDs(c.Also), IDs(c.Headlines), outline(c.Children))
	}
	return text.String()
}

func holding(t *testing.T, clusters []Cluster, key string) Cluster {
	t.Helper()
	at := slices.IndexFunc(clusters, func(c Cluster) bool {
		return slices.ContainsFunc(c.Terms, func(t Term) bool { return t.Key == key })
	})
	if at < 0 {
		t.Fatalf("no cluster has %q in\n%s", key, outline(clusters))
	}
	return clusters[at]
}

// background returns one-off articles, and so many on each story.
func background(w *newstest.Writer, oneOffs, each int, stories ...string) (articles []stream.Article) {
	for range oneOffs {
		articles = append(articles, w.Article(start))
	}
	for _, story := range stories {
		for range each {
			articles = append(articles, w.Article(start, strings.Fields(story)...))
		}
	}
	return articles
}

func TestEndAfter(t *testing.T) {
	weekly := Settings{Hop: 168 * time.Hour} // the epoch was a Thursday
	thursday := time.Date(1987, 3, 5, 0, 0, 0, 0, time.UTC)
	for at, want := range map[time.Time]time.Time{thursday.Add(-1): thursday, thursday: thursday.AddDate(0, 0, 7)} {
		if got := weekly.EndAfter(at); !got.Equal(want) {
			t.Errorf("after %v: got %v, want %v", at, got, want)
		}
	}
}

func TestStoriesAreFound(t *testing.T) {
	articles := newstest.NewWriter(1).Day(start, 2000)
	sizes := map[string]int{}
	for _, a := range articles {
		sizes[strings.Join(a.Labels, "")]++
	}
	whole := 0
	for _, c := range Batch(Defaults(), articles) {
		label := strings.Join(c.Headlines[0].Labels, "")
		own := slices.DeleteFunc(slices.Clone(c.Items), func(it *Item) bool { return !slices.Equal(it.Labels, c.Headlines[0].Labels) })
		if len(c.Items) > 2 && (label == "" || len(own) < len(c.Items)-1) {
			t.Errorf("an impure story: %s", outline([]Cluster{c}))
		}
		if len(own) >= sizes[label]-sizes[label]/10 { // one in ten may stray
			whole++
			delete(sizes, label)
		}
	}
	for label, n := range sizes {
		if label != "" && n >= 4 {
			t.Errorf("the story %s of %d articles is not one cluster, as %d others are", label, n, whole)
		}
	}
}

func TestRandomTextHasNoClusters(t *testing.T) {
	for _, n := range []int{0, 1, 10, 100, 2000} {
		for _, s := range []Settings{Defaults(), islands()} {
			if found := Batch(s, background(newstest.NewWriter(2), n, 0)); len(found) > 0 {
				t.Errorf("%s in %d articles: %s", s.Method, n, outline(found))
			}
		}
	}
}

func TestLookAlikesStayApart(t *testing.T) {
	clusters := Batch(Defaults(), background(newstest.NewWriter(3), 300, 8,
		"quake magnitude rescue aceh sumatra jakarta tsunami", "quake magnitude rescue papua manokwari hotel airport"))
	if a, b := holding(t, clusters, "aceh"), holding(t, clusters, "papua"); len(a.Items) != 8 || len(b.Items) != 8 {
		t.Errorf("got\n%s", outline(clusters))
	}
}

func TestAStoryThatFillsTheDeskIsWhole(t *testing.T) {
	for _, n := range []int{100, 2000} {
		clusters := Batch(Defaults(), background(newstest.NewWriter(1), n/2, n, "dam flood orlen valley tarnwick collapse rescue roof"))
		if len(clusters) != 1 || len(clusters[0].Items) < n-n/1000 || len(clusters[0].Items) > n || len(clusters[0].Links) < TopicLinks {
			t.Errorf("a story of %d articles, among half as many others, gave %d clusters:\n%.500s", n, len(clusters), outline(clusters))
		}
	}
}

func TestASmallBatchNeedsNoLinks(t *testing.T) {
	clusters := Batch(Defaults(), background(newstest.NewWriter(4), 7, 3, "dam flood orlen valley tarnwick collapse rescue roof dawn crack"))
	if c := holding(t, clusters, "dam"); len(c.Items) != 3 {
		t.Errorf("got\n%s", outline(clusters))
	}
}

func TestASmallStoryOfHeadlinesIsATopic(t *testing.T) {
	articles := background(newstest.NewWriter(4), 150, 0)
	for i := range articles {
		articles[i].Body = ""
	}
	for i, title := range []string{
		"Wolves return to Thornmere forest", "Thornmere forest has wolves again, return confirmed",
		"Forest rangers watch wolves return near Thornmere",
	} {
		articles = append(articles, stream.Article{ID: fmt.Sprint(i), Title: title, Source: fmt.Sprint(i), Lang: "en"})
	}
	if c := holding(t, Batch(Defaults(), articles), "thornm"); len(c.Items) != 3 || len(c.Links) < TopicLinks {
		t.Errorf("got %s", outline([]Cluster{c}))
	}
}

func TestCopiesAreMembersButNotEvidence(t *testing.T) {
	w := newstest.NewWriter(5)
	articles := background(w, 300, 6, "dam flood orlen valley")
	want := holding(t, Batch(Defaults(), slices.Clone(articles)), "dam")
	for i := range 20 {
		for _, a := range []stream.Article{articles[0], articles[305]} {
			a.ID, a.Source = fmt.Sprint(a.ID, "-", i), fmt.Sprint("copier", i)
			articles = append(articles, a)
		}
	}
	clusters := Batch(Defaults(), articles)
	if got := holding(t, clusters, "dam"); len(got.Items) != 26 || !slices.Equal(got.Links, want.Links) {
		t.Errorf("got %d articles with links %v, want 26 with %v", len(got.Items), got.Links, want.Links)
	}
	if len(clusters) != 2 || len(clusters[1].Items) != 21 || len(clusters[1].Links) > 0 {
		t.Errorf("the copies of a one-off are not a cluster without links:\n%s", outline(clusters))
	}
}

func TestLanguagesAreClusteredApart(t *testing.T) {
	articles := background(newstest.NewWriter(6), 400, 12, "orlen tarnwick dam flood")
	for i := range len(articles) / 2 {
		articles[2*i].Lang = "de"
	}
	clusters := Batch(Defaults(), articles)
	if len(clusters) != 2 || clusters[0].Lang != "de" || clusters[1].Lang != "en" || len(clusters[0].Items) != 6 {
		t.Errorf("got\n%s", outline(clusters))
	}
}

func TestIslands(t *testing.T) {
	w := newstest.NewWriter(7)
	articles := background(w, 1500, 40, "oil crude barrel ecuador quake", "oil crude barrel saudi quota")
	for i := range 40 {
		articles[i].Body += " vice president"
	}
	s := islands()
	s.Depth, s.Ts = 2, 0.1
	clusters := Batch(s, articles)
	oil := holding(t, clusters, "oil")
	if len(clusters) != 1 || len(oil.Items) != 80 || !strings.Contains(oil.Query, `("barrel" AND "oil")`) {
		t.Fatalf("want one island of 80 articles, and no idiom; got %s\n%s", oil.Query, outline(clusters))
	}
	if len(holding(t, oil.Children, "ecuador").Items) != 40 || len(holding(t, oil.Children, "saudi").Items) != 40 {
		t.Errorf("its children are\n%s", outline(oil.Children))
	}
}

func TestAnyTsAboveTheArticlesIsTheSame(t *testing.T) {
	articles := background(newstest.NewWriter(7), 1500, 40, "oil crude barrel ecuador quake", "oil crude barrel saudi quota")
	large, huge := islands(), islands()
	large.Variant, large.Ts, huge.Variant, huge.Ts = island.N, 1e4, island.N, 1e300
	if got, want := outline(Batch(huge, articles)), outline(Batch(large, articles)); got != want || want == "" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCopiesAreOfOneLanguage(t *testing.T) {
	articles := slices.Repeat(background(newstest.NewWriter(5), 1, 0), 3)
	for i, lang := range []string{"de", "en", "en"} {
		articles[i].ID, articles[i].Lang, articles[i].Source = fmt.Sprint(i), lang, fmt.Sprint(i)
	}
	if found := Batch(Defaults(), articles); len(found) != 1 || len(found[0].Items) != 2 || found[0].Items[1].CopyOf != 2 {
		t.Errorf("got\n%s", outline(found))
	}
}

func TestOrderAndCoresChangeNothing(t *testing.T) {
	articles := newstest.NewWriter(8).Day(start, 4000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range []Settings{Defaults(), islands()} {
		runtime.GOMAXPROCS(1)
		want := outline(Batch(s, articles))
		runtime.GOMAXPROCS(7)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
		if got := outline(Batch(s, articles)); got != want || want == "" {
			t.Errorf("%s differ", s.Method)
		}
	}
}

// hours returns generated items by the hour in which they are published.
func hours(days, daily int) (arrivals [][]*Item) {
	w, number := newstest.NewWriter(9), uint64(0)
	arrivals = make([][]*Item, 24*days)
	for day := range days {
		for _, a := range w.Day(start.AddDate(0, 0, day), daily) {
			hour := a.Published.Sub(start) / time.Hour
			number++
			a.Title += " - Wire"
			if earlier := arrivals[hour]; number%9 == 0 && len(earlier) > 0 {
				a.Title = earlier[0].Title // a copy, which outlives its original
			}
			arrivals[hour] = append(arrivals[hour], &Item{Article: &a, Number: number})
		}
	}
	return arrivals
}

// A keeper stores what slices say has changed, as a database does.
type keeper struct {
	places       map[uint64]story.Place
	boilerplates map[string]PublisherBoilerplate
	backgrounds  map[string]Background
}

// restart returns the memory that a window would be restarted with after a slice.
func (k keeper) restart(s Slice) (m Memory) {
	for _, it := range s.Placed {
		k.places[it.Number] = *it.Place
	}
	for _, h := range s.Boilerplates {
		k.boilerplates[h.Source] = h
	}
	for _, b := range s.Backgrounds {
		k.backgrounds[b.Lang] = b
	}
	for _, it := range s.Items {
		held := &Item{Article: it.Article, Number: it.Number, Repeats: it.Repeats}
		if place, ok := k.places[it.Number]; ok {
			held.Place = &place
		}
		m.Held = append(m.Held, held)
	}
	m.Boilerplates, m.Backgrounds = slices.Collect(maps.Values(k.boilerplates)), slices.Collect(maps.Values(k.backgrounds))
	return m
}

func TestReadingAheadChangesNothing(t *testing.T) {
	s := Defaults()
	s.Length = 6 * time.Hour
	plain, ahead := New(s, Memory{}), New(s, Memory{})
	again, read := hours(2, 1500), make(chan []*Item, 20)
	go func() {
		for _, arrived := range again {
			ahead.ReadAhead(arrived[len(arrived)/4:])
			read <- arrived
		}
	}()
	for hour, arrived := range hours(2, 1500) {
		end := start.Add(time.Duration(hour+1) * time.Hour)
		if hour == 10 {
			ahead.departed = math.MaxInt32 // so that some texts are of a vocabulary that has been renewed
		}
		want, got := plain.Close(end, arrived), ahead.Close(end, <-read)
		if outline(got.Clusters) != outline(want.Clusters) || len(want.Clusters) == 0 {
			t.Fatalf("at %v: got\n%s\nwant\n%s", end, outline(got.Clusters), outline(want.Clusters))
		}
	}
}

func TestARestartChangesNothing(t *testing.T) {
	s := Defaults()
	s.Length = 6 * time.Hour
	steady, restarted := New(s, Memory{}), New(s, Memory{})
	k := keeper{map[uint64]story.Place{}, map[string]PublisherBoilerplate{}, map[string]Background{}}
	again := hours(2, 1500)
	for hour, arrived := range hours(2, 1500) {
		end := start.Add(time.Duration(hour+1) * time.Hour)
		if hour == 10 {
			steady.departed = math.MaxInt32 // so that it renews its vocabulary on the way
		}
		want, got := steady.Close(end, arrived), restarted.Close(end, again[hour])
		if outline(got.Clusters) != outline(want.Clusters) || !slices.Equal(IDs(got.Unclustered), IDs(want.Unclustered)) || len(want.Clusters) == 0 {
			t.Fatalf("at %v: got\n%s\nwant\n%s", end, outline(got.Clusters), outline(want.Clusters))
		}
		if first := want.Items[0].Published; first.Before(end.Add(-s.Length)) || !slices.IsSortedFunc(want.Items, compareItems) {
			t.Fatalf("the window that ends at %v is out of order, or holds an article of %v", end, first)
		}
		restarted = New(s, k.restart(got))
	}
}

// Whoever follows the slices must be able to tell what has become of each cluster.
func TestAClusterThatLosesAnArticleIsReportedWhole(t *testing.T) {
	s := Defaults()
	s.Length, s.Hop = 3*time.Hour, 5*time.Minute
	w, last := New(s, Memory{}), map[*Item][]*Item{}
	for end, waiting := start, slices.Concat(hours(1, 3000)...); len(waiting) > 0; end = end.Add(s.Hop) {
		due := sort.Search(len(waiting), func(i int) bool { return !waiting[i].Published.Before(end) })
		slice := w.Close(end, waiting[:due])
		waiting = waiting[due:]
		reported := slices.Clone(slice.Unclustered)
		for _, c := range slice.Clusters {
			reported = append(reported, c.Items...)
		}
		for _, it := range reported {
			for _, fellow := range last[it] {
				if slices.Contains(slice.Items, fellow) && !slices.Contains(reported, fellow) {
					t.Fatalf("at %v, %s is reported without its fellow %s", end, it.ID, fellow.ID)
				}
			}
		}
		for _, it := range slice.Unclustered {
			delete(last, it)
		}
		for _, c := range slice.Clusters {
			for _, it := range c.Items {
				last[it] = c.Items
			}
		}
	}
}

func TestACloseLooksOnlyAtWhatArrivalsTouch(t *testing.T) {
	w, end := New(Defaults(), Memory{}), start.Add(12*time.Hour)
	first := w.Close(end, slices.Concat(hours(1, 2000)[:12]...))
	var words []string
	for _, term := range first.Clusters[0].Terms[:6] {
		words = append(words, term.Word)
	}
	if quiet := w.Close(end.Add(time.Second), nil); len(first.Clusters) < 30 || len(quiet.Clusters)+len(quiet.Unclustered) > 0 {
		t.Errorf("of %d stories, %d were re-formed with no arrival", len(first.Clusters), len(quiet.Clusters))
	}
	a := newstest.NewWriter(1).Article(end, words...)
	if next := w.Close(end.Add(2*time.Second), []*Item{{Article: &a, Number: 9999}}); len(next.Clusters) != 1 {
		t.Errorf("one arrival re-formed\n%s", outline(next.Clusters))
	}
}

func BenchmarkBatch(b *testing.B) {
	for _, s := range []Settings{Defaults(), islands()} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(s.Method, "/", n), func(b *testing.B) {
				articles := newstest.NewWriter(1).Day(start, n)
				for b.Loop() {
					Batch(s, articles)
				}
			})
		}
	}
}

// BenchmarkClose closes a full window in which one article is new, and one has left.
func BenchmarkClose(b *testing.B) {
	for _, daily := range []int{2500, 100_000} {
		b.Run(fmt.Sprint(daily), func(b *testing.B) {
			w, writer, end := New(Defaults(), Memory{}), newstest.NewWriter(2), start.Add(24*time.Hour)
			w.Close(end, slices.Concat(hours(1, daily)...))
			for number := uint64(daily + 1); b.Loop(); number++ {
				end = end.Add(24 * time.Hour / time.Duration(daily))
				w.Close(end, []*Item{{Article: new(writer.Article(end.Add(-time.Minute))), Number: number}})
			}
		})
	}
}
