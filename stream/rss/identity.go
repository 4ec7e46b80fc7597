package rss

import (
	"time"

	"github.com/trackerd/trackerd/stream"
)

type item struct {
	stream.Article
	guid string
	link string // as a LinkKey
}

// identify gives each article an id that survives re-polling, and drops repeats.
//
// The link is best: it outlasts an edited headline or a regenerated GUID, and is
// the same in every feed. A link that is missing, shared or only the home page
// yields to the GUID, and a GUID that is missing or shared yields to the text.
func (f *Feed) identify(items []item, home, feedKey string) {
	links, guids := sharing{}, sharing{}
	for _, it := range items {
		links.add(it.link, it)
		guids.add(it.guid, it)
	}
	taken := map[string]bool{}
	for _, it := range items {
		if it.guid == it.link || guids[it.guid].shared {
			it.guid = ""
		}
		var slot string // identifies it within this feed
		switch {
		case stream.IsPage(it.link) && it.link != home && !links[it.link].shared:
			slot = stream.DeriveID(it.link)
			it.ID = slot
		case it.guid != "":
			slot = stream.DeriveID(home, it.link, it.guid)
			it.ID = stream.DeriveID(feedKey, slot) // another feed of the site may have its own "17"
		default:
			slot = stream.DeriveID(it.Source, it.link, it.Title, it.Body)
			it.ID = slot
		}
		if isGoogleNews(it.URL) { // its titles end with the publisher
			it.ID = stream.DeriveID(it.Title, it.Published.Format(time.RFC3339))
		}
		if !taken[it.ID] {
			taken[it.ID] = true
			f.Articles, f.traces = append(f.Articles, it.Article), append(f.traces, newTrace(&it, slot))
		}
	}
}

// sharing tells which keys belong to items with different texts.
type sharing map[string]owner

type owner struct {
	stream.Article
	shared bool
}

func (s sharing) add(key string, it item) {
	last, known := s[key]
	s[key] = owner{it.Article, last.shared || known && !listedTwice(&last.Article, &it.Article)}
}

// listedTwice allows for a summary that was touched up between the two listings.
func listedTwice(a, b *stream.Article) bool {
	return a.Title == b.Title && (a.Body == b.Body ||
		a.Title != "" && !a.Published.IsZero() && a.Published.Equal(b.Published) && a.Gist().Resembles(b.Gist()))
}
