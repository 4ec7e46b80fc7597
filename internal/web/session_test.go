package web

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// session signs in, and returns the value of a Cookie header.
func (s *site) session() string {
	cookie := must(http.ParseSetCookie(s.want(http.StatusSeeOther, "POST /signin", "token="+token).header.Get("Set-Cookie")))
	return cookie.Name + "=" + cookie.Value
}

func TestASessionLastsUntilItIsSignedOut(t *testing.T) {
	s := newSite(t, Settings{Token: token})
	kept, ended := s.session(), s.session()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+"/api/v1/events/stream", nil))
	request.Header.Set("Cookie", ended)
	stream, err := (&http.Client{Timeout: time.Minute}).Do(request)
	must(0, err)
	defer stream.Body.Close()
	equal(t, "the stream", must(bufio.NewReader(stream.Body).ReadString('\n')), "retry: 2000\n")

	s.want(http.StatusSeeOther, "POST /signout", "", "Cookie", ended)
	must(io.ReadAll(stream.Body))
	for _, daemon := range []*site{s, serve(t, s.db, Settings{Token: token})} {
		daemon.want(http.StatusOK, "GET /feeds", "", "Cookie", kept)
		daemon.want(http.StatusUnauthorized, "GET /feeds", "", "Cookie", ended)
	}
	serve(t, s.db, Settings{Token: "a-newer-token-than-that"}).want(http.StatusUnauthorized, "GET /feeds", "", "Cookie", kept)
}

func TestASessionExpires(t *testing.T) {
	s := newSite(t, Settings{Token: token})
	cookie := &http.Cookie{Name: sessionPrefix + "old", Value: "value"}
	must(0, s.db.StartSession(s.server.sessionDigest(cookie), start, time.Now()))
	s.want(http.StatusUnauthorized, "GET /feeds", "", "Cookie", cookie.String())
}

// behindTLS returns the site as it is reached through a proxy that terminates TLS.
func behindTLS(t *testing.T, s *site) *site {
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(must(url.Parse(s.url)))
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}})
	t.Cleanup(proxy.Close)
	outside := *s
	outside.url = proxy.URL
	return &outside
}

func TestSessionsInABrowser(t *testing.T) {
	ctx := newBrowser(t)
	for name, reach := range map[string]func(*testing.T, *site) *site{"plain": func(_ *testing.T, s *site) *site { return s }, "behind TLS": behindTLS} {
		t.Run(name, func(t *testing.T) {
			first, second := tab{reach(t, newSite(t, Settings{Token: token})), ctx}, tab{reach(t, newSite(t, Settings{Token: token})), ctx}
			for _, b := range []tab{second, first} {
				b.open("/topics/strike")
				b.run(chromedp.SendKeys(chromedp.CSS("#token"), token+"\r"))
				b.await(`$('h1').textContent`, "Dockers strike over pay")
			}
			first.open("/feeds")
			first.click(`[formaction="/feeds/dismiss"]`)
			first.await(`$('#undo') !== null`, "true")
			first.click(`[action="/signout"] button`)
			first.await(`location.pathname`, "/signin")

			// The script would notice at its next poll, but a page must not show even until then.
			first.await(`(history.back(), 'gone back')`, "gone back")
			first.await(`location.search`, "?back=%2Ffeeds")
			first.await(`performance.getEntriesByType('navigation')[0].type`, "back_forward")

			second.open("/topics/strike")
			second.await(`$('h1').textContent`, "Dockers strike over pay")
		})
	}
}
