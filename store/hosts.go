package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// sampledLinks is how many of a host's first links tell which site is its own.
const sampledLinks = 9

// A host is what a desk has seen of the articles that share a SourceKey. It
// outlasts them, so that an editor's changes never lose their subject.
type host struct {
	Key      string   `json:"key"`
	Source   string   `json:"source"` // one of its spellings
	Title    string   `json:"title"`  // its name in the title of one of its feeds
	Sites    []string `json:"sites"`  // where its first articles' links lead
	Articles int      `json:"articles"`
}

func (h host) plus(other host) host {
	h.Key = other.Key
	h.Source = cmp.Or(h.Source, other.Source)
	if len(other.Title) > len(h.Title) {
		h.Title = other.Title
	}
	h.Sites = slices.Concat(h.Sites, other.Sites)
	h.Sites = h.Sites[:min(len(h.Sites), sampledLinks)]
	h.Articles += other.Articles
	return h
}

// name returns the best name that no editor has given.
func (h host) name() string {
	if h.Title != "" {
		return h.Title
	}
	if !strings.Contains(h.Source, ".") || strings.Contains(h.Source, " ") { // a name already
		return h.Source
	}
	domain := stream.Publisher("https://" + h.Key)
	name := cmp.Or(stream.NameOfDomain(domain), h.Source)
	// A host such as feeds.a.dj.com only serves another site's feed. One whose domain reads as words is itself.
	if site := stream.Majority(h.Sites); site != "" && h.Source != domain && !strings.Contains(name, " ") {
		return stream.NameOfDomain(site)
	}
	return name
}

// hostChanges are what is to be added to a desk's hosts, by Source.
type hostChanges map[string]*host

func (c hostChanges) of(source string) *host {
	if c[source] == nil {
		c[source] = &host{Source: source}
	}
	return c[source]
}

func (c hostChanges) add(a *stream.Article) {
	h := c.of(a.Source)
	h.Articles++
	if len(h.Sites) < sampledLinks && a.URL != "" {
		h.Sites = append(h.Sites, stream.Publisher(a.URL))
	}
}

func (c hostChanges) remove(a *stream.Article) { c.of(a.Source).Articles-- }

// title takes a publisher's name from its feed's title, if that has it.
func (c hostChanges) title(feed stream.FeedState) {
	if name := stream.NameInTitle(feed.Title, feed.Publisher); name != "" {
		h := c.of(feed.Publisher)
		*h = h.plus(host{Title: name})
	}
}

// write applies the changes to a desk's bucket.
func (c hostChanges) write(desk bucket) error {
	hosts := map[string]host{}
	for _, source := range slices.Sorted(maps.Keys(c)) {
		if source == "" {
			continue
		}
		change := *c[source]
		change.Key = (&stream.Article{Source: source}).SourceKey()
		h, ok := hosts[change.Key]
		if !ok {
			h, _ = getJSON[host](desk.child(hostsBucket), nameKey(change.Key))
		}
		hosts[change.Key] = h.plus(change)
	}
	w := writes{}
	for key, h := range hosts {
		w[string(nameKey(key))] = toJSON(h)
	}
	return write(desk.bolt, hostsBucket, w)
}

// countHosts counts every stored article toward its host.
func (d *Desk) countHosts() error {
	hosts := hostChanges{}
	for _, a := range d.Articles(0) {
		hosts.add(a)
	}
	return hosts.write(d.root)
}
