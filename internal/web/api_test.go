package web

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

func (s *site) topics(query string) string {
	s.t.Helper()
	return list(get[newsroom.Front](s, "/api/v1/topics?"+query).Topics, func(t newsroom.Topic) string { return t.ID })
}

func TestTopicsAreSortedAndFiltered(t *testing.T) {
	s := newSite(t, Settings{})
	for query, want := range map[string]string{
		"":                                 "strike launch attack vote",
		"limit=2&_=1":                      "strike launch",
		"sort=newest":                      "launch attack vote strike",
		"sort=RISING&limit=1":              "launch",
		"desk=World":                       "vote",
		"lang=en":                          "strike launch attack",
		"tag=port":                         "strike",
		"q=mediator":                       "strike", // only in an article's body
		"q=" + url.QueryEscape("ВЫБОР"):    "vote",
		"q=flood":                          "",
		"since=" + hour(7):                 "strike launch",
		"at=" + hour(1):                    "strike flood ferry",
		"at=2026-03-10T05:59:00+03:00":     "strike flood ferry",
		"at=10+March+2026+03:00":           "strike",
		"at=" + hour(0):                    "",
		"at=&desk=&limit=&sort=&muted=&q=": "strike launch attack vote",
	} {
		equal(t, query, s.topics(query), want)
	}
}

func TestARow(t *testing.T) {
	s := newSite(t, Settings{})
	front := get[newsroom.Front](s, "/api/v1/topics?since="+hour(2))
	strike := front.Topics[0]
	equal(t, "strike", fmt.Sprint(strike.Headline, strike.Articles, strike.Publishers, strike.Added, strike.Marks, strike.Age()),
		"Dockers strike over pay12 10 3 [surging] 7h30m0s")
	equal(t, "spark", fmt.Sprint(strike.Spark[15:]), "[0 8 3 0 0 0 0 0 1]")
	equal(t, "marks", fmt.Sprint(front.Topics[1].Marks), "[new]")
	equal(t, "choices", fmt.Sprint(front.Desks, front.Langs, stamp(front.First) == hour(1)), "[news world] [en ru] true")
	equal(t, "a link that is not http", front.Topics[2].URL, "")
}

func TestAStorysStartStaysAsTheWindowSlides(t *testing.T) {
	s := newSite(t, Settings{})
	before := get[newsroom.Front](s, "/api/v1/topics").Topics[0].Started
	s.news.Close(17)
	equal(t, "started", stamp(get[newsroom.Front](s, "/api/v1/topics").Topics[0].Started), stamp(before))
}

func TestTheFrontPageWarnsOfOutages(t *testing.T) {
	s := newSite(t, Settings{})
	contains(t, s.text("/"), "Desk world: commits are failing", "Desk world: Kafka is failing", "Hook pager is failing")
	equal(t, "one bad feed in four", strings.Contains(s.text("/"), "feeds are failing"), false)
	s.news.Journal.RecordBatch(stream.Batch{Feeds: []stream.FeedState{{Key: "good", Failures: 1}}})
	s.news.Close(1)
	contains(t, s.text("/"), "Desk news: 2 of 4 feeds are failing")
	equal(t, "in the past", strings.Contains(s.text("/?at="+hour(2)), "failing"), false)
}

func TestADeskThatFellBehindShowsOnlyByName(t *testing.T) {
	s := newSite(t, Settings{})
	s.news.Close(25)
	equal(t, "all desks", s.topics("lang=ru"), "")
	equal(t, "by name", s.topics("desk=world"), "vote")
}

func TestATopicsHistory(t *testing.T) {
	s := newSite(t, Settings{})
	kinds := func(h newsroom.History) string {
		return list(h.Moments, func(m newsroom.Moment) string { return m.Kind })
	}
	relatives := func(h newsroom.History) string {
		return list(h.Relatives, func(r newsroom.Relative) string { return string(r.Relation) + ":" + r.ID })
	}
	h := get[newsroom.History](s, "/api/v1/topics/strike")
	equal(t, "articles", h.Total, 12)
	equal(t, "earliest", h.Earliest.ID, "news1")
	equal(t, "moments", kinds(h), "emerged surged")
	equal(t, "relatives", relatives(h), "absorbed:ferry child:launch")
	equal(t, "the copies are folded", fmt.Sprint(len(h.Reports), h.Reports[1].ID, len(h.Reports[1].Copies)), "10news132")
	equal(t, "shifts", list(h.Shifts, func(s newsroom.Shift) string { return fmt.Sprint(s.Gained, s.Lost) }), "[talks] [walkout]")
	charted := 0
	for _, n := range h.Counts.Counts {
		charted += n
	}
	equal(t, "charted", charted, 12)
	equal(t, "parent", relatives(get[newsroom.History](s, "/api/v1/topics/launch")), "parent:strike")
	equal(t, "faded", stamp(get[newsroom.History](s, "/api/v1/topics/flood").Left), hour(3))

	past := get[newsroom.History](s, "/api/v1/topics/strike?at="+hour(1))
	equal(t, "nothing later shows", fmt.Sprint(past.Total, kinds(past), relatives(past), past.Shifts, past.Links[1].B), "6emerged[]walkout")
	s.want(http.StatusNotFound, "GET /api/v1/topics/launch?at="+hour(1), "")
}

