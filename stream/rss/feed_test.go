package rss

import (
	"errors"
	"fmt"
	"html"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/trackerd/trackerd/stream"
)

var (
	today   = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	morning = time.Date(2026, 3, 10, 9, 30, 0, 0, time.UTC)
	feedURL = &url.URL{Scheme: "https", Host: "feeds.example", Path: "/courier/rss", RawQuery: "key=secret"}
)

// rssOf returns a feed whose items hold these elements, one item a line from line 2.
func rssOf(items ...string) string {
	return `<rss version="2.0"><channel><title>Courier</title><link>https://courier.example/</link><language>en-GB</language>` +
		"\n<item>" + strings.Join(items, "</item>\n<item>") + "</item></channel></rss>"
}

func mustParse(t *testing.T, document string) *Feed {
	t.Helper()
	feed, err := parse([]byte(document), provenance{address: feedURL}, today)
	if err != nil {
		t.Fatalf("%v in %.300s", err, document)
	}
	return feed
}

func each(articles []stream.Article, part func(stream.Article) string) (parts []string) {
	for _, a := range articles {
		parts = append(parts, part(a))
	}
	return parts
}

func title(a stream.Article) string { return a.Title }

var formats = map[string]string{
	"RSS": rssOf(`<title>Bridge &amp; ferry</title><link>/bridge</link><description>&lt;p&gt;Open again.&lt;/p&gt;</description><pubDate>Tue, 10 Mar 2026 12:30:00 MSK</pubDate>`),
	"RDF": `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
		<channel><title>Courier</title><d:language>en</d:language><items/></channel>
		<item><title>Bridge &amp; ferry</title><link>https://courier.example/bridge</link><d:description>Open again.</d:description><d:date>2026-03-10T10:30:00+01:00</d:date></item></rdf:RDF>`,
	"Atom": `<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="https://courier.example/"><title>Courier</title>
		<entry><title type="html">Bridge &amp;amp; ferry</title><link rel="edit" href="edit"/><link href="bridge"/><updated>2026-03-10T09:30:00Z</updated>
		<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Open <b>again</b>.</p></div></content></entry></feed>`,
	"prefixed Atom": `<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:lang="en"><a:title>Courier</a:title><a:entry><a:title>Bridge &amp; ferry</a:title>
		<a:link href="https://courier.example/bridge"/><a:published>2026-03-10T09:30:00Z</a:published><a:summary>Open again.</a:summary></a:entry></a:feed>`,
	"JSON": `{"version":"https://jsonfeed.org/version/1.1","title":"Courier","language":"en","items":[{"id":7,"title":"Bridge & ferry","url":"https://courier.example/bridge","author":"Ann",
		"summary":{},"content_text":"Open again.","date_published":null,"date_modified":"2026-03-10T09:30:00Z"}]}`,
}

func TestEveryFormatGivesTheSameArticle(t *testing.T) {
	want := &Feed{Title: "Courier", Articles: []stream.Article{{
		ID: stream.DeriveID("courier.example/bridge"), Published: morning, Title: "Bridge & ferry", Body: "Open again.",
		URL: "https://courier.example/bridge", Source: "courier.example", Lang: "en",
	}}}
	for name, document := range formats {
		for _, junk := range [][2]string{{}, {"\ufeff\n\n", "\x00\n"}, {"<br />\n<b>Notice</b>: Undefined index<br />\n", "<!-- cached --><p>0.2 s"}} {
			if got := mustParse(t, junk[0]+document+junk[1]); got.Title != want.Title || got.Skipped != nil || !reflect.DeepEqual(got.Articles, want.Articles) {
				t.Errorf("%s within %q: got %+v", name, junk, got)
			}
		}
	}
}

