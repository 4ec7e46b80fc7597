package web

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

func TestAnEditorRunsTheDeskInABrowser(t *testing.T) {
	ctx := newBrowser(t)
	for name, test := range map[string]func(tab){
		"threads": threads, "summaries": summaries, "briefing": briefing, "watch words": watchWords, "standing mutes": standingMutes,
		"rivals": rivals, "merging": merging, "taking an article out": takingOut, "moving": moving, "languages": languages,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, Settings{})
			log := storetest.Export(t, s.db, store.Events)
			test(tab{s, ctx})
			equal(t, "the log begins as it did", storetest.Export(t, s.db, store.Events)[:len(log)], log)
		})
	}
}

func threads(b tab) {
	for i := range 5 {
		story := b.news.Story(fmt.Sprint("day", i), "port").Report(fmt.Sprint("Day ", i), 2).Raise(lineage.Emerged)
		story.Thread = b.strike.Thread
		b.news.Close(1)
	}
	b.open("/?desk=news")
	b.awaitTexts("#eports :is(h2, h3, .rest a:first-child)", "docks, strike|Dockers strike over pay|Day 4|Day 3|Day 2|All 7 in this window")
	b.click("#eports .rest a")
	b.awaitRows("strike day4 day3 day2 day1 day0 launch")

	b.click("#openports")
	b.awaitTexts(".developments li:nth-child(-n+3) :is(time, h3, .facts span:not(.mark))",
		"00:30|Dockers strike over pay|first in Outlet1|10 publishers, 12 articles|00:30|River floods the old town|first in Outlet1|4 publishers, 4 articles|"+
			"07:30|Rocket launch is delayed|first in Outlet1|4 publishers, 4 articles")
	b.click("#rename")
	b.press("The ports\r")
	b.awaitTexts("h1", "The ports")
	contains(b.t, b.text(b.eval(`$('#following a').getAttribute('href')`)), "trackerd: The ports", "Day 4", "River floods")
	b.act("#mute", "Muted the thread “The ports”.")
	b.open("/")
	b.awaitRows("attack vote")
	b.click("#muted")
	b.awaitTexts("#tstrike .mark.faded", "muted by The ports")
	b.act("#muteports", "Unmuted the thread “The ports”.")
	b.open("/?sort=newest&desk=news")
	b.act("#pinports", "Pinned the thread “The ports”.")
}

func briefing(b tab) {
	b.news.Story("quake", "quake").Report("Quake hits the coast", 9).Raise(lineage.Emerged)
	b.news.Story("gossip", "gossip").Report("Too small to alert", 2)
	storm := b.news.Story("storm", "storm").Report("Storm passes", 5).Raise(lineage.Emerged)
	b.news.Close(2)
	b.news.Story("fire", "fire").Report("Fire at the mill", 5).Raise(lineage.Emerged)
	b.strike.Report("Pickets grow", 6)
	storm.Raise(lineage.Faded).Gone = true
	b.news.Close(1)

	b.open("/briefing?desk=news&period=3h")
	b.awaitTexts("#Broke h4", "Quake hits the coast|Fire at the mill|Storm passes")
	b.open("/briefing?desk=news&since=" + hour(10))
	b.awaitTexts(".rule, .item :is(h3, h4)", "Broke|Fire at the mill|Developed|docks, strike|Dockers strike over pay|Ended|Storm passes")
	b.awaitTexts("#Developed .facts span", "16 publishers|6 new articles")

	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}))
	b.await(`[$('.masthead').checkVisibility(), $('.filters').checkVisibility(), $('h4').checkVisibility()]`, "false,false,true")
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "screen"}))
}

func watchWords(b tab) {
	b.open("/edits")
	b.run(chromedp.SendKeys(chromedp.CSS("#words"), "rockets\r"))
	b.awaitTexts("#preview b", "1|1 story")
	b.act("#add-rule", "Watching “rockets”.")
	b.news.Story("small", "test").Report("A small rocket is tested", 2)
	b.news.Close(1)
	b.open("/?tag=rockets")
	b.awaitRows("launch small")
	b.awaitTexts("#latest :is(a, .tag)", "rockets|Rocket launch is delayed")
	b.open("/briefing")
	b.awaitTexts("#Brokesmall .tag", "rockets")
}

