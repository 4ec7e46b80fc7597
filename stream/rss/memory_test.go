package rss

import (
	"fmt"
	"testing"

	"go.uber.org/zap"
)

func TestIdentityAcrossPolls(t *testing.T) {
	item := func(title, link, guid string, hour int) string {
		return fmt.Sprintf(`<title>%s</title><link>%s</link><guid>%s</guid><pubDate>10 Mar 2026 %d:00 GMT</pubDate>`, title, link, guid, hour)
	}
	const bridge, typo, ferry, mill = "Harbour bridge reopens after repairs", "Harbour brigde reopens after repairs", "Ferry gains a late sailing", "Old mill burns down"
	for name, c := range map[string]struct {
		polls    []string
		restarts bool
		distinct int
	}{
		"one item under one link":   {[]string{rssOf(item(bridge, "/now", "", 1)), rssOf(item(ferry, "/now", "", 2)), rssOf(item(ferry, "/now", "", 2)), rssOf(item(mill, "/now", "", 3))}, true, 3},
		"edited and dated anew":     {[]string{rssOf(item(typo, "/a", "", 1)), rssOf(item(bridge, "/a", "", 2))}, true, 1},
		"headline rewritten":        {[]string{rssOf(item(bridge, "/a", "", 1)), rssOf(item("Cars cross the north span again", "/a", "", 1))}, true, 1},
		"a daily briefing":          {[]string{rssOf(item(bridge, "/daily", "", 1), item(mill, "/b", "", 1)), rssOf(item(ferry, "/daily", "", 2), item(mill, "/b", "", 1))}, false, 3},
		"link follows headline":     {[]string{rssOf(item(typo, "/brigde", "7", 1)), rssOf(item(bridge, "/bridge", "7", 1))}, false, 1},
		"GUIDs count places":        {[]string{rssOf(item(bridge, "/a", "1", 1)), rssOf(item(ferry, "/b", "1", 1), item(bridge, "/a", "2", 1))}, false, 2},
		"alike, and reissued":       {[]string{rssOf(item("Flood warning number 1", "/now", "1", 1)), rssOf(item("Flood warning number 2", "/now", "2", 2))}, true, 2},
		"alike, GUIDs count places": {[]string{rssOf(item(bridge, "/a", "1", 1)), rssOf(item("Rail "+bridge, "/b", "1", 1), item(bridge, "/a", "2", 1))}, false, 2},
		"no link, new GUIDs":        {[]string{rssOf(item(bridge, "", "1", 1)), `<rss><channel></channel></rss>`, rssOf(item(bridge, "", "2", 1))}, false, 1},
	} {
		w, ids := &watch{log: zap.NewNop()}, map[string]bool{}
		for _, poll := range c.polls {
			if c.restarts {
				w = &watch{log: w.log, state: w.state}
			}
			for _, a := range w.take(mustParse(t, poll), today) {
				ids[a.ID] = true
			}
		}
		if len(ids) != c.distinct {
			t.Errorf("%s: %d articles, want %d", name, len(ids), c.distinct)
		}
	}
}
