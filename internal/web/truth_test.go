package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

func TestPagesTellTheTruthInTwoBrowsers(t *testing.T) {
	one, two := newBrowser(t), newBrowser(t)
	for name, test := range map[string]func(a, b tab){
		"an edit in a past view": editInThePast, "a double click": doubleClick, "another's edits": anothersEdits,
		"a row changes whole": rowChangesWhole, "fields": fieldsOutlastUpdates, "a hung daemon": hungDaemon, "two zones": twoZones,
		"links in a past view": linksInThePast, "an alert's link": alertLink, "the focus": focusStays, "rubrics": rubricRange,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, Settings{})
			test(tab{s, one}, tab{s, two})
		})
	}
}

func editInThePast(b, _ tab) {
	b.open("/?at=" + hour(2))
	b.act("#muteferry", "Muted “Ferries halt in the harbour”. What it later merged into is unchanged.")
	b.awaitRows("strike flood")
	equal(b.t, "its heir", b.silenced("strike"), false)
	b.eval(`($('#muteflood').click(), $('#muteflood').click())`)
	b.awaitRows("strike")
	b.press("z")
	b.awaitRows("strike flood")

	b.act("#muteflood", "Muted “River floods the old town”.")
	b.open("/edits")
	b.awaitTexts("#edited .facts", "story from 10 Mar, since merged|story from 10 Mar, since faded")
	b.click("#editferry a")
	b.awaitTexts("h1, #mute", "Ferries halt in the harbour|Muted")

	b.open("/?at=" + hour(2))
	b.stop()
	b.act("#pinstrike", "")
	b.awaitTexts("#notice.failed > div", "trackerd did not answer, so this may not have been done.")
}

func doubleClick(b, _ tab) {
	b.open("/?desk=news&sort=newest")
	b.news.Story("fire", "fire").Report("Fire", 2)
	b.news.Story("smoke", "smoke").Report("Smoke", 2)
	b.news.Close(1)
	b.press("u")
	b.awaitRows("fire smoke launch strike attack")
	var x, y float64
	must(fmt.Sscanf(b.eval(`(box => [box.x + 9, box.y + 9])($('#mutefire').getBoundingClientRect())`), "%f,%f", &x, &y))
	click := func(count int64) {
		for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			must(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: count}))
		}
	}
	click(1)
	b.awaitRows("smoke launch strike attack")
	b.await(fmt.Sprintf(`document.elementFromPoint(%f, %f).closest('button').id`, x, y), "mutesmoke")
	click(2)
	b.act("#pinstrike", "Pinned “Dockers strike over pay”.") // it is taken after any second mute
	b.awaitRows("strike launch smoke attack")
}

func anothersEdits(a, b tab) {
	a.open("/")
	b.open("/topics/attack")
	b.click("#rename")
	b.press("Odd one\r")
	b.act("#pin", "Pinned “Odd one”.")
	a.await(`[$('#tattack .label').textContent, $('#pinattack').ariaPressed, $('#waiting').textContent]`, "Odd one,true,Show the changes")
	a.awaitRows("strike launch attack vote") // nothing has moved
	a.click("#waiting")
	a.awaitRows("attack strike launch vote")
	a.act("#mutevote", "Muted “Выборы мэра перенесены”.")
	b.open("/")
	a.press("z")
	b.awaitTexts("#waiting", "Show 1 new story")
}

func rowChangesWhole(b, _ tab) {
	b.open("/")
	b.run(chromedp.Focus(chromedp.CSS("#latest a")))
	b.launch.Report("Launch is scrubbed", 1).Headline = 24
	b.launch.Raise(lineage.Surged)
	b.news.Close(1)
	b.awaitTexts("#tlaunch h3, #tlaunch .figures b, #latest li:first-child a", "Launch is scrubbed|5 publishers|Launch is scrubbed")
	b.await(`document.activeElement.closest('#latest') !== null`, "true")
	b.await(`$('#tlaunch').classList[1] === $('.band[data-topic=launch]').classList[1]`, "true")
}

