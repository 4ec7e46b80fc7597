package web

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/trackerd/trackerd/store"
)

func TestEveryPublisherCanBeReached(t *testing.T) {
	s := newSite(t, Settings{})
	keys := func(l publisherList) string {
		return list(l.Publishers, func(p store.ListedPublisher) string { return p.Key })
	}
	whole, page := get[publisherList](s, "/api/v1/publishers"), get[publisherList](s, "/api/v1/publishers?limit=2")
	paged := keys(page)
	for page.Next != "" {
		page = get[publisherList](s, "/api/v1/publishers?limit=2&cursor="+page.Next)
		paged += " " + keys(page)
	}
	equal(t, "several pages", whole.Total > 4, true)
	equal(t, "in pages", paged, keys(whole))

	key := whole.Publishers[0].Key
	s.want(http.StatusOK, "PATCH /api/v1/publishers/"+key, `{"name":" The  Quill "}`)
	equal(t, "by name", keys(get[publisherList](s, "/api/v1/publishers?name=the+quill")), key)
	s.want(http.StatusConflict, "PATCH /api/v1/publishers/"+key, `{"joined":"`+key+`"}`)
	s.want(http.StatusNotFound, "PATCH /api/v1/publishers/nobody.example", `{"ours":true}`)
}

func TestPublishersInABrowser(t *testing.T) {
	b := tab{newSite(t, Settings{}), newBrowser(t)}
	all := get[publisherList](b.site, "/api/v1/publishers").Publishers
	first, second := all[0], all[1]
	row := func(p store.ListedPublisher) string { return fmt.Sprintf("#p%x ", p.Key) }
	shown := `$$('` + row(first) + `> td').slice(0, 2).map(td => td.textContent)`
	edit := func(p store.ListedPublisher) { b.click(row(p) + "[popovertarget]") }

	b.open("/publishers")
	b.await(`window.hacked`, "undefined")
	edit(first)
	b.run(chromedp.SendKeys(chromedp.CSS(row(first)+"[name=name]"), "The Quill\r"))
	renamed := fmt.Sprintf("The Quill %s,%d", first.Key, first.Articles)
	b.await(shown, renamed)

	edit(second)
	b.run(chromedp.SendKeys(chromedp.CSS(row(second)+"input[name=joined]"), "the quill\r"))
	b.await(shown, fmt.Sprintf("The Quill %s, %s,%d", first.Key, second.Key, first.Articles+second.Articles))
	edit(first)
	b.click(row(first) + "button[name=joined]")
	b.await(shown, renamed)

	edit(first)
	b.click(row(first) + "[name=ours]")
	b.await(`$$('.ours').length`, "1")
	b.click("#undo")
	b.await(shown, renamed)
}
