package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
)

// A tab is Chromium, pointed at a site.
type tab struct {
	*site
	ctx context.Context
}

// newBrowser starts Chromium with an empty profile, for as long as the test runs.
func newBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(must(path, err)), chromedp.WSURLReadTimeout(time.Minute), chromedp.WindowSize(1280, 800))
	for _, flag := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("accept-lang", "en"))
	options = append(options, chromedp.IgnoreCertErrors) // a test's TLS proxy signs for itself
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // as root, it starts no other way
	}
	ctx, cancel := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	// A headless tab is hidden unless told otherwise, and a hidden page seldom polls.
	must(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	setZone(ctx, "UTC")
	return ctx
}

func setZone(ctx context.Context, zone string) {
	must(chromedp.Call(ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone}))
}

func TestInABrowser(t *testing.T) {
	ctx := newBrowser(t)
	for name, test := range map[string]func(tab){
		"hostile text": hostileText, "live updates": liveUpdates, "keyboard": keyboard, "time travel": timeTravel,
		"since I last looked": sinceILastLooked, "reader's preferences": preferences, "phone": phone,
		"a story grows": storyGrows, "hidden tab": hiddenTab,
	} {
		t.Run(name, func(t *testing.T) { test(tab{newSite(t, Settings{}), ctx}) })
	}
	t.Run("first window", func(t *testing.T) { firstWindow(tab{emptySite(t, Settings{}), ctx}) })
	t.Run("sign in", func(t *testing.T) { signIn(tab{newSite(t, Settings{Token: token}), ctx}) })
}

func (b tab) run(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) open(path string)      { b.t.Helper(); b.run(chromedp.Navigate(b.url + path)) }
func (b tab) press(keys string)     { b.t.Helper(); b.run(chromedp.KeyEvent(keys)) }
func (b tab) click(selector string) { b.t.Helper(); b.run(chromedp.Click(chromedp.CSS(selector))) }

// await waits for an expression to give some text, on this page or the next.
func (b tab) await(expression, want string) {
	b.t.Helper()
	var got string
	var err error
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-time.After(10 * time.Millisecond) {
		got, err = chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.readyState === 'complete' ? String("+expression+") : 'loading'"))
		if err == nil && got == want {
			return
		}
	}
	b.t.Fatalf("%s: got %q (%v), want %q", expression, got, err, want)
}

// eval runs an expression once, and returns its text.
func (b tab) eval(expression string) string {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))
}

// awaitTexts waits for the texts of all that a selector finds, with bars between them.
func (b tab) awaitTexts(selector, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`$$(%q).map(e => e.textContent.replace(/[\u2068\u2069]/g, '').replace(/\s+/g, ' ').trim()).join('|')`, selector), want)
}

// act presses a button that posts a form, and waits until the page shows the result.
func (b tab) act(selector, receipt string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`$(%q) !== null`, selector), "true")
	b.eval(fmt.Sprintf(`($(%[1]q).focus(), $(%[1]q).click())`, selector))
	b.awaitTexts("#notice .sentence", receipt)
	b.await(`asked`, "0")
}

func (b tab) awaitRows(want string) {
	b.t.Helper()
	b.await(`$$('.story').map(row => row.dataset.topic).join(' ')`, want)
}

func hostileText(b tab) {
	for path, selector := range map[string]string{
		"/": "#tattack h3", "/topics/attack": "h1", "/briefing": "#Brokeattack h4", "/alerts": "li:nth-child(3) h3",
		"/edits?kind=mute&words=script": "#preview h3", "/topics/launch/correct": "#tattack h3", "/?q=script": ".found h3", "/feeds": "td b[dir]",
	} {
		b.open(path)
		b.await(fmt.Sprintf(`$(%q).textContent`, selector), hostile)
		b.await(`[window.hacked, $$('script, img, [href^=javascript]').length]`, ",4") // our scripts and our icon
		b.await(`performance.getEntriesByType('resource').every(r => r.name.startsWith(origin))`, "true")
	}
	// If markup ever did get in, the policy would stop it.
	b.await(`(addEventListener('securitypolicyviolation', () => window.stopped = true), document.body.insertAdjacentHTML('beforeend', '<img src=data: onerror=window.hacked=1>'), [window.stopped, window.hacked])`, "true,")
}

