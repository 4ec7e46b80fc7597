package rss

import (
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

func TestAFeedsOtherItemsTellAHeadlinesLanguage(t *testing.T) {
	for want, titles := range map[string][]string{
		"de de de de en ru": {
			"Die Fähre über den See fährt öfter", "Brücke wird nach der Reparatur geöffnet", "Hafen plant Terminal", "Orlen kauft Varn",
			"What the new bridge means for the town", "Мост открыли",
		},
		"nl nl nl": {"De brug bij de haven is weer open", "Nieuwe veerboot vaart vrijdag", "Brand in Orlen"},
		// One foreign item says nothing of the others, which are left to be told one by one.
		"  ": {"Brücke wird nach der Reparatur geöffnet", "Harbour plans terminal", "Orlen buys Varn"},
	} {
		for i, title := range titles {
			titles[i] = "<title>" + title + "</title>"
		}
		declared := rssOf(titles...)
		languages := func(document string) string {
			return strings.Join(each(mustParse(t, document).Articles, func(a stream.Article) string { return a.Lang }), " ")
		}
		if got := languages(strings.Replace(declared, "en-GB", "", 1)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := languages(declared); strings.Trim(got, "en ") != "" {
			t.Errorf("a feed that declares English has %q", got)
		}
	}
}
