package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

	largestBody   = 16 << 10
	sessionCookie = "trackerd_session"
	sessionLength = 30 * 24 * time.Hour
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
		r.Body = http.MaxBytesReader(w, r.Body, largestBody)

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
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	digits, _, _ := strings.Cut(cookie.Value, ".")
	expiry, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && time.Now().Unix() < expiry && hmac.Equal([]byte(cookie.Value), []byte(s.session(expiry)))
}

// isToken compares digests, so that the time taken tells not even the length.
func (s *Server) isToken(text string) bool {
	got, want := sha256.Sum256([]byte(text)), sha256.Sum256([]byte(s.settings.Token))
	return hmac.Equal(got[:], want[:])
}

// session returns a cookie's value. It is signed with the token, so it survives
// a restart, and a new token signs every browser out.
func (s *Server) session(expiry int64) string {
	digits := strconv.FormatInt(expiry, 10)
	mac := hmac.New(sha256.New, []byte(s.settings.Token))
	mac.Write([]byte(digits))
	return digits + "." + hex.EncodeToString(mac.Sum(nil))
}

type signInForm struct {
	Back    string
	Refused bool
}

func (s *Server) signInPage(w http.ResponseWriter, r *http.Request) error {
	form := signInForm{Back: localPath(r.FormValue("back")), Refused: r.Method == http.MethodPost}
	switch {
	case form.Refused && s.isToken(strings.TrimSpace(r.PostFormValue("token"))):
		setSession(w, r, s.session(time.Now().Add(sessionLength).Unix()), int(sessionLength.Seconds()))
	case form.Refused:
		return s.render(w, r, http.StatusForbidden, "signin", "Sign in", form)
	case !s.authorized(r):
		return s.render(w, r, http.StatusOK, "signin", "Sign in", form)
	}
	http.Redirect(w, r, form.Back, http.StatusSeeOther)
	return nil
}

func signOut(w http.ResponseWriter, r *http.Request) {
	setSession(w, r, "", -1)
	http.Redirect(w, r, "/signin", http.StatusSeeOther)
}

func setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a link in an alert opens signed in
		Secure:   scheme(r) == "https",
	})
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
