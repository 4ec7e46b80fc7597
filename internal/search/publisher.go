package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/trackerd/trackerd/stream"
)

// Publishers work out once what each source is called. Queries may share them.
type Publishers struct {
	mu    sync.Mutex
	names func(source string) []string // other than its own; may be nil
	known map[string]*publisher        // by source
}

// NewPublishers returns publishers that also go by the names and hosts that a
// function returns for an article's Source. It is called one source at a time.
func NewPublishers(names func(source string) []string) *Publishers {
	return &Publishers{names: names, known: map[string]*publisher{}}
}

// A publisher is the ways to ask for one source.
type publisher struct {
	hosts []string
	whole []string // its names and domains, each joined into one word
	tails []string // and from each of their words on
}

func (ps *Publishers) of(source string) *publisher {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p := ps.known[source]; p != nil {
		return p
	}
	source = strings.Clone(source)
	p := &publisher{}
	p.add(source)
	if ps.names != nil {
		for _, name := range ps.names(source) {
			p.add(name)
		}
	}
	ps.known[source] = p
	return p
}

func (p *publisher) add(name string) {
	if domain := stream.Publisher(name); domain != "" {
		host := hostOf(name)
		label, suffix, _ := strings.Cut(domain, ".")
		p.hosts = append(p.hosts, host)
		p.whole = append(p.whole, joined(plainWords(label)), joined(plainWords(domain)))
		name = strings.TrimSuffix(host, "."+suffix)
	}
	words := plainWords(name)
	p.whole = append(p.whole, joined(words))
	for i := range words {
		p.tails = append(p.tails, joined(words[i:]))
	}
}

// hostOf returns the host of an address, or of what is only a host.
func hostOf(address string) string {
	host := strings.ToLower(address)
	if _, rest, ok := strings.Cut(host, "//"); ok {
		host = rest
	}
	if end := strings.IndexAny(host, "/:?#"); end >= 0 {
		host = host[:end]
	}
	return strings.TrimPrefix(host, "www.")
}

// joined makes one word of a name, as a domain does.
func joined(words []string) string { return strings.Join(words, "") }

// matchesPublisher reports whether a condition asks for all of a publisher's articles. A
// bare word must be its whole name, or "Israel" would find all of The Times of Israel.
func (c *condition) matchesPublisher(p *publisher) bool {
	switch {
	case c.domain != "":
		return slices.ContainsFunc(p.hosts, func(host string) bool { return host == c.domain || strings.HasSuffix(host, "."+c.domain) })
	case c.source != "":
		return slices.ContainsFunc(p.tails, func(tail string) bool {
			return strings.HasPrefix(tail, c.source) || strings.HasPrefix(withoutThe(tail), c.source)
		})
	}
	return slices.ContainsFunc(p.whole, func(whole string) bool {
		return slices.Contains(c.names, whole) || slices.Contains(c.names, withoutThe(whole))
	})
}

func withoutThe(name string) string { return strings.TrimPrefix(name, "the") }