func standingMutes(b tab) {
	b.open("/edits?words=flood+OR+rocket")
	b.click("#try-mute")
	b.awaitTexts("#add-rule", "Mute these")
	b.awaitTexts("#preview h3", "Rocket launch is delayed|Rocket launch is delayed|River floods the old town")
	b.act("#add-rule", "Muted stories about “flood OR rocket”.")

	b.news.Story("later", "flood").Report("Floods return", 5).Raise(lineage.Emerged)
	b.news.Story("passing", "vote").Report("Town votes", 4).Report("Town votes after the flood", 2).Raise(lineage.Emerged)
	b.news.Close(1)
	equal(b.t, "silenced", fmt.Sprint(b.silenced("later"), b.silenced("passing")), "true false")
	b.open("/?desk=news&muted=true")
	b.awaitRows("later launch")
	b.act("#pinlater", "Pinned “Floods return”.") // which outweighs the rule
	b.awaitRows("launch")

	b.open("/edits")
	b.act("#rules li button", "No longer muting “flood OR rocket”.")
	b.act("#undo", "Muted stories about “flood OR rocket”.")
	b.awaitTexts("#rules li a", "flood OR rocket")
}

func rivals(b tab) {
	b.open("/")
	b.awaitTexts("#missed", "Name our outlet")
	b.want(http.StatusBadRequest, "GET /api/v1/topics?missed=true", "")
	b.want(http.StatusOK, "PATCH /api/v1/publishers/outlet5.example", `{"ours":true,"name":"The Daily"}`)
	b.awaitTexts("#missed", "Not covered by us")
	b.click("#missed")
	b.awaitRows("launch attack vote")
	b.click("#missed")
	b.awaitRows("strike launch attack vote")
	b.run(chromedp.SendKeys(chromedp.CSS("#publisher"), "t"))
	b.awaitRows("strike")

	b.want(http.StatusOK, "PATCH /api/v1/publishers/outlet4.example", `{"joined":"outlet3.example"}`)
	b.open("/")
	b.awaitTexts("#tlaunch .figures b", "3 publishers")
}

func merging(b tab) {
	b.open("/topics/launch")
	b.click("#correct")
	b.act("#mergestrike", "Merged “Rocket launch is delayed” into “Dockers strike over pay”.")
	b.awaitTexts(".lead .facts b", "16|10|16")

	// It lasts as both grow, and as one is absorbed by a story of its own size.
	other := b.news.Story("scrub", "scrub").Report("Launch is scrubbed", 3)
	b.news.Close(1)
	b.launch.Join(other)
	b.strike.Report("Pickets grow", 1)
	b.news.Close(1)
	b.open("/?desk=news")
	b.awaitRows("strike attack")
	b.open("/topics/launch")
	b.awaitTexts("h1, .lead .facts span:nth-of-type(1) b", "Dockers strike over pay|20")

	b.open("/edits")
	b.awaitTexts("#corrections li div", "Rocket launch is delayed is part of Dockers strike over pay")
	b.act("#corrections li button", "Took the correction back.")
	b.open("/?desk=news")
	b.awaitRows("strike scrub attack")
}

func takingOut(b tab) {
	b.launch.Report("Launch is scrubbed", 2)
	b.news.Close(1)
	b.open("/topics/launch")
	b.act(`[value=news19]`, "Took “Rocket launch is delayed” out of its story.")
	b.awaitTexts(".lead .facts b", "5|5|5")
	b.launch.Join(b.strike)
	b.news.Close(1)
	equal(b.t, "in its heir", get[newsroom.Articles](b.site, "/api/v1/articles?topic=strike&q=rocket").Total, 3)
	b.press("z")
	b.awaitTexts("h1", "Dockers strike over pay")
	equal(b.t, "undone", get[newsroom.Articles](b.site, "/api/v1/articles?topic=strike&q=rocket").Total, 4)
}

