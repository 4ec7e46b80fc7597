package daemon

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream/rss"
)

// ask returns the answer to a request with a body, whatever its status.
func ask(t *testing.T, method, url, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	return string(answer)
}

func TestAFirstRunTakesFeedsFromThePageAndKeepsThem(t *testing.T) {
	t.Parallel()
	room, author, m := newNewsroom(t), newstest.NewWriter(1), newMachine(t, "")
	room.publish("a", author.Noise(time.Now(), 3))
	feed := room.URL + "/feed/a"
	edit := "api/v1/feeds/" + rss.Subscription{URL: feed}.Key()

	p := m.start("--poll", "1s")
	url := p.url()
	requireText(t, get(t, url), "What should trackerd read?")
	requireText(t, ask(t, "POST", url+"api/v1/feeds", `{"url":"`+feed+`"}`), `"known":0`)
	awaitMetric(t, url, `articles_total{desk="news"} 3`)
	requireText(t, ask(t, "PATCH", url+edit, `{"desk":"Tech & Science"}`), `"desk":"tech-science"`)
	awaitMetric(t, url, `articles_total{desk="tech-science"} 3`)
	p.stop()

	// A database that has feeds of its own is not merely shown, and outlives a reload.
	room.publish("a", author.Noise(time.Now(), 2))
	p = m.start("--db", "trackerd.db")
	url = p.url()
	must(t, p.Process.Signal(syscall.SIGHUP))
	awaitMetric(t, url, `articles_total{desk="tech-science"} 2`)
	ask(t, "PATCH", url+edit, `{"paused":true}`)
	if metrics := get(t, url+"metrics"); strings.Contains(metrics, "desk=") {
		t.Errorf("a desk still runs:\n%s", metrics)
	}
	requireText(t, get(t, url+"api/v1/feeds"), `"state":"paused"`)
	p.stop()
	m.lines("check", "--db", "trackerd.db")
}

func TestAddedFeedsLieBesideTheConfigs(t *testing.T) {
	t.Parallel()
	room, author := newNewsroom(t), newstest.NewWriter(1)
	room.publish("a", author.Noise(time.Now(), 1))
	room.publish("b", author.Noise(time.Now(), 2))
	at := strings.NewReplacer("@", room.URL).Replace
	l := startLocal(t, at("desks: {World: {feeds: '@/feed/a?key=hunter2'}}"))
	requireText(t, ask(t, "POST", l.url+"api/v1/feeds", at(`{"url":"@/feed/a?key=hunter2"}`)), `"known":1`)
	ask(t, "POST", l.url+"api/v1/feeds", at(`{"url":"@/feed/b"}`))
	awaitMetric(t, l.url, `window_articles{desk="World"} 3`)
	if export := get(t, l.url+"api/v1/feeds.opml"); !strings.Contains(export, "/feed/b") || strings.Contains(export, "hunter2") {
		t.Errorf("the export is %s", export)
	}

	requireText(t, l.reload(at("feeds: @/feed/a")), "was reloaded")
	room.publish("b", author.Noise(time.Now(), 1))
	awaitMetric(t, l.url, `window_articles{desk="World"} 4`)
}

func TestAFeedIsRefusedADeskThatCannotGoOn(t *testing.T) {
	t.Parallel()
	room, m := newNewsroom(t), newMachine(t, "hop: 1h")
	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 3))
	m.replay(records(t, newstest.NewWriter(1).Wire(time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), 2)), "--db", "trackerd.db")
	p := m.start()
	url := p.url()
	requireText(t, ask(t, "POST", url+"api/v1/feeds", `{"url":"`+room.URL+`/feed/a"}`), "was begun with --hop=1h")
	requireText(t, get(t, url+"api/v1/feeds"), `"desks":[]`)
	p.stop()
}
