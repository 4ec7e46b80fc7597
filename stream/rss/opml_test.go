package rss

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkwardOPML = `<?xml version="1.0" encoding="UTF-8"?>
<opml version="1.0"><head><title/></head><body>
	<outline text="World &amp; UK">
		<outline text="The "Courier" & 5" more" description="<a href="x">x</a>" xmlUrl="https://a.example/?a=1&copy=2&amp;b=3"/>
		<outline text="Europe"><outline XMLURL=' feed://b.example/rss '></outline></outline>
		<outline xmlUrl="https://a.example/?a=1&amp;copy=2&amp;b=3" /> <!-- twice -->
		<!-- <outline xmlUrl="https://off.example/"/> -->
	</outline>
	<outline text="Empty"/>
	<outline text="No folder" xmlUrl="feed:https://c.example/my feed"/>
	<outline title="Again"><outline xmlUrl="http://b.example/rss"/><outline text="A page" xmlUrl=""/></outline>
</body></opml>`

func TestOPML(t *testing.T) {
	want := []Subscription{
		{URL: "https://a.example/?a=1&copy=2&b=3", Title: "The", Folder: "World & UK"}, {URL: "http://b.example/rss", Title: "", Folder: "World & UK"},
		{URL: "https://c.example/my%20feed", Title: "No folder", Folder: ""}, {URL: "http://b.example/rss", Title: "", Folder: "Again"},
	}
	if got, err := ParseOPML([]byte(awkwardOPML)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadOPMLNamesItsFault(t *testing.T) {
	for document, want := range map[string]string{
		"<html></html>":                                                 "not an OPML file",
		"<opml><body></body></opml>":                                    "lists no feeds",
		strings.TrimSuffix(awkwardOPML, "</opml>"):                      "line 12: the file is cut short",
		strings.Replace(awkwardOPML, "feed://", "ftp://ann:secret@", 1): "line 5: a feed's address",
	} {
		if _, err := ParseOPML([]byte(document)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStarterLists(t *testing.T) {
	for _, name := range []string{"english.opml", "russian.opml"} {
		if list, err := ReadOPML(filepath.Join("..", "..", "configs", name)); err != nil || len(list) < 10 {
			t.Errorf("%s: %d feeds, %v", name, len(list), err)
		}
	}
}

func FuzzOPML(f *testing.F) {
	f.Add([]byte(awkwardOPML))
	f.Fuzz(func(t *testing.T, data []byte) {
		list, _ := ParseOPML(data)
		for _, s := range list {
			if checked, err := CheckURL(s.URL); err != nil || checked != s.URL {
				t.Fatalf("%q is not ready to request: %v", s.URL, err)
			}
		}
	})
}