func moving(b tab) {
	b.news.Thread("space", "space", b.news.Story("orbit", "rocket", "orbit").Report("Probe reaches orbit", 3))
	b.news.Close(1)
	b.open("/topics/launch/correct")
	b.awaitTexts(".lines li:first-child h3", "Probe reaches orbit")
	b.act("#out", "Took “Rocket launch is delayed” out of its thread.")
	b.awaitTexts(".notice", "It is in no thread.")
	b.act("#moveorbit", "Moved “Rocket launch is delayed” into the thread “space”.")
	b.open("/threads/space")
	b.awaitTexts(".developments h3", "Rocket launch is delayed|Probe reaches orbit")
	b.open("/threads/ports")
	b.awaitTexts(".developments h3", "Dockers strike over pay|River floods the old town")
}

func languages(b tab) {
	inPolish := func(it *window.Item) { it.Lang, it.Source = "pl", "pl-"+it.Source }
	start := b.news.Story("start", "rakieta").Report("Start rakiety opóźniony", 5, inPolish).Raise(lineage.Emerged)
	sejm := b.news.Story("sejm", "sejm").Report("Sejm obraduje", 4, inPolish).Raise(lineage.Emerged)
	start.Lang, sejm.Lang, start.Thread = "pl", "pl", b.launch.Thread
	start.Counterparts, b.launch.Counterparts = []uint64{b.launch.Number}, []uint64{start.Number}
	b.news.Close(1)

	b.open("/?desk=news")
	b.awaitRows("launch strike sejm attack")
	b.awaitTexts("#tlaunch :is(h3, .coverage, .figures b)", "Rocket launch is delayed|en 4 · first|pl 5|9 publishers")
	b.await(`$$('#latest li').map(alert => alert.dataset.topic).slice(0, 3)`, "sejm,strike,launch")
	b.click("#abroad")
	b.awaitRows("sejm")
	b.open("/?desk=news&reader=pl")
	b.awaitRows("start strike sejm attack")
	b.act("#mutestart", "Muted “Start rakiety opóźniony”.")
	b.awaitRows("strike sejm attack")
	b.act("#undo", "Unmuted “Start rakiety opóźniony”.")

	b.act("#mutestart", "Muted “Start rakiety opóźniony”.")
	later := b.news.Story("depart", "fusée").Report("La fusée attendra", 3, func(it *window.Item) { it.Lang = "fr" })
	later.Lang, later.Thread, later.Counterparts = "fr", start.Thread, []uint64{b.launch.Number}
	b.launch.Counterparts = append(b.launch.Counterparts, later.Number)
	b.news.Close(1)
	equal(b.t, "a language that joins later is muted too", b.topics("desk=news&muted=true"), "start launch depart")
	b.want(http.StatusOK, "PATCH /api/v1/topics/depart", `{"muted":false}`)
	equal(b.t, "and any unmutes all", b.topics("muted=true"), "")

	b.open("/topics/start/correct")
	b.act("#out", "Took “Start rakiety opóźniony” out of its thread.")
	b.open("/?desk=news")
	b.awaitRows("launch strike start sejm attack")
}

func TestNewsThatOvertakesAStoryLeadsItsThread(t *testing.T) {
	s := newSite(t, Settings{})
	lead := func() string { return get[newsroom.Entries](s, "/api/v1/entries").Entries[0].Topics[0].ID }
	equal(t, "while it is small", lead(), "strike")
	s.launch.Report("Launch is scrubbed", 2)
	s.news.Close(1)
	equal(t, "once it is nearly as large", lead(), "launch")
}

func summaries(b tab) {
	b.launch.Report("Rocket launch is delayed", 3, func(it *window.Item) {
		it.Body = "Engineers found a leaking fuel valve on the rocket shortly before the launch was due to begin on Tuesday."
	})
	b.news.Close(1)
	for _, path := range []string{"/", "/topics/launch", "/threads/ports", "/briefing?period=2h"} {
		b.open(path)
		b.await(`[$('.summary bdi').textContent.slice(0, 15), $('.summary a').host === $('.summary a').textContent.toLowerCase() + '.example']`, "Engineers found,true")
	}
}