func TestDates(t *testing.T) {
	for elements, want := range map[string]time.Time{
		`<pubDate>Вт, 10 мар 2026 12:30:00 +0300</pubDate>`:                                             morning,
		`<pubdate>mar., 10 mars 2026 10:30:00 CET</pubdate>`:                                            morning,
		`<pubDate>Tue, 10 Mar 2026 12:30:00 GMT+3</pubDate>`:                                            morning,
		`<pubDate>Thu, 01 Jan 1970 00:00:00 GMT</pubDate><dc:date>2026-03-10T09:30:00Z</dc:date>`:       morning,
		`<pubDate>Tue, 10 Mar 2026 12:02:00 GMT</pubDate>`:                                              today.Add(2 * time.Minute),
		`<pubDate>Tue, 10 Mar 2026 15:00:00 GMT</pubDate>`:                                              {},
		`<pubDate>Mon, 30 Nov -0001 00:00:00 +0000</pubDate>`:                                           {},
		`<pubDate>0001-01-01T00:00:00Z</pubDate>`:                                                       {},
		`<pubDate>Tue, 30 Nov 1999 00:00:00 +0300</pubDate>`:                                            {},
		`<pubDate>Sat, 01 Jan 2000 00:00:00 +0100</pubDate>`:                                            {},
		`<pubDate>Tue, 10 Mar 2026 12:30:00 Europe/Moscow</pubDate>`:                                    morning,
		`<pubDate>Tue, 10 Mar 2026 11:30:00 Eastern European Time</pubDate>`:                            morning,
		`<pubDate>Tue, 10 Mar 2026 12:30:00 0300</pubDate>`:                                             morning,
		`<pubDate><![CDATA[Tue, 10 Mar 2026 12:30:00:000 &#x2B;0300]]></pubDate>`:                       morning,
		`<pubDate>út, 10 bře 2026 10:30:00 +0100</pubDate>`:                                             morning,
		`<pubDate>星期二, 10 三月 2026 17:30:00 +0800</pubDate>`:                                             morning,
		`<pubDate>Tue, 03/10/2026 - 09:30</pubDate>`:                                                    morning,
		`<pubDate>10/03/2026 09:30</pubDate></item><item><title>B</title><pubDate>27/02/2026</pubDate>`: morning,
		`<pubDate>10/03/2026 09:30</pubDate>`:                                                           {},
		`<pubDate>yesterday</pubDate>`:                                                                  {},
		``:                                                                                              {},
	} {
		if got := mustParse(t, rssOf("<title>A</title>"+elements)).Articles[0].Published; !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", elements, got, want)
		}
	}
}

func TestBodies(t *testing.T) {
	const full = "Crews replaced forty rivets."
	for _, elements := range []string{
		`<description>Crews…</description><content:encoded><![CDATA[<p>` + full + `</p>]]></content:encoded>`,
		`<description>Crews…</description><yandex:full-text>` + full + `</yandex:full-text>`,
		`<description>Crews…</description><y:full-text xmlns:y="http://news.yandex.ru">` + full + `</y:full-text>`,
		`<turbo:content><![CDATA[<p>` + full + `</p>]]></turbo:content>`,
		`<description>Crews…</description><yandex:full-text><p>` + full + `</p></yandex:full-text>`,
		`<description><![CDATA[<i>` + full + `<noscript>Turn scripts on</noscript>]]></description>`,
		`<full-text>` + full + `</full-text>`,
		`<media:group><media:description>` + full + `</media:description></media:group>`,
		`<description>` + full + `</description><media:description>A much longer caption, of a picture of the bridge</media:description>`,
		`<description>` + full + `</description><content:encoded><![CDATA[<img src="https://courier.example/a-long-name.jpg">]]></content:encoded>`,
		`<description><![CDATA[` + full + `<script>// <![CDATA[ if (a<b) go("</item>") // ]]&gt;</script>]]></description>`,
		`<description>Crews&#11;replaced forty&#x1; riv` + "\x08\uffff" + `ets.</description>`,
		`<description>` + full + ` [&#8230;] The post The post office appeared first on Courier.</description>`,
		`<description>` + full + `&lt;p&gt;Сообщение The post office появились сначала на Courier.&lt;/p&gt;</description>`,
		`<description>` + full + ` Continue reading...</description>`,
		`<description>` + full + ` Continue reading “The post office” →</description>`,
		`<description>` + full + `&lt;br&gt;Read more of this story at Courier.</description>`,
		`<description>` + full + ` Читать далее »</description>`,
	} {
		if got := mustParse(t, rssOf("<title>The post office</title>"+elements)).Articles[0].Body; got != full {
			t.Errorf("%s: got %q", elements, got)
		}
	}
	for _, prose := range []string{"Read more books, teachers say.", "The post was filled. It appeared first, on Monday.", "Ford <F> rises", "Growth of <2% or >5%, says <ann@courier.example>"} {
		if got := mustParse(t, rssOf("<description>"+prose+"</description>")).Articles[0].Body; got != prose {
			t.Errorf("%q became %q", prose, got)
		}
	}
}

