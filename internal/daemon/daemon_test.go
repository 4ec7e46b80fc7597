package daemon

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
)

// A local daemon runs in the test's own process, until the test ends.
type local struct {
	t       *testing.T
	path    string
	url     string
	logs    *observer.ObservedLogs
	reloads chan Reload
}

func startLocal(t *testing.T, text string) *local {
	t.Helper()
	core, logs := observer.New(zap.DebugLevel)
	l := &local{t: t, path: filepath.Join(t.TempDir(), "trackerd.yaml"), logs: logs, reloads: make(chan Reload)}
	first := l.load(text)
	must(t, first.Err)
	ready, stopped := make(chan string), make(chan error, 1)
	go func() {
		stopped <- Run(t.Context(), first.Config, Options{Log: zap.New(core), Reload: l.reloads, Ready: func(url string) { ready <- url }})
	}()
	select {
	case l.url = <-ready:
	case err := <-stopped:
		t.Fatal(err)
	}
	t.Cleanup(func() { must(t, <-stopped) })
	return l
}

func (l *local) load(text string) (r Reload) {
	must(l.t, os.WriteFile(l.path, []byte("db: test.db\nlisten: 127.0.0.1:0\nhop: 1s\npoll: 1s\n"+text), 0o600))
	r.Config, r.Err = config.Load(l.path, config.Overrides{Connects: true})
	return r
}

// reload returns what the daemon logs about a new config.
func (l *local) reload(text string) string {
	l.t.Helper()
	outcomes := func() []observer.LoggedEntry { return l.logs.FilterMessageSnippet("reloaded").All() }
	before := len(outcomes())
	l.reloads <- l.load(text)
	eventually(l.t, "the reload is logged", func() bool { return len(outcomes()) > before })
	return fmt.Sprint(outcomes()[before].Message, outcomes()[before].ContextMap())
}

func requireText(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("want %q in:\n%s", want, text)
	}
}

func TestReloadChangesSourcesAndHooks(t *testing.T) {
	t.Parallel()
	room, author := newNewsroom(t), newstest.NewWriter(1)
	for feed, articles := range map[string]int{"a": 200, "b": 20, "c": 3, "d": 4} {
		room.publish(feed, author.Noise(time.Now(), articles))
	}
	at := strings.NewReplacer("@", room.URL).Replace
	l := startLocal(t, at("desks: {world: {feeds: @/feed/a}, kept: {feeds: @/feed/c}, dropped: {feeds: @/feed/c}}\nhooks: {name: old, url: @/hook/old}"))
	awaitMetric(t, l.url, `articles_total{desk="world"} 200`)
	awaitMetric(t, l.url, `articles_total{desk="kept"} 3`)

	requireText(t, l.reload(at("desks: {world: {feeds: @/feed/b}, kept: {feeds: @/feed/c}, added: {feeds: @/feed/d}}\nhooks: {name: new, url: @/hook/new}")), "was reloaded")
	awaitMetric(t, l.url, `articles_total{desk="added"} 4`)
	awaitMetric(t, l.url, `articles_total{desk="kept"} 3`) // a restart would count from 0
	awaitMetric(t, l.url, `window_articles{desk="world"} 220`)
	metrics := get(t, l.url+"metrics")
	if gone := regexp.MustCompile(`.*"(dropped|old)".*`).FindString(metrics); gone != "" {
		t.Errorf("the metrics still have %s", gone)
	}
	if feeds := strings.Count(metrics, `trackerd_feed_up{desk="world"`); feeds != 1 {
		t.Errorf("the metrics have %d feeds of a desk with one", feeds)
	}

	room.publish("b", author.Story(time.Now()))
	eventually(t, "the new hook is called", func() bool { return len(room.posts("new")) > 0 })
	if posts := room.posts("old"); len(posts) > 0 {
		t.Errorf("the old hook got %s", posts)
	}
}