func TestAHookFollowsAThread(t *testing.T) {
	s := newSite(t, Settings{})
	heard := func(followed string) (ids string) {
		must(0, s.db.View(func(tx *store.Tx) error {
			for _, id := range []string{"strike", "launch", "attack"} {
				if newsroom.Wanted(tx, lineage.Event{Subject: id, Time: tx.Desk("news").State.End}, []string{followed}) {
					ids += id + " "
				}
			}
			return nil
		}))
		return ids
	}
	equal(t, "by its id", heard("ports"), "strike launch ")
	equal(t, "by the id of one folded into it", heard("boats"), "strike launch ")
	equal(t, "nothing is pinned", heard(newsroom.Pinned), "")
	s.want(http.StatusOK, "PATCH /api/v1/threads/ports", `{"pinned":true}`)
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"move","topic":"launch"}`)
	equal(t, "pinned, less what was moved out", heard(newsroom.Pinned), "strike ")
	s.want(http.StatusOK, "POST /api/v1/rules", `{"kind":"watch","q":"rocket"}`)
	equal(t, "watched", heard(newsroom.Watched), "launch ")
}

func TestBadRulesAndCorrectionsAreRefusedWithTheirCause(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusOK, "POST /api/v1/rules", `{"kind":"mute","q":"Wordle"}`)
	for body, cause := range map[string]string{
		`{"kind":"mute","q":" wordle "}`: "already there", `{"kind":"mute","q":" "}`: "some words", `{"kind":"mute","q":"-sport"}`: "some words", `{"q":"x"}`: "kind",
	} {
		contains(t, s.want(http.StatusBadRequest, "POST /api/v1/rules", body).body, cause)
	}
	for body, cause := range map[string]string{
		`{"kind":"merge","topic":"strike","into":"ferry"}`:     "already one story",
		`{"kind":"merge","topic":"ferry","into":"launch"}`:     "small part of another",
		`{"kind":"merge","topic":"vote","into":"launch"}`:      "different desks",
		`{"kind":"remove","topic":"launch","article":"news1"}`: "not in that story",
		`{"kind":"move","topic":"launch","thread":"ports"}`:    "already there",
		`{"kind":"merge","topic":"launch","article":"news19"}`: "a correction is",
	} {
		contains(t, s.want(http.StatusBadRequest, "POST /api/v1/corrections", body).body, cause)
	}
	s.want(http.StatusNotFound, "POST /api/v1/corrections", `{"kind":"move","topic":"launch","thread":"nothing"}`)
	s.want(http.StatusNotFound, "POST /api/v1/corrections", `{"kind":"remove","topic":"ports","article":"x"}`)
	contains(t, s.text("/edits?words=-sport"), "some words", `id="words"`)
	s.want(http.StatusNotFound, "DELETE /api/v1/corrections/1", "")
}

func TestAMergeKeepsThePartsPinAndName(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusOK, "PATCH /api/v1/topics/launch", `{"pinned":true,"name":"Mine"}`)
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"merge","topic":"launch","into":"attack"}`)
	whole := func() newsroom.Topic { return get[newsroom.History](s, "/api/v1/topics/attack").Topic }
	equal(t, "merged", whole().Edit, store.Edit{Pinned: true, Name: "Mine"})
	s.want(http.StatusOK, "PATCH /api/v1/topics/attack", `{"pinned":false,"name":""}`)
	equal(t, "taken off", whole().Edit, store.Edit{})
}

func TestAMergeIntoALaterStoryAddsOnlyWhatIsNew(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"merge","topic":"attack","into":"launch"}`)
	equal(t, "added", get[newsroom.Front](s, "/api/v1/topics?q=rocket&since="+hour(7)).Topics[0].Added, 4)
}

func TestAnArticleIsTakenOutWithItsCopies(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"remove","topic":"strike","article":"news13"}`)
	equal(t, "left", get[newsroom.Articles](s, "/api/v1/articles?topic=strike&q=talks").Total, 0)
}

func TestAMergeNeverDragsABigStoryAlong(t *testing.T) {
	s := newSite(t, Settings{})
	sideline := s.news.Story("sideline", "march").Report("March", 2)
	s.news.Close(1)
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"merge","topic":"sideline","into":"launch"}`)
	s.want(http.StatusOK, "POST /api/v1/corrections", `{"kind":"merge","topic":"attack","into":"sideline"}`)
	sideline.Join(s.strike)
	s.news.Close(1)
	equal(t, "topics", s.topics("desk=news"), "strike launch attack")
}