func liveUpdates(b tab) {
	const places = `$$('.story').map(row => row.getBoundingClientRect().top)`
	b.open("/")
	b.await(`$('#status').className`, "status old")
	before := b.eval(places)
	b.news.Story("quake", "quake", "coast").Report("Quake hits the coast", 20).Raise(lineage.Emerged)
	b.launch.Report("Launch is scrubbed", 9)
	b.news.Close(1)

	b.await(`$('#waiting').checkVisibility() && $('#waiting').textContent`, "Show 1 new story")
	b.await(`[$('#tlaunch .figures b').textContent, $('.alerts a').textContent]`, "13 publishers,Quake hits the coast")
	b.await(places, before)
	b.click("#waiting")
	b.awaitRows("quake launch strike attack vote")
	b.stop()
	b.await(`$('#offline').checkVisibility()`, "true")
}

func storyGrows(b tab) {
	b.open("/topics/launch")
	b.launch.Report("Launch is scrubbed", 2)
	b.news.Close(1)
	b.await(`[$('#waiting').checkVisibility() && $('#waiting').textContent, $('.facts b').textContent]`, "Show 2 new articles,6")
	b.click("#waiting")
	b.await(`[$('#waiting').hidden, $('.facts b').textContent]`, "true,6")
	b.launch.Join(b.strike)
	b.news.Close(1)
	b.await(`[location.pathname, $('#waiting').textContent]`, "/topics/launch,Show the story that this has joined")
	b.click("#waiting")
	b.await(`location.pathname`, "/topics/strike")
}

func hiddenTab(b tab) {
	const hide = `(Object.defineProperty(document, 'hidden', {value: %t, configurable: true}), document.dispatchEvent(new Event('visibilitychange')), document.title)`
	b.open("/")
	b.await(`$('#status').className`, "status old")
	b.await(fmt.Sprintf(hide, true), "Stories · trackerd")
	b.news.Story("quake", "quake", "coast").Report("Quake hits the coast", 20).Raise(lineage.Emerged)
	b.launch.Raise(lineage.Surged)
	b.news.Close(1)
	b.await(`(poll(), 'asked')`, "asked")
	b.await(`document.title`, "(2) Stories · trackerd")
	b.await(fmt.Sprintf(hide, false), "Stories · trackerd")
}

func keyboard(b tab) {
	b.open("/")
	b.press("jjjjkp")
	b.awaitRows("launch strike attack vote")
	b.await(`document.activeElement.id`, "openlaunch")
	b.press("jm")
	b.awaitRows("launch attack vote")
	b.await(`document.activeElement.id`, "openattack") // the row that took its place
	b.press("/")
	b.await(`document.activeElement.id`, "search")
	b.press("\bmediator\r") // chromedp types the slash even if its key press is cancelled
	b.await(`$('.found h3').textContent`, "Dock talks resume")

	b.open("/?muted=true")
	b.press("j\r")
	b.await(`[location.pathname, $$('.island text').length, $$('.family li').length, $('details summary').textContent]`, "/topics/strike,3,3,2 copies")
	b.click("details summary")
	b.press("jjj")
	b.await(`document.activeElement.textContent`, "Ferries halt in the harbour") // past the two copies
	b.click("#rename")
	b.press("Port pay\r")
	b.await(`$('.kicker .label').textContent`, "Port pay")
	b.press("m")
	b.await(`$('[data-key=mute]').ariaPressed`, "false")

	b.open("/rubrics")
	b.press("j\r")
	b.await(`new URLSearchParams(location.search).get('rubric')`, "1")
}

