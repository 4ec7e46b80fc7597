package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// published returns a database with an article an hour from each source and link.
func published(t *testing.T, pairs ...string) *store.Store {
	db, _ := storetest.Open(t, storetest.Path(t))
	var articles []stream.Article
	for i := 0; i < len(pairs); i += 2 {
		articles = append(articles, stream.Article{ID: fmt.Sprint(i), Published: hour(i / 2), Title: fmt.Sprint("Report ", i), Source: pairs[i], URL: pairs[i+1]})
	}
	replay(t, db, articles, tracker.ReplayOptions{Until: hour(48)})
	return db
}

func wantPublishers(t *testing.T, db *store.Store, want string) {
	t.Helper()
	view(db, func(tx *store.Tx, _ *store.Desk) {
		t.Helper()
		var got string
		for _, p := range tx.Publishers().All() {
			got += fmt.Sprintf("%s %v %d %t; ", p.Name, p.Hosts, p.Articles, p.Ours)
			for _, host := range p.Hosts {
				if of := tx.Publishers().Of(host); of != p.Publisher {
					t.Errorf("%s is of %v, but listed under %v", host, of, p.Publisher)
				}
			}
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func TestPublishersHaveNamesWithoutAnEditor(t *testing.T) {
	db := published(t,
		"feeds.a.qx.com", "https://www.harbourtimes.com/1", "feeds.a.qx.com", "https://www.harbourtimes.com/2",
		"rss.links.org", "https://one.org/", "rss.links.org", "https://two.org/",
		"feeds.citynews.com", "https://citynews.go.com/1", "Coast Radio", "", "tvp.example", "https://tvp.example/1", "", "")
	note(db, stream.Batch{Feeds: []stream.FeedState{{Key: "feed", Title: "Sport | The Valley Post", Publisher: "tvp.example"}}})
	wantPublishers(t, db, "Links [links.org] 2 false; Harbour Times [qx.com] 2 false; City News [citynews.com] 1 false; Coast Radio [coast radio] 1 false; The Valley Post [tvp.example] 1 false; ")
}

func TestEditorsRenameJoinAndMarkPublishersAndUndoIt(t *testing.T) {
	db := published(t, "alpha.com", "", "www.alpha.com", "", "beta.com", "", "gamma.com", "")
	const untouched = "Alpha [alpha.com] 2 false; Beta [beta.com] 1 false; Gamma [gamma.com] 1 false; "
	events := storetest.Export(t, db, store.Events)
	set := func(key string, to store.PublisherEdit) error {
		_, err := db.EditPublisher(key, func(e *store.PublisherEdit) { *e = to })
		return err
	}
	must(0, set("gamma.com", store.PublisherEdit{Joined: "beta.com", Ours: true}))
	must(db.EditPublisher("beta.com", func(e *store.PublisherEdit) { e.Joined = "alpha.com" }))
	wantPublishers(t, db, "Alpha [alpha.com beta.com gamma.com] 4 true; ")
	if err := set("alpha.com", store.PublisherEdit{Joined: "gamma.com"}); !errors.Is(err, store.ErrSelfJoin) {
		t.Errorf("a circle gives %v", err)
	}
	if err := set("alpha.com", store.PublisherEdit{Joined: "delta.com"}); !errors.Is(err, store.ErrNoPublisher) {
		t.Errorf("an unknown host gives %v", err)
	}
	must(0, set("alpha.com", store.PublisherEdit{Name: "The Group"}))
	wantPublishers(t, db, "The Group [alpha.com beta.com gamma.com] 4 false; ")
	for _, key := range []string{"alpha.com", "beta.com", "gamma.com"} {
		must(0, set(key, store.PublisherEdit{}))
	}
	wantPublishers(t, db, untouched)
	if storetest.Export(t, db, store.Events) != events {
		t.Error("the event log has changed")
	}
}

func TestRetentionLowersAPublishersCount(t *testing.T) {
	db := published(t, "alpha.com", "", "alpha.com", "", "alpha.com", "")
	must(db.Prune("news", hour(8)))
	wantPublishers(t, db, "Alpha [alpha.com] 1 false; ")
}
