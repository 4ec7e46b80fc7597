package web

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

// watchedSite serves a story on Orlen among other news, with an event for each article.
func watchedSite(t *testing.T) *site {
	s, writer := emptySite(t, Settings{}), newstest.NewWriter(1)
	articles := append(writer.Noise(start, 100), writer.Story(start.Add(time.Minute))...)
	for i := range 4 {
		articles[100+i].Title = "Orlen " + articles[100+i].Title
	}
	articles[0].Title, articles[1].Body = "Orlen sells a refinery", articles[1].Body+" Orlen"
	settings := lineage.Settings{
		Desk: "news", Window: window.Defaults(), ArticleEvents: lineage.AllArticles, Watchlist: []lineage.Watch{{Tag: "ORL", Names: []string{"Orlen"}}},
	}
	o := tracker.ReplayOptions{Settings: func(string) lineage.Settings { return settings }, Events: io.Discard, Store: s.db}
	must(0, tracker.Replay(t.Context(), newstest.Each(articles), o))
	return s
}

func TestArticlesCanBeFilteredByATag(t *testing.T) {
	s := watchedSite(t)
	list := func(query string) (page newsroom.Articles) {
		must(0, json.Unmarshal([]byte(s.text("/api/v1/articles?"+query)), &page))
		return page
	}
	first := list("tag=orl&limit=3")
	for query, want := range map[string]int{
		"tag=orl": 5, "tag=ORL&limit=3&cursor=" + first.Next: 2, "tag=ORL&q=refinery": 1, "tag=ORL&topic=" + first.Articles[0].Topic: 4, "tag=OIL": 0,
	} {
		page := list(query)
		equal(t, query, fmt.Sprint(len(page.Articles)), fmt.Sprint(want))
		for _, a := range page.Articles {
			equal(t, query, fmt.Sprint(a.Tags, a.Relevance), "[ORL] map[ORL:0.9]")
		}
	}
	equal(t, "rows", fmt.Sprint(strings.Count(s.text("/api/v1/articles.csv?tag=orl"), ",ORL")), "5")
}

func TestArticlesEventsComeOnlyWhenAskedFor(t *testing.T) {
	s := watchedSite(t)
	for query, want := range map[string]int{"": 0, "tag=ORL": 0, "type=filed&limit=1000": 106, "type=filed&tag=ORL": 5, "type=filed&q=refinery": 1} {
		equal(t, query, fmt.Sprint(strings.Count(s.text("/api/v1/events?"+query), string(lineage.Filed))), fmt.Sprint(want))
	}
	equal(t, "entries", fmt.Sprint(strings.Count(s.text(atomPath), "<entry>")), "1")
}
