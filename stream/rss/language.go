package rss

import (
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/lang"
)

// fillLanguage gives a language to the articles that declare none, if the feed
// as a whole shows one. Alone, a short German headline would pass for English.
func fillLanguage(articles []stream.Article) {
	var detected []string
	for _, a := range articles {
		if a.Lang == "" {
			detected = append(detected, lang.Detect(a.Title, a.Body))
		}
	}
	usual := lang.Usual(detected)
	if usual == "" {
		return
	}
	for i := range articles {
		if a := &articles[i]; a.Lang == "" {
			a.Lang = lang.DetectAmong(usual, a.Title, a.Body)
		}
	}
}