func TestTextIsDecodedOnceByItsType(t *testing.T) {
	const want = `A <script src="x"> tag &amp; <p>more</p>`
	once := html.EscapeString(want)
	twice := html.EscapeString(once)
	const xhtml = "http://www.w3.org/1999/xhtml"
	documents := []string{
		rssOf("<title>" + twice + "</title><description>&lt;p&gt;" + twice + "&lt;/p&gt;</description>"),
		fmt.Sprintf(`{"items":[{"title":%q,"content_text":%[1]q}]}`, want),
		fmt.Sprintf(`{"items":[{"title":%q,"content_html":%q}]}`, want, once),
	}
	for _, element := range []string{
		`>` + once,
		` type="text"><![CDATA[` + want + `]]>`,
		` type="text/plain">` + once,
		` type="html">` + twice,
		` type="text/html"><![CDATA[<b>` + once + `</b>]]>`,
		` type="xhtml"><div xmlns="` + xhtml + `"><script src="x"/>` + once + `</div>`,
		` type="xhtml"><h:div xmlns:h="` + xhtml + `"><h:style>p{}</h:style><h:p><![CDATA[` + want + `]]></h:p></h:div>`,
	} {
		for _, body := range []string{"summary", "content"} {
			documents = append(documents, fmt.Sprintf(`<feed xmlns="http://www.w3.org/2005/Atom"><entry><media:title>No</media:title><title%s</title><%s%[1]s</%[2]s></entry></feed>`, element, body))
		}
	}
	for _, document := range documents {
		if a := mustParse(t, document).Articles[0]; a.Title != want || a.Body != want {
			t.Errorf("%s: got %q and %q", document, a.Title, a.Body)
		}
	}
	for content, want := range map[string]string{
		`type="application/pdf">JVBERi0xLjQK`:                            "",
		`type="application/nitf+xml"><Head>One</Head><style>two</style>`: "One two",
	} {
		if got := mustParse(t, "<feed><entry><title>A</title><content "+content+"</content></entry></feed>").Articles[0].Body; got != want {
			t.Errorf("%s: got %q", content, got)
		}
	}
}

func TestANewsSitemapIsAFeed(t *testing.T) {
	feed := mustParse(t, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">
		<url><loc>https://courier.example/about</loc></url>
		<url><loc>https://courier.example/bridge</loc><image:image><image:loc>/a.jpg</image:loc><image:title>No</image:title></image:image>
		<n:news><n:publication><n:name>Courier</n:name><n:language>en</n:language></n:publication>
		<n:publication_date>2026-03-10T10:30:00+01:00</n:publication_date><n:title>Bridge &amp; ferry</n:title></n:news></url></urlset>`)
	want := []stream.Article{{
		ID: stream.DeriveID("courier.example/bridge"), Published: morning, Title: "Bridge & ferry",
		URL: "https://courier.example/bridge", Source: "courier.example", Lang: "en",
	}}
	if !reflect.DeepEqual(feed.Articles, want) || feed.Skipped != nil {
		t.Errorf("got %+v", feed)
	}
}

func TestAFooterSharedByMostItemsIsDropped(t *testing.T) {
	item := func(text string) string {
		return "<description><![CDATA[<p>" + text + "</p><p>© Courier</p><p>Subscribe!</p>]]></description>"
	}
	got := each(mustParse(t, rssOf(item("One."), item("Two."), item("Three."))).Articles, func(a stream.Article) string { return a.Body })
	if !slices.Equal(got, []string{"One.", "Two.", "Three."}) {
		t.Errorf("got %q", got)
	}
}

func TestAFooterMayQuoteTheTitleOrShareItsLine(t *testing.T) {
	for _, footer := range []string{"&lt;br&gt;Il post TITLE è apparso su Courier", " Subscribe for more."} {
		var items []string
		for _, word := range []string{"One", "Two", "Three"} {
			items = append(items, strings.ReplaceAll("<title>TITLE</title><description>TITLE."+footer+"</description>", "TITLE", word))
		}
		got := each(mustParse(t, rssOf(items...)).Articles, func(a stream.Article) string { return a.Body })
		if !slices.Equal(got, []string{"One.", "Two.", "Three."}) {
			t.Errorf("%s: got %q", footer, got)
		}
	}
}

func TestLinksAndPublishers(t *testing.T) {
	for elements, want := range map[string][2]string{
		`<link>news/a?id=1&copy=2&utm_source=rss</link>`:       {"https://courier.example/news/a?id=1&copy=2", "courier.example"},
		`<link>courier.example/a</link>`:                       {"https://courier.example/a", "courier.example"},
		`<link>/up-5%-today</link>`:                            {"https://courier.example/up-5%25-today", "courier.example"},
		`<link>//www.b.example/a</link>`:                       {"https://www.b.example/a", "b.example"},
		`<guid>https://b.example/a</guid>`:                     {"https://b.example/a", "b.example"},
		`<guid isPermaLink="false">https://b.example/a</guid>`: {"", "courier.example"},
		`<link>javascript:alert(1)</link>`:                     {"", "courier.example"},
		`<link>https://proxy.example/1</link><feedburner:origLink>https://b.example/a</feedburner:origLink>`: {"https://b.example/a", "b.example"},
		`<link>https://www.google.com/url?rct=j&amp;url=https://b.example/a&amp;ct=ga</link>`:                {"https://b.example/a", "b.example"},
		`<link>https://news.google.com/1</link><source url="https://www.b.example">B</source>`:               {"https://news.google.com/1", "b.example"},
		`<link>https://news.google.com/1</link>`:                                                             {"https://news.google.com/1", "The Bugle"},
	} {
		if a := mustParse(t, rssOf("<title>A - The Bugle</title>"+elements)).Articles[0]; [2]string{a.URL, a.Source} != want {
			t.Errorf("%s: got %q from %q", elements, a.URL, a.Source)
		}
	}
}

