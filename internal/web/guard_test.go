package web

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for _, c := range []struct {
		ip, token string
		allowed   bool
	}{
		{"127.0.0.1", "", true}, {"::1", "", true}, {"0.0.0.0", "", false}, {"::", "", false}, {"192.0.2.1", "", false},
		{"0.0.0.0", token, true}, {"0.0.0.0", "secret", false},
	} {
		equal(t, c.ip+" "+c.token, CheckAccess(&net.TCPAddr{IP: net.ParseIP(c.ip)}, c.token) == nil, c.allowed)
	}
}

func TestAReboundNameIsRefused(t *testing.T) {
	s := newSite(t, Settings{})
	for _, host := range []string{"localhost:8080", "LOCALHOST", "127.0.0.1", "[::1]:8080"} {
		s.want(http.StatusOK, "GET /api/v1/topics", "", "Host", host)
	}
	for _, host := range []string{"evil.example:8080", "localhost.evil.example", "127.0.0.1.evil.example"} {
		s.want(http.StatusForbidden, "GET /api/v1/topics", "", "Host", host)
		s.want(http.StatusForbidden, "POST /topics/strike", "muted=true", "Host", host, "Origin", "http://"+host, "Sec-Fetch-Site", "same-origin")
	}
	equal(t, "muted", s.silenced("strike"), false)
}

func TestOtherOriginsCannotWrite(t *testing.T) {
	s := newSite(t, Settings{})
	for _, request := range []string{"POST /topics/strike?muted=true", "PATCH /api/v1/topics/strike", "POST /api/v1/hooks/dismiss?hook=pager", "POST /feeds/dismiss?hook=pager"} {
		s.want(http.StatusForbidden, request, "", "Sec-Fetch-Site", "cross-site")
		s.want(http.StatusForbidden, request, "", "Sec-Fetch-Site", "same-site") // another port of localhost
		s.want(http.StatusForbidden, request, "", "Origin", "https://evil.example")
		s.want(http.StatusForbidden, request, "", "Origin", "null")
	}
	s.text("/topics/strike?muted=true")
	equal(t, "muted", s.silenced("strike"), false)
	s.want(http.StatusOK, "POST /topics/strike", "muted=true", "Origin", s.url)
	equal(t, "muted from our own page", s.silenced("strike"), true)
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	s := newSite(t, Settings{Token: token})
	for _, routes := range []map[string]handler{s.server.apiRoutes(), s.server.pageRoutes(), {"GET /metrics": nil}} {
		for pattern := range routes {
			request := strings.NewReplacer("{id}", "strike", "{$}", "").Replace(pattern)
			s.want(http.StatusUnauthorized, request, "")
			s.want(http.StatusUnauthorized, request, "", "Authorization", "Bearer "+token+"x")
		}
	}
	s.text("/healthz")
	s.want(http.StatusOK, "GET /metrics", "", "Authorization", "bearer "+token, "Host", "news.example")
	s.want(http.StatusOK, "GET "+atomPath, "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("reader:"+token)))
}

func TestSigningIn(t *testing.T) {
	s := newSite(t, Settings{Token: token})
	equal(t, "to the form", s.want(http.StatusSeeOther, "GET /feeds", "", "Accept", "text/html").header.Get("Location"), "/signin?back=%2Ffeeds")
	equal(t, "cookie of a wrong token", s.want(http.StatusForbidden, "POST /signin", "token=wrong").header.Get("Set-Cookie"), "")

	r := s.want(http.StatusSeeOther, "POST /signin", "back=/feeds&token="+token, "X-Forwarded-Proto", "https")
	cookie := must(http.ParseSetCookie(r.header.Get("Set-Cookie")))
	if !cookie.HttpOnly || !cookie.Secure || strings.Contains(cookie.Value, token) || r.header.Get("Location") != "/feeds" {
		t.Errorf("signed in with %v", r.header)
	}
	s.want(http.StatusOK, "GET /feeds", "", "Cookie", cookie.Name+"="+cookie.Value)
	s.want(http.StatusUnauthorized, "GET /feeds", "", "Cookie", cookie.Name+"=9"+cookie.Value)
	for _, back := range []string{"https://evil.example", "//evil.example", `/\evil.example`, "/\t/evil.example", `/./\evil.example`, "javascript:1"} {
		equal(t, back, s.do("POST /signin", "token="+token+"&back="+url.QueryEscape(back)).header.Get("Location"), "/")
	}
}

// The browser tests show that hostile text does nothing. This shows that it
// would not even without the content security policy.
func TestHostileTextIsEscaped(t *testing.T) {
	s := newSite(t, Settings{})
	quoted := url.QueryEscape(hostile)
	for _, path := range []string{"/", "/?q=script", "/?q=" + quoted, "/?tag=" + quoted, "/topics/attack?via=" + quoted, "/rubrics?q=" + quoted, "/feeds", "/?sort=" + quoted} {
		r := s.do("GET "+path, "", "Accept", "text/html", "Cookie", `trackerd_theme=x><script>; trackerd_zone=../../etc/passwd`)
		contains(t, r.body, "&lt;script&gt;")
		contains(t, r.header.Get("Content-Security-Policy"), "default-src 'none'")
		for _, raw := range []string{"<script>", "<img src=x", "javascript:"} {
			equal(t, path+" has "+raw, strings.Contains(r.body, raw), false)
		}
	}
}