func timeTravel(b tab) {
	b.open("/?desk=news")
	b.run(chromedp.Focus(chromedp.CSS("#slider")), chromedp.KeyEvent(kb.Home))
	b.awaitRows("strike flood ferry")
	b.await(`new URLSearchParams(location.search).get('at')`, hour(1))
	b.press("]")
	b.await(`$('#moment').dateTime`, hour(2))
	b.click("#openferry")
	b.await(`$('h1').textContent`, "Ferries halt in the harbour")
	b.open("/?desk=news&at=" + hour(2))
	b.click(".now")
	b.awaitRows("strike launch attack")
	b.run(chromedp.SendKeys(chromedp.CSS("#desk"), "w"))
	b.awaitRows("vote")
}

func sinceILastLooked(b tab) {
	b.open("/")
	b.open("/static/icon.svg") // away from the pages
	b.launch.Report("Launch is scrubbed", 2)
	b.news.Close(1)
	b.await(`(localStorage.left = JSON.stringify({...JSON.parse(localStorage.left), when: 0}), 'an absence')`, "an absence")
	b.open("/")
	b.await(`$$('.unseen').map(row => row.id)`, "tlaunch")
	b.click("#since")
	b.await(`$$('.story .added').map(added => added.textContent)`, "+2 since")
}

func preferences(b tab) {
	setZone(b.ctx, "Asia/Kathmandu")
	defer setZone(b.ctx, "UTC")
	b.open("/")
	b.await(`$('#moment span').textContent`, "13:45")
	light := b.eval(`getComputedStyle(document.body).backgroundColor`)
	b.press("t")
	b.open("/?at=2026-03-10T06:45")
	b.awaitRows("strike flood ferry")
	b.await(`getComputedStyle(document.body).backgroundColor === '`+light+`'`, "false")
}

func phone(b tab) {
	b.run(chromedp.EmulateViewport(360, 700))
	defer b.run(chromedp.EmulateViewport(1280, 800))
	for _, path := range []string{
		"/", "/?at=" + hour(2), "/?q=script", "/topics/strike", "/topics/attack", "/topics/attack/correct", "/threads/ports",
		"/briefing", "/edits?kind=mute&words=script", "/alerts", "/rubrics", "/feeds",
	} {
		b.open(path)
		b.await(`[location.pathname, document.documentElement.scrollWidth <= innerWidth]`, strings.Split(path, "?")[0]+",true")
		b.await(`$$('h1, .story h3, .articles h3, .plot').filter(e => e.checkVisibility() && e.getBoundingClientRect().width < 60).length`, "0")
	}
	b.open("/")
	b.await(`[$('#date').checkVisibility(), $('#latest li').getBoundingClientRect().top < $('.story').getBoundingClientRect().top]`, "true,true")
	b.news.Story("quake", "quake").Report("Quake hits the coast", 20)
	b.news.Close(1)
	b.await(`$('#waiting').getBoundingClientRect().top > $('.masthead').getBoundingClientRect().bottom`, "true")
}

func firstWindow(b tab) {
	b.open("/")
	b.await(`$('h1').textContent`, "Waiting for the first window")
	script := storetest.NewScript(b.t, b.db, "news", start)
	script.Story("first", "first", "light").Report("First light", 2)
	script.Close(1)
	b.awaitRows("first")
}

func signIn(b tab) {
	b.open("/topics/strike")
	b.run(chromedp.SendKeys(chromedp.CSS("#token"), "wrong\r"))
	b.await(`$('main [role=alert]') !== null`, "true")
	b.run(chromedp.SendKeys(chromedp.CSS("#token"), token+"\r"))
	b.await(`$('h1').textContent`, "Dockers strike over pay")
	b.open("/")
	b.await(`$('#status').className`, "status old")
	b.click(`[action="/signout"] button`)
	b.await(`location.pathname`, "/signin")
	b.open("/")
	b.await(`location.pathname`, "/signin")
}
