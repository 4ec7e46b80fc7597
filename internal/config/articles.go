package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/trackerd/trackerd/lineage"
)

const turnOnArticles = "set article_events or --article-events to all, or to watched with a watchlist"

// FilesArticles reports whether any article can raise an event on the desk.
func (d Desk) FilesArticles() bool {
	return d.ArticleEvents == lineage.AllArticles || d.ArticleEvents == lineage.WatchedArticles && len(d.Watchlist) > 0
}

// findIdleSink notes a sink that waits for articles' events that no desk raises.
func (f *file) findIdleSink(Overrides) error {
	raised := func(desks []string) bool {
		return slices.ContainsFunc(f.Desks, func(d Desk) bool { return d.FilesArticles() && (len(desks) == 0 || containsFold(desks, d.Name)) })
	}
	if f.KafkaOut.Articles != "" && !raised(nil) {
		f.idleSink = f.kafkaAt.locate(errors.New("articles' events have a topic, but no desk raises any; " + turnOnArticles))
	}
	for i, h := range f.Hooks {
		if h.Filter.TakesArticles() && !raised(h.Filter.Desks) {
			f.idleSink = f.hooks[i].at.locate(fmt.Errorf("the hook %s takes articles' events, but none of its desks raises any; %s", h.Name, turnOnArticles))
		}
	}
	return nil
}

// SetScore returns what sets a novelty or a relevance.
func SetScore(p *float64) func(string) error {
	return func(text string) (err error) {
		*p, err = strconv.ParseFloat(text, 64)
		if err != nil || !(0 <= *p && *p <= 1) {
			return fmt.Errorf("%q is not a number from 0 to 1, such as 0.8", text)
		}
		return nil
	}
}
