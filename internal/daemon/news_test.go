package daemon

import (
	"fmt"
	"io"
	"math/rand/v2"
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

const publishers = 6

// An author invents news. Each story has words of its own, so the vocabulary
// never stops growing.
type author struct {
	*rand.Rand
	written int
}

func newAuthor(seed uint64) *author { return &author{Rand: rand.New(rand.NewPCG(seed, 0))} }

// word spells a number as a word that no stemmer shortens.
func word(n int) string {
	text := ""
	for n += 100; n > 0; n /= 40 {
		text += string("bdgklmnp"[n%8]) + string("aoiue"[n/8%5])
	}
	return text + "k"
}

func (a *author) article(at time.Time, about ...string) stream.Article {
	words := about
	for len(words) < 16 {
		words = append(words, word(a.IntN(3000)))
	}
	a.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	a.written++
	link := fmt.Sprintf("https://outlet%d.example/%x", a.written%publishers, a.Uint64())
	return stream.Article{
		ID: link, URL: link, Lang: "en", Published: at.UTC().Truncate(time.Second),
		Title: strings.Join(words[:6], " of "), Body: strings.Join(words[6:], " and the "),
	}
}

// noise returns articles that share nothing.
func (a *author) noise(at time.Time, n int) (articles []stream.Article) {
	for range n {
		articles = append(articles, a.article(at))
	}
	return articles
}

// story returns one report from each publisher.
func (a *author) story(at time.Time) (articles []stream.Article) {
	first := 1e6 + a.IntN(1e9)
	for range publishers {
		var about []string
		for i := range 7 {
			about = append(about, word(first+i))
		}
		articles = append(articles, a.article(at, about...))
	}
	return articles
}

// wire returns hours of news, with a story in every fourth.
func (a *author) wire(from time.Time, hours int) (articles []stream.Article) {
	for hour := range hours {
		at := from.Add(time.Duration(hour) * time.Hour)
		articles = append(articles, a.noise(at, 6)...)
		if hour%4 == 3 {
			articles = append(articles, a.story(at.Add(time.Minute))...)
		}
	}
	return articles
}

func records(t *testing.T, articles []stream.Article) []string {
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

func must(t *testing.T, err error) {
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
func get(t *testing.T, url string) string {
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
