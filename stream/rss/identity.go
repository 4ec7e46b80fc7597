package rss

import "github.com/trackerd/trackerd/stream"

type item struct {
	stream.Article
	guid string
}

// identify gives each article an id that survives re-polling, and drops repeats.
//
// The link is best: it outlasts an edited headline or a regenerated GUID, and is
// the same in every feed. A link that is missing, shared or only the home page
// yields to the GUID, and a GUID that is missing or shared yields to the text.
func (f *Feed) identify(items []item, home string) {
	links, guids := sharing{}, sharing{}
	for _, it := range items {
		links.add(stream.LinkKey(it.URL), it)
		guids.add(it.guid, it)
	}
	taken := map[string]bool{}
	for _, it := range items {
		link := stream.LinkKey(it.URL)
		if it.guid == link || guids[it.guid].shared {
			it.guid = ""
		}
		switch {
		case stream.IsPage(link) && link != home && !links[link].shared:
			it.ID = stream.DeriveID(link)
		case it.guid != "":
			// A GUID such as "17" is unique only within its own feed.
			it.ID = stream.DeriveID(home, link, it.guid)
		default:
			it.ID = stream.DeriveID(it.Source, link, it.Title, it.Body)
		}
		if !taken[it.ID] {
			f.Articles, f.guids, taken[it.ID] = append(f.Articles, it.Article), append(f.guids, it.guid), true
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