func TestRelativeLinksHoldNothingOfTheFeedsAddress(t *testing.T) {
	for _, home := range []string{"", ".", feedURL.String()} {
		for link, want := range map[string]string{"#a": "https://feeds.example/#a", "a": "https://feeds.example/a", "?id=1": "https://feeds.example/?id=1"} {
			a := mustParse(t, "<rss><channel><link>"+home+"</link><item><title>A</title><link>"+link+"</link></item></channel></rss>").Articles[0]
			if a.URL != want {
				t.Errorf("%q under the site %q became %q", link, home, a.URL)
			}
		}
	}
}

func TestGoogleNewsGivesOneHeadlineAndNoBody(t *testing.T) {
	read := func(link string) stream.Article {
		return mustParse(t, rssOf(`<title>Bridge reopens - Courier</title><link>https://news.google.com/rss/articles/`+link+`</link>
			<description><![CDATA[<ol><li>Bridge reopens</li><li>Another paper's headline</li></ol>]]></description>`)).Articles[0]
	}
	if a, b := read("A"), read("B"); a.ID != b.ID || a.Body != "" {
		t.Errorf("got %+v, and then %+v", a, b)
	}
}

func TestAHugeHomeLinkIsNotRepeatedInEachItem(t *testing.T) {
	document := strings.Replace(rssOf("<title>A</title><link>a</link>"), "example/<", "example/"+strings.Repeat("x", maxBaseURL)+"/<", 1)
	if a := mustParse(t, document).Articles[0]; a.URL != "" {
		t.Errorf("the link has %d bytes", len(a.URL))
	}
}