func TestAStorysPageHasTheArticlesOfItsAlert(t *testing.T) {
	s := newSite(t, Settings{})
	s.news.Close(1)
	s.launch.Report("Passing through", 1).Raise(lineage.Surged)
	s.news.Close(1) // at ten, between the round times that are sampled
	s.launch.Items = s.launch.Items[:4]
	s.news.Close(4)
	contains(t, s.text("/topics/launch"), "Passing through")
}

func TestTheIslandFollowsAChangeOfTerms(t *testing.T) {
	s := newSite(t, Settings{})
	s.launch.Say("rocket", "inquiry").Changed = start.Add(9 * time.Hour)
	s.news.Close(1)
	equal(t, "linked term", get[newsroom.History](s, "/api/v1/topics/launch").Links[0].B, "inquiry")
}

func TestAHistoryHasEveryArticleThatTheTopicHeld(t *testing.T) {
	s := newSite(t, Settings{})
	s.launch.Report("A stray", 1)
	s.news.Close(1)
	s.launch.Items = s.launch.Items[:4]
	s.news.Close(1)
	h := get[newsroom.History](s, "/api/v1/topics/launch")
	equal(t, "articles, and those in the window", fmt.Sprint(h.Total, h.Topic.Articles), "5 4")
	equal(t, "the latest", h.Reports[0].Title+" "+stamp(h.Reports[0].Moved), "A stray "+hour(10))
	contains(t, s.text("/topics/launch"), "moved out")
	equal(t, "moved before it was", get[newsroom.History](s, "/api/v1/topics/launch?at="+hour(9)).Reports[0].Moved.IsZero(), true)
}

func TestThreads(t *testing.T) {
	s := newSite(t, Settings{})
	outline := func(path string) string {
		timeline := get[newsroom.Timeline](s, "/api/v1/threads/"+path)
		text := timeline.Thread.ID + ":"
		for _, story := range timeline.Stories {
			text += " " + story.ID
		}
		return text
	}
	equal(t, "a timeline", outline("ports"), "ports: strike flood launch")
	equal(t, "its largest", outline("ports?limit=1"), "ports: strike")
	equal(t, "by the id of a part", outline("rivers"), "ports: strike flood launch")
	equal(t, "before it was a part", outline("rivers?at="+hour(6)), "rivers: flood")
	equal(t, "before a merge", outline("boats?at="+hour(2)), "boats: ferry")
	s.want(http.StatusNotFound, "GET /api/v1/threads/strike", "")

	list := get[newsroom.Threads](s, "/api/v1/threads")
	equal(t, "threads", fmt.Sprint(list.Total, list.Threads[0].Name, list.Threads[0].Stories, list.Threads[0].Topics), "1docks, strike3 [strike launch]")
	equal(t, "threads of one story", get[newsroom.Threads](s, "/api/v1/threads?at="+hour(1)).Total, 0)
	equal(t, "the thread of a faded story", get[newsroom.History](s, "/api/v1/topics/flood").Topic.Thread, "ports")
}

func TestATagsFeedHasTheStoriesThatGainTheTagLater(t *testing.T) {
	s := newSite(t, Settings{})
	s.launch.Tags = []string{"SPACE"}
	s.launch.Raise(lineage.Grew)
	s.news.Close(1)
	s.launch.Report("More", 1).Raise(lineage.Grew)
	s.news.Close(1)
	equal(t, "entries", strings.Count(s.text(atomPath+"?tag=space"), "<entry>"), 1)
	equal(t, "events", strings.Count(s.text("/api/v1/events?type=emerged&tag=space"), "specversion"), 1)
	equal(t, "alerts", strings.Count(s.text("/?tag=space"), `class="kind emerged"`), 1)
}

