package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/lineage"
)

const articleDesks = `
kafka: {brokers: [localhost:9092]}
watchlist: {NVDA: Nvidia}
desks:
  markets: {kafka: {in: wire}, article_events: watched}
  world: {kafka: {in: world}}
`

func TestArticleEventsAreADesksOwnUnlessAFlagSaysOtherwise(t *testing.T) {
	for flag, want := range map[lineage.ArticleEvents]string{"": "watched ", lineage.AllArticles: "all all", lineage.NoArticles: "none none"} {
		c := mustLoad(t, articleDesks, Overrides{ArticleEvents: flag})
		equal(t, fmt.Sprint(c.Desks[0].Lineage().ArticleEvents, " ", c.Desks[1].Lineage().ArticleEvents), want)
	}
}

func TestSinksOfArticleEventsAreChecked(t *testing.T) {
	const hook = "hooks:\n- {url: http://a, tags: NVDA, "
	for text, want := range map[string]string{
		articleDesks + hook + "novelty: 0.8}":                       "<nil>",
		articleDesks + hook + "novelty: 0.8, desks: world}":         "c.yaml:8: hooks: the hook a takes articles' events, but none of its desks raises any",
		articleDesks + hook + "novelty: 80}":                        "is not a number from 0 to 1",
		articleDesks + hook + "relevance: NaN}":                     "is not a number from 0 to 1",
		articleDesks + hook + "relevance: 0.5, types: emerged}":     "add filed to the types",
		articleDesks + "method: islands":                            "need the method stories",
		"article_events: some":                                      "watched",
		"kafka: {brokers: a:1, in: wire, articles_out: filed}":      "no desk raises any",
		"kafka: {brokers: a:1, in: wire, articles_out: wire}":       "both read and written",
		"kafka: {brokers: a:1, in: wire, out: b, articles_out: b}":  "give them another",
		"kafka: {articles_out: filed}\nfeeds: http://a.example/rss": "needs brokers",
	} {
		c, _, err := load(t, text, Overrides{})
		if err == nil {
			err = c.CheckSinks()
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	// Another process may run the desk that the hook is for.
	if err := mustLoad(t, articleDesks+hook+"novelty: 0.8}", Overrides{Desks: []string{"world"}}).CheckSinks(); err != nil {
		t.Error(err)
	}
}
