package rss

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

const bridge, typo, ferry, mill = "Harbour bridge reopens after repairs", "Harbour brigde reopens after repairs", "Ferry gains a late sailing", "Old mill burns down"

// listing returns an item's elements. The hour 0 is a day alone, and -1 no date.
func listing(title, link, guid string, hour int) string {
	elements := fmt.Sprintf(`<title>%s</title><link>%s</link><guid>%s</guid>`, title, link, guid)
	if hour < 0 {
		return elements
	}
	return elements + fmt.Sprintf(`<pubDate>10 Mar 2026 %02d:00:00 GMT</pubDate>`, hour)
}

func TestIdentityAcrossPolls(t *testing.T) {
	type poll = []string
	item := listing
	footed := func(title, link string, hour int) string {
		return item(title, link, "", hour) + "<description>" + title + "\nSubscribe to the Courier today for all the news of our town and its people</description>"
	}
	for name, c := range map[string]struct {
		polls    []poll
		distinct int
	}{
		"one item under one link":   {[]poll{{item(bridge, "/now", "", 1)}, {item(ferry, "/now", "", 2)}, {item(ferry, "/now", "", 2)}, {item(mill, "/now", "", 3)}}, 3},
		"edited and dated anew":     {[]poll{{item(typo, "/a", "", 1)}, {item(bridge, "/a", "", 2)}}, 1},
		"headline rewritten":        {[]poll{{item(bridge, "/a", "", 1)}, {item("Cars cross the north span again", "/a", "", 1)}}, 1},
		"a daily briefing":          {[]poll{{item(bridge, "/daily", "", 1), item(mill, "/b", "", 1)}, {item(ferry, "/daily", "", 2), item(mill, "/b", "", 1)}}, 3},
		"briefings with a footer":   {[]poll{{footed(bridge, "/daily", 1), footed(mill, "/b", 1)}, {footed(ferry, "/daily", 2), footed(mill, "/b", 1)}}, 3},
		"a briefing that was away":  {[]poll{{item(bridge, "/daily", "", 1)}, {item(mill, "/b", "", 1)}, {item(ferry, "/daily", "", 2)}}, 3},
		"two briefings in one day":  {[]poll{{item(bridge, "/daily", "", 0)}, {item(ferry, "/daily", "", 0)}}, 2},
		"a cache goes back":         {[]poll{{item(bridge, "/now", "", 1)}, {item(ferry, "/now", "", 2)}, {item(bridge, "/now", "", 1)}, {item(ferry, "/now", "", 2)}}, 2},
		"link follows headline":     {[]poll{{item(typo, "/brigde", "7", 1)}, {item(bridge, "/bridge", "7", 1)}}, 1},
		"a session in the link":     {[]poll{{item(bridge, "/a?s=1", "1", 1)}, {item(bridge, "/a?s=2", "2", 1)}, {item(bridge, "/a?s=3", "3", 1)}}, 1},
		"a session, and no date":    {[]poll{{item(bridge, "/a?s=1", "", -1)}, {item(bridge, "/a?s=2", "", -1)}}, 1},
		"one headline, two pages":   {[]poll{{item(bridge, "/a", "", 1)}, {item(bridge, "/b", "", 1), item(bridge, "/a", "", 1)}}, 2},
		"one headline, two times":   {[]poll{{item(bridge, "/a", "", 1)}, {item(bridge, "/b", "", 2)}}, 2},
		"an undated notice recurs":  {[]poll{{item(bridge, "/a", "", -1)}, {item(mill, "/b", "", -1)}, {item(bridge, "/c", "", -1)}}, 3},
		"a link becomes shared":     {[]poll{{item(bridge, "/live", "1", 1)}, {item(ferry, "/live", "2", 2), item(bridge, "/live", "1", 1)}}, 2},
		"GUIDs count places":        {[]poll{{item(bridge, "/a", "1", 1)}, {item(ferry, "/b", "1", 1), item(bridge, "/a", "2", 1)}}, 2},
		"and there are no links":    {[]poll{{item(bridge, "", "1", 1)}, {item(ferry, "", "1", 1), item(bridge, "", "2", 1)}}, 2},
		"alike, and reissued":       {[]poll{{item("Flood warning number 1", "/now", "1", 1)}, {item("Flood warning number 2", "/now", "2", 2)}}, 2},
		"alike, GUIDs count places": {[]poll{{item(bridge, "/a", "1", 1)}, {item("Rail "+bridge, "/b", "1", 1), item(bridge, "/a", "2", 1)}}, 2},
		"no link, new GUIDs":        {[]poll{{item(bridge, "", "1", 1)}, {item(bridge, "", "2", 1)}}, 1},
	} {
		var state stream.FeedState // all that a restart keeps
		var ids []stream.IDHash
		for _, items := range c.polls {
			for _, a := range rememberItems(&state, mustParse(t, rssOf(items...))) {
				ids = append(ids, stream.HashID(a.ID))
			}
			if slices.ContainsFunc(state.Listed, func(id stream.IDHash) bool { return !slices.Contains(ids, id) }) {
				t.Errorf("%s: retention is told of %v, but %v are stored", name, state.Listed, ids)
			}
		}
		slices.Sort(ids)
		if len(ids) != c.distinct || len(slices.Compact(ids)) != c.distinct {
			t.Errorf("%s: got the ids %v, want %d", name, ids, c.distinct)
		}
	}
}

func TestAFormat1StateKnowsItsItems(t *testing.T) {
	items := []string{
		listing(bridge, "story", "", 1), listing(ferry, "", "17", -1), listing(mill, "https://news.google.com/rss/articles/A", "", 1),
	}
	var state stream.FeedState
	for _, id := range []string{ // as format 1 derived them
		stream.DeriveID("courier.example/story"), stream.DeriveID("courier.example", "", "17"), stream.DeriveID("news.google.com/rss/articles/A"),
	} {
		state.Listed = append(state.Listed, stream.HashID(id))
	}
	stored := state.Listed
	for _, want := range [][]string{{"New"}, nil} {
		got := each(rememberItems(&state, mustParse(t, rssOf(append(items, listing("New", "/new", "", 2))...))), title)
		if !slices.Equal(got, want) || !slices.Equal(state.Listed[:len(stored)], stored) {
			t.Errorf("got %q, and the feed lists %v", got, state.Listed)
		}
	}
}
