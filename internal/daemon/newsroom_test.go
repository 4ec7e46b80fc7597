package daemon

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/stream"
)

func records(t testing.TB, articles []stream.Article) []string {
	t.Helper()
	lines := make([]string, len(articles))
	for i, a := range articles {
		line, err := json.Marshal(a)
		must(t, err)
		lines[i] = string(line)
	}
	return lines
}

// A newsroom serves feeds at /feed/NAME, and takes hooks at /hook/NAME.
type newsroom struct {
	*httptest.Server
	mu       sync.Mutex
	feeds    map[string][]stream.Article
	received map[string][]string
	refuse   func() bool // called under mu
}

func newNewsroom(t *testing.T) *newsroom {
	n := &newsroom{feeds: map[string][]stream.Article{}, received: map[string][]string{}, refuse: func() bool { return false }}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /feed/", n.serveFeed)
	mux.HandleFunc("POST /hook/", n.takeHook)
	n.Server = httptest.NewServer(mux)
	t.Cleanup(n.Close)
	return n
}

func (n *newsroom) publish(feed string, articles []stream.Article) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.feeds[feed] = append(n.feeds[feed], articles...)
}

func (n *newsroom) setRefusal(refuse func() bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.refuse = refuse
}

func (n *newsroom) posts(hook string) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.received[hook]
}

func (n *newsroom) serveFeed(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	articles, known := n.feeds[path.Base(r.URL.Path)]
	n.mu.Unlock()
	if !known {
		http.NotFound(w, r)
		return
	}
	var feed strings.Builder
	feed.WriteString(`<rss version="2.0"><channel><title>Invented</title><language>en</language>`)
	for _, a := range articles {
		fmt.Fprintf(&feed, "<item><title>%s</title><description>%s</description><link>%s</link><pubDate>%s</pubDate></item>",
			a.Title, a.Body, a.URL, a.Published.Format(time.RFC1123Z))
	}
	feed.WriteString("</channel></rss>")
	w.Header().Set("ETag", fmt.Sprintf(`"%d"`, len(articles)))
	http.ServeContent(w, r, "feed.xml", time.Time{}, strings.NewReader(feed.String()))
}

func (n *newsroom) takeHook(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	n.mu.Lock()
	defer n.mu.Unlock()
	if err != nil || n.refuse() {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	hook := path.Base(r.URL.Path)
	n.received[hook] = append(n.received[hook], strings.TrimSpace(string(body)))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for what sockets or other processes bring about, which a
// fake clock cannot hurry.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", what)
		}
	}
}

// get returns a page, whatever its status.
func get(t testing.TB, url string) string {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func awaitMetric(t *testing.T, base, line string) {
	t.Helper()
	eventually(t, "the metrics have "+line, func() bool { return strings.Contains(get(t, base+"metrics"), "\ntrackerd_"+line+"\n") })
}
