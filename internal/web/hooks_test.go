package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

func TestAHookThatHasDeliveredSinceARefusalIsNotFailing(t *testing.T) {
	s := newSite(t, Settings{})
	contains(t, s.text("/"), "Hook pager is failing")
	contains(t, s.text("/feeds"), ">refusing<")
	must(0, s.db.Advance("pager", store.Attempt{At: start, Delivered: 1}))
	equal(t, "an outage", strings.Contains(s.text("/"), "Hook pager"), false)
	equal(t, "refusing", strings.Contains(s.text("/feeds"), ">refusing<"), false)
	contains(t, s.text("/feeds"), "1 refused delivery")
}

func TestAFormActsOnOneRefusalOnce(t *testing.T) {
	s := newSite(t, Settings{})
	s.want(http.StatusNotFound, "POST /feeds/dismiss", "hook=pager")
	s.want(http.StatusOK, "POST /feeds/dismiss", "hook=pager&position=1")
	s.want(http.StatusNotFound, "POST /feeds/dismiss", "hook=pager&position=1")
	equal(t, "dismissed", len(get[outbox](s, "/api/v1/hooks").Dismissed), 1)
	contains(t, s.want(http.StatusOK, "POST /api/v1/hooks/restore?hook=pager", "").body, `"count":1`)
	o := get[outbox](s, "/api/v1/hooks")
	equal(t, "refused and dismissed", [2]int{len(o.Refused), len(o.Dismissed)}, [2]int{1, 0})
}

func TestRefusalsInABrowser(t *testing.T) {
	b := tab{newSite(t, Settings{}), newBrowser(t)}
	for position := range uint64(30) {
		must(0, b.db.Refuse(store.Refusal{Sink: "pager", Position: position + 1, At: start, Reason: "HTTP 400", Event: lineage.Event{
			Subject: "strike", Data: lineage.Data{Report: &lineage.Report{Headline: fmt.Sprint("Alert ", position+1)}},
		}}))
	}
	const told, first = `$('#notice .sentence')?.textContent`, `[$('#refused h2').textContent, $('#refused a').textContent]`
	b.open("/feeds")
	b.click("#refused .more")
	b.await(`$$('#refused tr').length`, "30")

	b.run(chromedp.DoubleClick(chromedp.CSS(`#refused tr:first-child [formaction]`)))
	b.await(told, "Dismissed “Alert 1” for pager.")
	b.await(first, "29 refused deliveries,Alert 2")
	b.run(chromedp.DoubleClick(chromedp.CSS(`#refused tr:first-child button:not([formaction])`)))
	b.await(told, "“Alert 2” is queued to go to pager again.")
	b.await(`$$('#refused :disabled').length`, "1")

	b.open("/feeds")
	b.click("#dismissed summary")
	b.click("#dismissed button")
	b.await(told, "Brought back “Alert 1” for pager.")
	b.await(first, "30 refused deliveries,Alert 1")
}
