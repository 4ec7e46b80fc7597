package web

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/stream/rss"
)

// A follower previews feeds and polls none, so no test requests a starter list's.
type follower struct{ client *rss.Client }

func newFollower() follower { return follower{rss.NewClient("test")} }

func (f follower) Preview(ctx context.Context, s rss.Subscription) (*rss.Feed, error) {
	return f.client.Preview(ctx, s, "")
}

func (follower) Desk(name string) (string, error) {
	switch name {
	case "":
		return "news", nil
	case "world":
		return "", errors.New("the desk world reads only Kafka")
	}
	return strings.ToLower(name), nil
}

func (follower) Follow() error { return nil }

// newsstand serves a feed at /feed, a page that advertises it at /, and one that does not at /plain.
func newsstand(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/feed":
			fmt.Fprintf(w, `<rss><channel><title>Harbour Times</title><item><title>Ferry is late</title><link>https://harbourtimes.example/1</link>
				<pubDate>Tue, 10 Mar 2026 08:00:00 GMT</pubDate></item><item><title>%s</title></item></channel></rss>`, html.EscapeString(html.EscapeString(hostile)))
		case "/":
			fmt.Fprint(w, `<html><link rel="alternate" type="application/rss+xml" href="/feed">`)
		default:
			fmt.Fprint(w, `<html>`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// opmlOf lists each address in a folder of its own.
func opmlOf(addresses ...string) string {
	var outlines string
	for i, address := range addresses {
		outlines += fmt.Sprintf(`<outline text="Folder%d"><outline text="Listed %[1]d" xmlUrl="%s"/></outline>`, i, html.EscapeString(address))
	}
	return "<opml><body>" + outlines + "</body></opml>"
}

func (s *site) addFeed(address string) (id string) {
	s.t.Helper()
	var result added
	must(0, json.Unmarshal([]byte(s.want(http.StatusOK, "POST /api/v1/feeds", `{"url":"`+address+`"}`).body), &result))
	return result.IDs[0]
}

// addedFeeds describes the feeds that were added through the site.
func (s *site) addedFeeds() (text string) {
	for _, d := range get[sources](s, "/api/v1/feeds").Desks {
		for _, f := range d.Feeds {
			if f.ID != "" {
				text += fmt.Sprintf("%s: %s %s; ", d.Name, f.Title, f.State)
			}
		}
	}
	return text
}

func TestFeedsAreAddedMovedPausedRemovedAndExported(t *testing.T) {
	s, stand := emptySite(t, Settings{Follower: newFollower()}), newsstand(t)
	keyed := stand + "/feed?a=1&key=hunter2"
	edit := "PATCH /api/v1/feeds/" + s.addFeed(keyed)
	contains(t, s.want(http.StatusOK, "POST /api/v1/feeds/import?folders=true", opmlOf(stand, keyed, stand)).body, `"known":2`)
	equal(t, "feeds", s.addedFeeds(), "news: Harbour Times waiting; folder0: Listed 0 waiting; ")

	s.want(http.StatusOK, edit, `{"desk":"Sport","paused":true}`)
	contains(t, s.want(http.StatusBadRequest, edit, `{"desk":"world"}`).body, "only Kafka")
	equal(t, "feeds", s.addedFeeds(), "sport: Harbour Times paused; folder0: Listed 0 waiting; ")
	for _, path := range []string{"/feeds", "/feeds/add", "/api/v1/feeds"} {
		equal(t, path+" shows the key", strings.Contains(s.text(path), "hunter2"), false)
	}
	equal(t, "export", fmt.Sprint(must(rss.ParseOPML([]byte(s.text("/api/v1/feeds.opml"))))),
		fmt.Sprint([]rss.Subscription{{URL: keyed, Title: "Harbour Times", Folder: "sport"}, {URL: stand, Title: "Listed 0", Folder: "folder0"}}))

	s.want(http.StatusOK, edit, `{"removed":true}`)
	equal(t, "feeds", s.addedFeeds(), "folder0: Listed 0 waiting; ")
	s.want(http.StatusOK, edit, `{"removed":false}`)
	contains(t, s.addedFeeds(), "sport: Harbour Times paused")
	s.want(http.StatusNotFound, "PATCH /api/v1/feeds/good", `{"removed":true}`) // it is the config's
}

func TestBadFeedsAreRefusedWithTheirCause(t *testing.T) {
	s, stand := emptySite(t, Settings{Follower: newFollower()}), newsstand(t)
	contains(t, s.want(http.StatusUnprocessableEntity, "POST /api/v1/feeds", `{"url":"`+stand+`/plain"}`).body, "HTML page")
	contains(t, s.want(http.StatusBadRequest, "POST /api/v1/feeds", `{"url":"ftp://example.invalid/"}`).body, "https://")
	contains(t, s.want(http.StatusBadRequest, "POST /api/v1/feeds/import", "<opml><body>").body, "cut short")
	contains(t, s.want(http.StatusRequestEntityTooLarge, "POST /api/v1/feeds/import", strings.Repeat(" ", largestUpload+1)).body, "1 MiB")
	many := make([]string, mostFeeds+1)
	for i := range many {
		many[i] = fmt.Sprint(stand, "/", i)
	}
	contains(t, s.want(http.StatusBadRequest, "POST /api/v1/feeds/import", opmlOf(many...)).body, "at most 5,000 feeds")
	equal(t, "feeds", s.addedFeeds(), "")
	s.want(http.StatusOK, "POST /api/v1/feeds/import", opmlOf(many[1:]...))
	emptySite(t, Settings{}).want(http.StatusConflict, "POST /api/v1/feeds/import?starter=english", "")
}

func TestASharedPageAddsNoPrivateAddress(t *testing.T) {
	var reached atomic.Bool
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer private.Close()
	s := emptySite(t, Settings{Token: token, Follower: newFollower()})
	for _, address := range []string{private.URL, strings.Replace(private.URL, "127.0.0.1", "localhost", 1)} {
		for _, request := range []string{"POST /api/v1/feeds", "POST /api/v1/feeds/preview"} {
			contains(t, s.want(http.StatusForbidden, request, `{"url":"`+address+`"}`, "Authorization", "Bearer "+token).body, "private")
		}
		contains(t, s.want(http.StatusOK, "POST /api/v1/feeds/import", opmlOf(address), "Authorization", "Bearer "+token).body, `"ids":[],"known":0,"private":1`)
	}
	equal(t, "reached", reached.Load(), false)

	// A name is checked at each poll, so its subscription must say so.
	s.want(http.StatusOK, "POST /api/v1/feeds/import", opmlOf("https://feeds.invalid/"), "Authorization", "Bearer "+token)
	equal(t, "public only", must(s.server.subscriptions())[rss.Subscription{URL: "https://feeds.invalid/"}.Key()].PublicOnly, true)
}

func TestFeedsInABrowser(t *testing.T) {
	ctx, stand := newBrowser(t), newsstand(t)
	b := tab{emptySite(t, Settings{Follower: newFollower(), Desks: func() []Running { return nil }}), ctx}
	const told, rows = `$('#notice .sentence')?.textContent`, `$$('[id^=desk-]').map(d => d.id + ':' + $$('tbody .state', d).map(s => s.textContent)).join(' ')`

	b.open("/")
	b.await(`$('h1').textContent`, "What should trackerd read?")
	b.run(chromedp.SendKeys(chromedp.CSS("#url"), stand+"/plain\r"))
	b.await(`$('.notice.error')?.textContent`, "no feed was found at that address: this is an HTML page, not a feed.")
	b.await(`$('#url').value = $('#url').value.replace('plain', '')`, stand+"/")
	b.click(`[formaction="/feeds/preview"]`)
	b.await(`[$$('#preview h3').map(h => h.textContent), window.hacked]`, "Ferry is late,"+hostile+",")
	b.click("#add")
	b.await(told, "Added “Harbour Times”.")
	b.await(rows, "desk-news:waiting")

	for _, step := range [][3]string{
		{`[name=paused][value=true]`, "Paused “Harbour Times”.", "desk-news:paused"},
		{`[name=removed]`, "Removed “Harbour Times”.", ""},
		{`.move`, "Moved “Harbour Times” to the desk sport.", "desk-sport:waiting"},
	} {
		b.click(`[name=ids]`)
		b.await(`$('.chosen input').value = 'Sport'`, "Sport")
		b.click(".chosen " + step[0])
		b.await(told, step[1])
		b.await(rows, step[2])
		b.press("z")
		b.await(rows, "desk-news:waiting")
	}
	b.click(`[name=preview]`)
	b.await(`$('#preview h3')?.textContent`, "Ferry is late")

	file := filepath.Join(t.TempDir(), "reader.opml")
	must(0, os.WriteFile(file, []byte(opmlOf(stand+"/feed?1", stand+"/")+strings.Repeat("\n", 2*largestBody)), 0o600))
	b.open("/feeds/add")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("#opml"), []string{file}))
	b.click("#folders")
	b.click("#upload")
	b.await(told, "Added “Listed 0”; left out 1 that you have already.")
	b.await(rows, "desk-news:waiting desk-folder0:waiting")

	b.open("/feeds/add")
	b.click(`[value=russian]`)
	b.await(`/^Added \d\d feeds/.test(`+told+`) && $$('[name=ids]').length > 10`, "true")
	b.click("#undo")
	b.await(rows, "desk-news:waiting desk-folder0:waiting")
}