func TestIdentity(t *testing.T) {
	item := func(title, link, guid string) string {
		return fmt.Sprintf(`<title>%s</title><link>%s</link><guid isPermaLink="false">%s</guid>`, title, link, guid)
	}
	for name, c := range map[string]struct {
		polls    []string
		distinct int
	}{
		"regenerated GUID":       {[]string{rssOf(item("A", "/a", "1")), rssOf(item("A", "/a", "2"))}, 1},
		"edited headline":        {[]string{rssOf(item("A", "/a", "")), rssOf(item("A!", "/a", ""))}, 1},
		"edited, with no link":   {[]string{rssOf(item("A", "", "1")), rssOf(item("A!", "", "1"))}, 1},
		"through two feeds":      {[]string{rssOf(item("A", "http://www.b.example/a/?utm_source=x", "1")), rssOf(item("A - B", "https://b.example/a", "x"))}, 1},
		"a link spelled anew":    {[]string{rssOf(item("A", "/мост/?a=1&amp;b=2", "")), rssOf(item("A", "https://courier.example:443/мост?b=2&amp;a=1#comments", ""))}, 1},
		"listed twice":           {[]string{rssOf(item("A", "/a", "1"), item("A", "/a", "2")), rssOf(item("A", "/a", "1"))}, 1},
		"repeated GUID":          {[]string{rssOf(item("A", "/a", "1"), item("B", "/b", "1"))}, 2},
		"shared link":            {[]string{rssOf(item("A", "/live", "1"), item("B", "/live", "2")), rssOf(item("B!", "/live", "2"), item("C", "/live", "3"))}, 3},
		"shared link and GUID":   {[]string{rssOf(item("A", "/live", "1"), item("B", "/live", "1")), rssOf(item("B", "/live", "1"), item("C", "/live", "1"))}, 3},
		"home page as the link":  {[]string{rssOf(item("A", "/", "")), rssOf(item("B", "/", ""))}, 2},
		"neither link nor GUID":  {[]string{rssOf(item("A", "", "")), rssOf(item("A", "", ""), item("B", "", ""))}, 2},
		"one GUID on two sites":  {[]string{rssOf(item("A", "", "1")), strings.ReplaceAll(rssOf(item("B", "", "1")), "courier.", "bugle.")}, 2},
		"anchors on a live page": {[]string{rssOf(item("A", "/live#1", "")), rssOf(item("B", "/live#2", ""))}, 2},
	} {
		ids := map[string]bool{}
		for _, poll := range c.polls {
			for _, a := range mustParse(t, poll).Articles {
				ids[a.ID] = true
			}
		}
		if len(ids) != c.distinct {
			t.Errorf("%s: %d articles, want %d", name, len(ids), c.distinct)
		}
	}
}

func TestOneBadItemCostsNoOther(t *testing.T) {
	const a, c = "<title><![CDATA[A]]></title>", "<title><![CDATA[C]]></title>"
	for bad, repaired := range map[string]bool{
		`<title>B</title><description><p>open<br></description>`:        true,
		`<title>B</title></p></channel><description>x]]></description>`: true,
		`<title>B</title><description><![CDATA[unclosed</description>`:  true,
		`<title>B</title><!-- unclosed`:                                 true,
		`<title>B</title><!-- a -- b --><?xml encoding="x"?>`:           true,
		`<title>B</title><media:content title="a > b" alt='"'/>`:        true,
		`<title>B</title><related><item>x</item></related>`:             true,
		`<title>B</title><enclosure url=http://a.example/?x ==>`:        false,
		`<title>B</title>` + strings.Repeat("<x:y>", 100_000):           false,
		`<title>B</title><x>` + strings.Repeat("x", maxItemSize):        false,
		`<link>/b</link>`: false,
	} {
		want := []string{"A", "C"}
		if repaired {
			want = []string{"A", "B", "C"}
		}
		feed := mustParse(t, rssOf(a, bad, c))
		if got := each(feed.Articles, title); !slices.Equal(got, want) || len(got)+len(feed.Skipped) != 3 {
			t.Errorf("%.80s: got %q and %v", bad, got, feed.Skipped)
		} else if !repaired && !strings.Contains(feed.Skipped[0].Error(), "line 3") {
			t.Errorf("%.80s: %v", bad, feed.Skipped[0])
		}
	}
	for _, document := range []string{
		strings.Replace(rssOf(a, c), "</item>", "", 1),
		strings.TrimSuffix(rssOf(a, c, "<title>Cut"), "</item></channel></rss>"),
		`{"items":[{"title":"A"},null,7,{"title":"C","tags":"x"}]}`,
	} {
		if got := each(mustParse(t, document).Articles, title); !slices.Equal(got, []string{"A", "C"}) {
			t.Errorf("%s: got %q", document, got)
		}
	}
}