func fieldsOutlastUpdates(front, briefing tab) {
	front.open("/")
	front.run(chromedp.Focus(chromedp.CSS("#date")))
	briefing.open("/briefing")
	briefing.await(`$('#from').value`, "2026-03-10T00:00")
	briefing.eval(`($('#from').value = '2026-03-09T22:00', $('#from').dispatchEvent(new Event('input', {bubbles: true})))`)
	front.news.Close(1)
	front.await(`$('#moment').dateTime`, hour(9))
	front.await(`($('#date').blur(), location.search)`, "")
	briefing.await(`[$('#from').defaultValue === $('#from').value, $('.dateline p').textContent.includes(' 01:00'), $('#from').value]`, "false,true,2026-03-09T22:00")
}

func hungDaemon(b, _ tab) {
	var hung atomic.Bool
	over := make(chan struct{})
	daemon := httputil.NewSingleHostReverseProxy(must(url.Parse(b.url)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hung.Load() {
			<-over
			return
		}
		daemon.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	defer close(over)
	defer b.run(chromedp.Navigate("about:blank"))
	for _, path := range []string{"/topics/strike", "/feeds"} {
		b.run(chromedp.Navigate(proxy.URL + path))
		b.eval(`(window.patient = AbortSignal.timeout, AbortSignal.timeout = () => patient.call(AbortSignal, 100))`)
		hung.Store(true)
		b.await(`[$('#offline').checkVisibility(), $('#status').checkVisibility({visibilityProperty: true})]`, "true,false")
		b.eval(`AbortSignal.timeout = patient`)
		hung.Store(false)
		b.await(`$('#offline').checkVisibility()`, "false")
	}
}

func twoZones(london, newYork tab) {
	for zone, b := range map[string]tab{"Europe/London": london, "America/New_York": newYork} {
		setZone(b.ctx, zone)
		defer setZone(b.ctx, "UTC")
		b.open("/")
		b.await(`$('h1 small').textContent`, map[string]string{"Europe/London": "GMT", "America/New_York": "EDT"}[zone])
	}
	newYork.awaitTexts("#moment span", "04:00")
	newYork.eval(`($('#date').value = '2026-03-09T22:00', $('#when').requestSubmit())`)
	newYork.await(`new URLSearchParams(location.search).get('at')`, hour(2))
	london.open("/" + newYork.eval(`location.search`))
	london.awaitTexts("#moment span", "02:00")
	london.awaitRows("strike flood ferry")
}

func linksInThePast(b, _ tab) {
	const today = `$$('main a[href^="/"]').map(a => a.getAttribute('href')).filter(href => !/at=|^\/(feeds|edits|publishers|api)/.test(href))`
	b.open("/topics/strike?at=" + hour(7))
	b.await(today, "/topics/strike") // "See it now"
	b.open("/threads/ports?at=" + hour(7))
	b.await(today, "/threads/ports")
	b.open("/briefing?at=" + hour(7))
	b.await(today, "")

	// A story that split off and merged back has a page of its own only in the past.
	b.launch.Join(b.strike)
	b.news.Close(1)
	b.open("/topics/strike")
	b.click(".family .child a")
	b.awaitTexts("h1", "Rocket launch is delayed")
}

func alertLink(b, _ tab) {
	b.launch.Report("Launch is scrubbed", 2)
	b.news.Close(1)
	b.launch.Join(b.strike)
	b.news.Close(1)
	b.open("/")
	b.click(`#latest [data-topic=launch] a`)
	b.awaitTexts("h1", "Dockers strike over pay")
	b.awaitTexts("#raised h3 a", strings.TrimSuffix(strings.Repeat("Rocket launch is delayed|", 4), "|"))
}

func focusStays(b, _ tab) {
	b.open("/?limit=1")
	b.click("#more")
	b.await(`[$$('.entry').length, document.activeElement.id]`, "3,openattack")
	b.act("#pinvote", "Pinned “Выборы мэра перенесены”.")
	b.await(`[$('.story').id, document.activeElement.id]`, "tvote,pinvote")
	b.run(chromedp.SendKeys(chromedp.CSS("#desk"), "n"))
	b.await(`[$$('.entry').length, document.activeElement.id]`, "2,desk")
	b.run(chromedp.Focus(chromedp.CSS("#earlier")))
	b.press("\r[[[[[")
	b.await(`[$('#moment').dateTime, document.activeElement.id]`, hour(2)+",earlier")
	b.eval(`history.back()`)
	b.awaitRows("vote strike launch attack")
}

func rubricRange(b, _ tab) {
	b.open("/rubrics?from=" + hour(1) + "&to=" + hour(8))
	b.run(chromedp.SendKeys(chromedp.CSS("#search"), "dock OR ports\r"))
	b.await(`/for 4 articles.* 1 fit no rubric/s.test($('.dateline p').textContent)`, "true")
	b.click("#unfiled")
	b.awaitTexts(".articles a", "Ports stand idle")
}

func TestOnlyFreshNewsIsCalledLive(t *testing.T) {
	contains(t, newSite(t, Settings{}).text("/briefing"), "No window for")
	s := emptySite(t, Settings{})
	storetest.NewScript(t, s.db, "news", time.Now().Add(-time.Hour)).Close(1)
	contains(t, s.text("/briefing"), ">Live<")
}

func TestARenamedDeskShowsOnlyInThePast(t *testing.T) {
	s := newSite(t, Settings{})
	must(0, s.db.SetRunning([]string{"home"}))
	equal(t, "until the new one has a window", s.topics(""), "strike launch attack vote")
	home := storetest.NewScript(t, s.db, "home", start.Add(8*time.Hour))
	home.Story("again", "dock").Report("Dockers strike over pay", 6, func(it *window.Item) { it.ID = fmt.Sprint("news", it.Number) })
	home.Close(1)
	equal(t, "articles that both have", get[newsroom.Articles](s, "/api/v1/articles?q=dockers").Total, 6)
	equal(t, "after", s.topics(""), "again")
	equal(t, "before", s.topics("at="+hour(8)), "strike launch attack vote")
	equal(t, "by name", s.topics("desk=world"), "vote")
}

func TestTheGraphKeepsItsSpanAsDesksTakeTurns(t *testing.T) {
	s := emptySite(t, Settings{})
	var articles []stream.Article
	for _, a := range newstest.News(1, start, 80) {
		a.Desk = "quick"
		articles = append(articles, a)
		a.Desk = "daily"
		articles = append(articles, a)
	}
	must(0, tracker.Replay(t.Context(), newstest.Each(articles), tracker.ReplayOptions{
		Store: s.db, Events: io.Discard, Settings: func(desk string) lineage.Settings {
			settings := window.Defaults()
			settings.Hop = 2 * time.Hour
			if desk == "quick" {
				settings.Length, settings.Hop = 6*time.Hour, time.Hour
			}
			return lineage.Settings{Desk: desk, Window: settings}
		},
	}))
	for _, at := range []string{hour(76), hour(77)} { // both have just closed, and then only the quick one
		flow := get[newsroom.Flow](s, "/api/v1/flow?at="+at)
		equal(t, "the span at "+at, flow.To.Sub(flow.From), 72*time.Hour)
	}
}

func TestLimitsApplyAfterMuting(t *testing.T) {
	s := newSite(t, Settings{})
	for _, id := range []string{"launch", "attack"} {
		s.want(http.StatusOK, "PATCH /api/v1/topics/"+id, `{"muted":true}`)
	}
	var topics []string
	for page := (newsroom.Alerts{}); topics == nil || page.Next != ""; {
		page = get[newsroom.Alerts](s, "/api/v1/alerts?type=emerged&limit=1&cursor="+page.Next)
		topics = append(topics, page.Alerts[0].Topic)
	}
	equal(t, "alerts", strings.Join(topics, " "), "flood strike")
	equal(t, "Atom", strings.Count(s.text(atomPath+"?limit=2"), "<entry>"), 2)
	contains(t, s.text("/"), "/api/v1/topics.csv?muted=false")
}

func TestAFormWorksWithoutTheScript(t *testing.T) {
	s := newSite(t, Settings{})
	done := s.want(http.StatusOK, "POST /topics/launch", "muted=true", "Referer", s.url+"/?sort=rising")
	contains(t, done.body, `name="muted" value="false"`, `href="/?sort=rising"`)
	contains(t, s.want(http.StatusOK, "POST /topics/launch", "muted=false&back=//elsewhere.example").body, `href="/">Go on`)
}