func TestALinkSurvivesAMerge(t *testing.T) {
	s := newSite(t, Settings{})
	equal(t, "now", get[newsroom.History](s, "/api/v1/topics/ferry").Topic.ID, "strike")
	equal(t, "before", get[newsroom.History](s, "/api/v1/topics/ferry?at="+hour(2)).Topic.ID, "ferry")
	contains(t, s.text(s.want(http.StatusFound, "GET /topics/ferry", "").header.Get("Location")), "has merged into this one", "Dockers strike")
	s.strike.Join(s.launch)
	s.news.Close(1)
	equal(t, "after two", get[newsroom.History](s, "/api/v1/topics/ferry").Topic.ID, "launch")
}

func TestTheFlowCountsEachArticleOnce(t *testing.T) {
	flow := get[newsroom.Flow](newSite(t, Settings{}), "/api/v1/flow?desk=news")
	equal(t, "streams", list(flow.Bands, func(s newsroom.Band) string { return fmt.Sprint(s.ID, s.Articles) }), "strike12 launch4 flood4 attack3")
}

func TestEditing(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusOK, "PATCH /api/v1/topics/vote", `{"pinned":true}`)
	equal(t, "reply", s.want(http.StatusOK, "PATCH /api/v1/topics/vote", `{"name":" The\nvote "}`).body, `{"pinned":true,"muted":false,"name":"The vote"}`+"\n")
	s.want(http.StatusOK, "PATCH /api/v1/topics/launch", `{"muted":true}`)
	equal(t, "all", s.topics(""), "vote strike launch attack")
	equal(t, "not muted", s.topics("muted=false"), "vote strike attack")
	equal(t, "by its new name", s.topics("q=vote"), "vote")
	equal(t, "hooks are silent", s.silenced("launch"), true)
	equal(t, "so is the feed", strings.Contains(s.text(atomPath), "Rocket"), false)

	s.want(http.StatusOK, "PATCH /api/v1/topics/flood", `{"pinned":true}`)
	equal(t, "a pin outlasts its story", list(get[newsroom.Front](s, "/api/v1/topics").Quiet, func(q newsroom.Quiet) string { return q.Label }), "river, flood")
	contains(t, s.text("/"), "Pinned, and quiet")

	s.want(http.StatusNotFound, "PATCH /api/v1/topics/nothing", `{}`)
	for _, body := range []string{"", `{"pined":true}`, `{"muted":"yes"}`, `{"name":"` + strings.Repeat("x", 121) + `"}`, strings.Repeat(" ", largestBody) + "{}"} {
		s.want(http.StatusBadRequest, "PATCH /api/v1/topics/vote", body)
	}
}