func TestABadConfigLeavesTheOldOneRunning(t *testing.T) {
	t.Parallel()
	room, author := newNewsroom(t), newstest.NewWriter(1)
	room.publish("a", author.Noise(time.Now(), 1))
	good := "feeds: " + room.URL + "/feed/a\n"
	l := startLocal(t, good)
	awaitMetric(t, l.url, `articles_total{desk="news"} 1`)
	for text, why := range map[string]string{
		good + "windwo: 1h":              "trackerd.yaml:6: windwo: unknown key",
		good + "window: 1h":              "window",
		good + "token: 0123456789abcdef": "token needs a restart",
		"":                               "nothing to read",
	} {
		outcome := l.reload(text)
		requireText(t, outcome, "the old one goes on")
		requireText(t, outcome, why)
	}
	awaitMetric(t, l.url, "config_reload_failed 1")
	room.publish("a", author.Noise(time.Now(), 1))
	awaitMetric(t, l.url, `articles_total{desk="news"} 2`)
	l.reload(good)
	awaitMetric(t, l.url, "config_reload_failed 0")
}

func TestMetricsAreDocumentedAndHoldNoSecret(t *testing.T) {
	t.Parallel()
	room, b := newNewsroom(t), startKafka(t, map[string]int32{"wire": 1, "events": 1})
	room.publish("a", nil)
	b.Write("wire", 0, append(records(t, newstest.NewWriter(1).Noise(epoch, 2)), "{not an article")...)
	l := startLocal(t, fmt.Sprintf(`
feeds: ["%[1]s/feed/a?key=hunter2", "%[1]s/feed/hunter/a", "%[1]s/feed/none"]
hooks: {url: %[1]s/hook/hunter2}
kafka: {in: wire, out: events, brokers: "%s"}`, room.URL, b.ListenAddrs()[0]))
	for _, line := range []string{
		`articles_rejected_total{desk="news"} 1`, `articles_late_total{desk="news"} 0`, `articles_total{desk="news"} 2`, `kafka_up{desk="news"} 1`,
		`kafka_lag{desk="news",partition="0",topic="wire"} 0`, `desk_healthy{desk="news"} 1`, `outbox_age_seconds{sink="kafka"} 0`,
	} {
		awaitMetric(t, l.url, line)
	}
	var metrics string
	eventually(t, "two feeds are up and one is down", func() bool {
		metrics = get(t, l.url+"metrics")
		feeds := regexp.MustCompile(`(?m)^trackerd_feed_up.* (\d)$`).FindAllStringSubmatch(metrics, -1)
		return len(feeds) == 3 && feeds[0][1]+feeds[1][1]+feeds[2][1] == "011"
	})
	requireText(t, get(t, l.url+"healthz"), "ok")
	if strings.Contains(metrics+get(t, l.url+"feeds")+get(t, l.url+"api/v1/feeds")+fmt.Sprint(l.logs.All()), "hunter") {
		t.Error("a secret is in the metrics or the log")
	}

	names := func(text string) []string {
		return regexp.MustCompile(`trackerd_\w+`).FindAllString(strings.NewReplacer("_sum", "", "_count", "").Replace(text), -1)
	}
	rules, err := os.ReadFile("../../configs/prometheus-alerts.yaml")
	must(t, err)
	page, err := os.ReadFile("../../docs/operations.md")
	must(t, err)
	requireAll(t, "metrics that are named but not served", names(string(rules)+string(page)), names(metrics))
	requireAll(t, "metrics that are not documented", names(metrics), names(string(page)))
}

func TestHealthTurnsBadWhenWindowsStopClosing(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	c, err := config.Load("", config.Overrides{Feeds: []string{"http://never-polled.example"}})
	must(t, err)
	d := &daemon{Options: Options{Log: zap.NewNop()}, db: db}
	k, err := d.newDesk(c.Desks[0], 0) // and it is never started
	must(t, err)
	d.desks.Store(&[]*desk{k})
	for _, step := range []struct {
		idle time.Duration
		want string
	}{{16 * time.Minute, "200 ok"}, {18 * time.Minute, "503 desk news: no window has closed for 18m"}} {
		k.created = time.Now().Add(-step.idle)
		response := httptest.NewRecorder()
		d.serveHealth(response, nil)
		requireText(t, fmt.Sprint(response.Code, " ", response.Body), step.want)
	}
}
