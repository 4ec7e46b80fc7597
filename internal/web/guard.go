package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

	largestBody   = 16 << 10
	largestUpload = 1 << 20 // a list of feeds, or of their ids
)

// guard applies the rules that hold for every request.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		// Under no-referrer our own forms would post with a null Origin.
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "private, no-cache")
		r.Body = http.MaxBytesReader(w, r.Body, bodyLimit(r.URL.Path))

		switch {
		// A page that rebinds its name to this machine still sends that name.
		// With a token any name will do, since that page has no credentials.
		case s.settings.Token == "" && !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			s.writeProblem(w, r, problem{http.StatusForbidden, "without a token, trackerd answers only to localhost; set TRACKERD_TOKEN to use another name"})
		case origins.Check(r) != nil:
			s.writeProblem(w, r, problem{http.StatusForbidden, "changes from another site's page are refused"})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func bodyLimit(path string) int64 {
	switch path {
	case "/feeds", "/api/v1/feeds/import":
		return largestUpload
	case "/feeds/upload":
		return largestUpload + largestBody // with the form around it
	}
	return largestBody
}

func isLoopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}

// private asks for the token, if there is one: a browser by the sign-in form,
// and any other client by a challenge.
func (s *Server) private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.authorized(r):
			if s.settings.Token != "" { // or Back would show the page after signing out
				w.Header().Set("Cache-Control", "no-store")
			}
			next.ServeHTTP(w, r)
		case wantsPage(r):
			back := r.URL.RequestURI()
			if r.Method != http.MethodGet {
				back = "/"
			}
			http.Redirect(w, r, "/signin?back="+url.QueryEscape(back), http.StatusSeeOther)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="trackerd"`)
			if r.URL.Path == atomPath { // feed readers know only Basic
				w.Header().Set("WWW-Authenticate", `Basic realm="trackerd"`)
			}
			s.writeProblem(w, r, problem{http.StatusUnauthorized, "send the token as Authorization: Bearer TOKEN"})
		}
	})
}

func (s *Server) authorized(r *http.Request) bool {
	if s.settings.Token == "" {
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.isToken(token)
	}
	if _, password, ok := r.BasicAuth(); ok && s.isToken(password) {
		return true
	}
	sessions, err := s.sessions(r)
	return err == nil && len(sessions) > 0
}

// isToken compares digests, so that the time taken tells not even the length.
func (s *Server) isToken(text string) bool {
	got, want := sha256.Sum256([]byte(text)), sha256.Sum256([]byte(s.settings.Token))
	return hmac.Equal(got[:], want[:])
}

// scheme returns the scheme that the client used, perhaps to reach a proxy.
func scheme(r *http.Request) string {
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https"
	}
	return "http"
}

// localPath returns target if it stays on this server, and else the front page.
// Browsers read a backslash as a slash.
func localPath(target string) string {
	if _, err := url.Parse(target); err != nil || !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "//") || strings.Contains(target, `\`) {
		return "/"
	}
	return target
}