func TestEncodings(t *testing.T) {
	const headline = "Открыли новый мост"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, c := range []struct {
		actual           encoding.Encoding
		header, declared string
	}{
		{unicode.UTF8, "", ""},
		{unicode.UTF8, "charset=nonsense", "utf-16"},
		{unicode.UTF8, "charset=utf-8", "windows-1251"},
		{unicode.UTF8BOM, "charset=iso-8859-1", "koi8-r"},
		{utf16, "", "utf-16"},
		{charmap.KOI8R, "", "KOI8-R"},
		{charmap.Windows1251, `Charset="CP1251"`, "utf-8"},
	} {
		data, _ := c.actual.NewEncoder().Bytes([]byte("\n<?xml version='1.0' encoding='" + c.declared + "'?>" + rssOf("<title>"+headline+"</title>")))
		if feed, err := parse(data, provenance{contentType: "text/xml; " + c.header, address: feedURL}, today); err != nil || feed.Articles[0].Title != headline {
			t.Errorf("%v: got %+v, %v", c, feed, err)
		}
	}
	undeclared, _ := charmap.Windows1251.NewEncoder().String(rssOf("<title>" + headline + "</title>"))
	if feed := mustParse(t, undeclared); !strings.Contains(fmt.Sprint(feed.Skipped), "encoding is undeclared") {
		t.Errorf("an undeclared encoding gave %+v", feed)
	}
}

func TestWhatIsNotAFeedIsNamed(t *testing.T) {
	for document, want := range map[string]string{
		" \n": "empty",
		`<!DOCTYPE html><html><head><title>Just a moment</title>`:  "HTML page, not a feed",
		`<html><body><svg><rdf:RDF></rdf:RDF></svg></body></html>`: "HTML page",
		`<h1>Forbidden</h1><script>go({"items":[]})</script>`:      "HTML page",
		`<!doctype html><title>Oops</title>`:                       "HTML page",
		`{"error":"rate limited","items":[]}`:                      "error message",
		`{"error":"rate limited"}`:                                 "JSON",
		`{"items":[{"title":"A"}`:                                  "not a valid JSON Feed",
		`<?xml version="1.0"?><Error><Code>Denied</Code></Error>`:  "not an RSS, Atom or JSON feed",
		`<urlset><url><loc>/a</loc></url></urlset>`:                "not a news sitemap",
		"Too many requests":                                        "not an RSS, Atom or JSON feed",
		`<rss><channel><title>Cou`:                                 "cut short",
		rssOf("<link>/a</link>"):                                   "no item can be read",
		rssOf(make([]string, maxItems+1)...):                       "limit of 20000 items",
		`<rss x="` + strings.Repeat("x", maxRootTag) + `"></rss>`:  "longer than 8 KiB",
		`{"items":` + strings.Repeat("[", 100_000):                 "depth",
	} {
		if _, err := Parse([]byte(document)); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 400 {
			t.Errorf("%.60s: got %.500v, want %q", document, err, want)
		}
	}
	if _, err := Parse(make([]byte, MaxSize+1)); !errors.Is(err, errTooLarge) {
		t.Errorf("too large a feed gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, document := range formats {
		f.Add([]byte(document))
	}
	f.Add([]byte(rssOf(`<title><![CDATA[a<b</title><!-- --><guid>http://a</guid>`, `<description>The post a appeared first on b&#11; Read more</description>`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		feed, err := parse(data, provenance{address: feedURL}, today)
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, a := range feed.Articles {
			clean := a
			if err := clean.Clean(); err != nil || !reflect.DeepEqual(a, clean) || ids[a.ID] {
				t.Fatalf("%+v is repeated, or not clean: %v", a, err)
			}
			ids[a.ID] = true
		}
	})
}

// generated returns a feed like a newspaper's, whose newest item has this number.
func generated(name string, newest, size int) string {
	var items []string
	for n := newest; n > newest-size; n-- {
		items = append(items, fmt.Sprintf(`<title>Harbour bridge %d reopens after repairs</title><link>https://courier.example/%s/%[1]d?utm_source=rss</link>
			<guid>%[2]s-%[1]d</guid><pubDate>Tue, 10 Mar 2026 09:30:00 +0000</pubDate><description><![CDATA[<p>%[3]s</p>]]></description>`,
			n, name, strings.Repeat("Crews replaced <b>forty</b> rivets on the bridge&#8217;s north span. ", 10)))
	}
	return rssOf(items...)
}

func BenchmarkParse(b *testing.B) {
	data := []byte(generated("news", 50, 50))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(data); err != nil {
			b.Fatal(err)
		}
	}
}
