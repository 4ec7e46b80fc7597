package rss

import (
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A candidate is an article that has no id yet, with what one may be made of.
type candidate struct {
	stream.Article
	guid string
	link string // as a LinkKey
}

// identify gives each article an id that survives re-polling, and drops repeats.
//
// The link is best: it outlasts an edited headline or a regenerated GUID, and is
// the same in every feed. A link that is missing, shared or only the home page
// gives way to the GUID, and a GUID that is missing or shared to the text.
func (f *Feed) identify(items []candidate, home, feedKey string) {
	links, guids := keyUsers{}, keyUsers{}
	for _, it := range items {
		links.add(it.link, it)
		guids.add(it.guid, it)
	}
	taken := map[string]bool{}
	for _, it := range items {
		if it.guid == it.link || guids[it.guid].shared {
			it.guid = ""
		}
		var localID string // identifies the item within this feed
		switch {
		case stream.IsPage(it.link) && it.link != home && !links[it.link].shared:
			localID = stream.DeriveID(it.link)
			it.ID = localID
		case it.guid != "":
			localID = stream.DeriveID(home, it.link, it.guid)
			it.ID = stream.DeriveID(feedKey, localID) // another feed of the site may have its own "17"
		default:
			localID = stream.DeriveID(it.Source, it.link, it.Title, it.Body)
			it.ID = localID
		}
		if isGoogleNews(it.URL) { // its titles end with the publisher
			it.ID = stream.DeriveID(it.Title, it.Published.Format(time.RFC3339))
		}
		if !taken[it.ID] {
			taken[it.ID] = true
			f.Articles = append(f.Articles, it.Article)
			f.fingerprints = append(f.fingerprints, newFingerprint(&it, localID))
		}
	}
}

// keyUsers maps each link, or each GUID, to the last item that had it.
type keyUsers map[string]keyUser

type keyUser struct {
	stream.Article
	shared bool // different articles have had the key
}

func (s keyUsers) add(key string, it candidate) {
	last, known := s[key]
	s[key] = keyUser{it.Article, last.shared || known && !listedTwice(&last.Article, &it.Article)}
}

// listedTwice reports whether two items are one article, perhaps with its summary edited.
func listedTwice(a, b *stream.Article) bool {
	if a.Title != b.Title {
		return false
	}
	sameDate := !a.Published.IsZero() && a.Published.Equal(b.Published)
	return a.Body == b.Body || a.Title != "" && sameDate && a.OpeningWords().Resembles(b.OpeningWords())
}
