package web

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
)

// storyFilters are the parameters that choose among a window's stories.
var storyFilters = []string{"desk", "lang", "tag", "thread", "publisher", "missed", "abroad", "since", "muted"}

// Param returns one of the page's parameters.
func (v view) Param(name string) string { return v.url.Query().Get(name) }

// Keep returns those of the named parameters that are set, for a form to pass on.
func (v view) Keep(names ...string) url.Values {
	all, kept := v.url.Query(), url.Values{}
	for _, name := range names {
		if value := all.Get(name); value != "" {
			kept.Set(name, value)
		}
	}
	return kept
}

// Filters is Keep for the filters on stories, and some more.
func (v view) Filters(names ...string) url.Values {
	return v.Keep(slices.Concat(storyFilters, names)...)
}

// Here returns the page's address, with each name set to the value after it.
func (v view) Here(pairs ...string) string { return link(v.url.EscapedPath(), v.url.Query(), pairs) }

// More returns the page's address, with a longer list than it shows.
func (v view) More(shown int) string {
	return v.Here("limit", strconv.Itoa(min(largestLimit, 4*shown)))
}

// Link returns another address, with the named parameters of this page.
func (v view) Link(path string, names ...string) string { return link(path, v.Keep(names...), nil) }

// Filtered is Link for an address in the API that must give the stories that
// this page shows. Unlike the pages, the API takes muted ones unless it is told.
func (v view) Filtered(path string, names ...string) string {
	values := v.Filters(names...)
	if !values.Has("muted") {
		values.Set("muted", "false")
	}
	return link(path, values, nil)
}

// To returns another page's address at this page's time, with each name set to
// the value after it. A link made any other way jumps to today.
func (v view) To(path string, pairs ...string) string {
	return link(path, v.Keep("at", "reader"), pairs)
}

// Topic returns the address of a story's page.
func (v view) Topic(id string) string { return v.To("/topics/" + id) }

// Thread returns the address of a thread's page.
func (v view) Thread(id string) string { return v.To("/threads/" + id) }

// Alert returns the address of an alert's story, with the articles that raised it.
func (v view) Alert(a newsroom.Alert) string { return v.To("/topics/"+a.Topic, "alert", stamp(a.Time)) }

// Subject returns the address at which a topic or a thread is itself, and not its heir.
func (v view) Subject(s newsroom.Subject) string {
	path := either(s.IsThread, "/threads/", "/topics/") + s.ID
	if s.Seen.IsZero() {
		return path
	}
	return v.To(path, "at", stamp(s.Seen))
}

func link(path string, values url.Values, pairs []string) string {
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	for name := range values {
		if values.Get(name) == "" {
			values.Del(name)
		}
	}
	return strings.TrimSuffix(path+"?"+values.Encode(), "?")
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
