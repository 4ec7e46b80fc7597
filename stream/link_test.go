package stream

import (
	"strings"
	"testing"
)

var links = []struct{ in, want, publisher string }{
	{"https://www.example.co.uk/a?at_medium=RSS&at_campaign=x", "https://www.example.co.uk/a", "example.co.uk"},
	{"https://example.org/s?utm_source=rss&id=1&amp;fbclid=x&b=%2F", "https://example.org/s?id=1&b=%2F", "example.org"},
	{"https://example.org/a#xtor=RSS-1", "https://example.org/a", "example.org"},
	{"https://example.org/a?feedType=RSS&feedName=world#tk.rss_all", "https://example.org/a", "example.org"},
	{"https://example.org/live#post-7", "https://example.org/live#post-7", "example.org"},
	{"https://example.org/a?ref=rss&source=budget", "https://example.org/a?source=budget", "example.org"},
	{" HTTP://user:secret@News.Example.ORG:8080/A b ", "http://news.example.org:8080/A%20b", "example.org"},
	{"https://example.org/100%", "https://example.org/100%", "example.org"},
	{"www.example.org/a", "https://www.example.org/a", "example.org"},
	{"//example.org/a", "https://example.org/a", "example.org"},
	{"https://anna.github.io/", "https://anna.github.io/", "anna.github.io"},
	{"http://127.0.0.1:81/a", "http://127.0.0.1:81/a", "127.0.0.1"},
	{"http://[::1]:81/a", "http://[::1]:81/a", "::1"},
	{"/news/a", "", ""},
	{"story.html", "", ""},
	{"javascript:alert(1)//example.org", "", ""},
	{"mailto:desk@example.org", "", ""},
	{"ftp://example.org/a", "", ""},
}

func TestLinks(t *testing.T) {
	for _, c := range links {
		if got, publisher := CleanURL(c.in), Publisher(c.in); got != c.want || publisher != c.publisher {
			t.Errorf("%q: got %q by %q, want %q by %q", c.in, got, publisher, c.want, c.publisher)
		}
	}
	if a, b := LinkKey("http://www.example.org/a/"), LinkKey("https://example.org/a"); a != b {
		t.Errorf("keys %q and %q differ", a, b)
	}
}

func TestSourceKey(t *testing.T) {
	for source, want := range map[string]string{
		"feeds.nbcnews.com": "nbcnews.com", "NBCNews.com": "nbcnews.com", "https://www.bbc.co.uk/": "bbc.co.uk",
		"anna.github.io": "anna.github.io", "U.S. News": "u.s. news", "St.Petersburg.Herald": "st.petersburg.herald", "": "",
	} {
		if got := (&Article{Source: source}).SourceKey(); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func FuzzCleanURL(f *testing.F) {
	for _, c := range links {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, s string) {
		once := CleanURL(s)
		if twice := CleanURL(once); twice != once || once != "" && !strings.HasPrefix(once, "http") {
			t.Fatalf("%q gave %q, then %q", s, once, twice)
		}
	})
}