func TestArticlesArePaged(t *testing.T) {
	s := newSite(t, Settings{})
	for query, want := range map[string]int{
		"": 25, "q=dock+OR+docker": 9, "lang=ru": 2, "topic=ferry": 12, "topic=strike&q=talks": 3, "at=" + hour(1): 12, "from=" + hour(1) + "&to=" + hour(7): 8,
	} {
		seen, last := map[string]bool{}, time.Now().AddDate(100, 0, 0)
		for page := (newsroom.Articles{}); len(seen) == 0 || page.Next != ""; {
			page = get[newsroom.Articles](s, "/api/v1/articles?limit=4&"+query+"&cursor="+page.Next)
			if len(page.Articles) == 0 {
				t.Fatalf("%s: an empty page", query)
			}
			for _, a := range page.Articles {
				if seen[a.ID] || a.Published.After(last) {
					t.Fatalf("%s: %s is repeated or out of order", query, a.ID)
				}
				seen[a.ID], last = true, a.Published
			}
		}
		equal(t, query, len(seen), want)
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	s := newSite(t, Settings{})
	for _, path := range []string{
		"topics?at=soon", "topics?limit=0", "topics?limit=99999", "topics?sort=best", "topics?muted=perhaps", "topics?q=" + strings.Repeat("a", 201),
		"articles?cursor=abc", "events?cursor=-1", "events?type=exploded", "events/stream?cursor=x", "rubrics?top=-1", "articles.csv?from=03/04/2026",
		"topics?as_of=2026-03-10", "articles?type=emerged", "events/stream?at=2026-03-10",
	} {
		_, query, _ := strings.Cut(path, "?")
		name, _, _ := strings.Cut(query, "=")
		contains(t, s.want(http.StatusBadRequest, "GET /api/v1/"+path, "").body, `{"error":"`+name+"=")
	}
	contains(t, s.want(http.StatusNotFound, "GET /api/v1/topics?desk=sport", "").body, "news, world")
	contains(t, s.want(http.StatusNotFound, "GET /nothing", "", "Accept", "text/html").body, "<h1>Not Found")
}

func TestCSVStaysText(t *testing.T) {
	s := newSite(t, Settings{})
	for path, rows := range map[string]int{"/api/v1/topics.csv": 5, "/api/v1/articles.csv": 26} {
		text, marked := strings.CutPrefix(s.text(path), "\ufeff")
		records := must(csv.NewReader(strings.NewReader(text)).ReadAll())
		equal(t, path, fmt.Sprint(len(records), marked), fmt.Sprint(rows, true))
		contains(t, text, "'=1+1 <script>", "Выборы")
		for _, record := range records {
			for _, cell := range record {
				for part := range strings.SplitSeq(cell, ";") {
					if strings.IndexAny(strings.TrimLeft(part, `" `), "=+-@") == 0 {
						t.Errorf("%s: %q could be a formula", path, cell)
					}
				}
			}
		}
	}
}

func TestAtomIsReadByAFeedReader(t *testing.T) {
	s := newSite(t, Settings{})
	feed := must(gofeed.NewParser().ParseString(s.text(atomPath)))
	equal(t, "links", list(feed.Items, func(it *gofeed.Item) string { return strings.TrimPrefix(it.Link, s.url+"/topics/") }), "launch?alert="+hour(8)+" attack?alert="+hour(7)+" flood?alert="+hour(1)+" strike?alert="+hour(1))
	equal(t, "title", feed.Items[0].Title, "Rocket launch is delayed")
	if content := feed.Items[1].Content; strings.Contains(content, "<script") || strings.Contains(content, "href") {
		t.Errorf("markup got into %q", content)
	}
}

func TestRubrics(t *testing.T) {
	s := emptySite(t, Settings{})
	fill(t, s.db, newstest.News(1, start, 12))
	for _, query := range []string{"", "at=" + hour(6), "from=" + hour(2) + "&to=" + hour(9), "q=outlet1"} {
		c := get[newsroom.Contents](s, "/api/v1/rubrics?limit=2&"+query)
		articles := get[newsroom.Articles](s, "/api/v1/articles?limit=1000&"+query).Articles
		if c.Articles != len(articles) || len(c.Rubrics) == 0 || len(c.Rubrics[0].Articles) != 2 {
			t.Fatalf("%s: %d rubrics of %d articles, where the list has %d", query, len(c.Rubrics), c.Articles, len(articles))
		}
		first := c.Rubrics[0]
		contains(t, s.text("/rubrics?rubric="+first.ID+"&"+query), first.Name+"</h1>", first.Articles[0].Title)
		whole := get[newsroom.Contents](s, "/api/v1/rubrics?limit=1000&"+query).Rubrics[0]
		equal(t, "a kept tree is not cut by an earlier limit", len(whole.Articles), first.Size)
	}
}

func TestHealthOfFeedsAndHooks(t *testing.T) {
	s := newSite(t, Settings{})
	feeds := get[sources](s, "/api/v1/feeds").Desks[0].Feeds
	equal(t, "feeds", list(feeds, func(f feedHealth) string { return f.State }), "failing stale waiting ok")
	contains(t, s.text("/feeds"), "Good Gazette", "no broker answers", "commits are failing", "Send again")

	s.want(http.StatusBadRequest, "POST /api/v1/hooks/dismiss", "")
	contains(t, s.want(http.StatusOK, "POST /api/v1/hooks/resend?hook=pager", "").body, `"count":1`)
	equal(t, "queued", list(get[outbox](s, "/api/v1/hooks").Refused, func(r store.Refusal) string { return fmt.Sprint(r.Queued) }), "true")
	must(0, s.db.Retire("pager"))
	contains(t, s.want(http.StatusConflict, "POST /api/v1/hooks/resend?hook=pager", "").body, "removed from the config")
	equal(t, "queued for nobody", get[outbox](s, "/api/v1/hooks").Refused[0].Queued, false)
	s.want(http.StatusOK, "POST /feeds/dismiss", "hook=pager&position=1")
	equal(t, "dismissed", len(get[outbox](s, "/api/v1/hooks").Refused), 0)
}

func TestEmptyPagesSayWhatToDo(t *testing.T) {
	s := emptySite(t, Settings{Demo: true})
	contains(t, s.text("/"), "Waiting for the first window", "All of this news is invented")
	contains(t, s.text("/rubrics"), "Nothing to sort yet")
	contains(t, s.text("/feeds"), "--hook URL")
	contains(t, s.text("/api/v1/topics"), `"topics":[]`)
	storetest.NewScript(t, s.db, "news", start).Close(1)
	contains(t, s.text("/"), "No articles in this window")
	contains(t, s.text("/?q=rare"), "No stored article fits this search")
	contains(t, s.text("/?at=2001-01-01"), "Nothing is known that early")
}
