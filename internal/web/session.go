package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
)

const (
	// sessionPrefix starts the name of a session's cookie. The rest is random, since
	// a browser shares a host's cookies among the daemons on all of its ports.
	sessionPrefix = "trackerd_session_"
	sessionLength = 30 * 24 * time.Hour
)

// sessionDigest returns what is stored of a session. A copy of the database
// thus signs nobody in, and a new token signs every browser out.
func (s *Server) sessionDigest(cookie *http.Cookie) []byte {
	mac := hmac.New(sha256.New, []byte(s.settings.Token))
	mac.Write([]byte(cookie.Value))
	return mac.Sum(nil)
}

// sessions returns those of a request's cookies that are this daemon's sessions.
func (s *Server) sessions(r *http.Request) (cookies []*http.Cookie, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		for _, cookie := range r.Cookies() {
			if strings.HasPrefix(cookie.Name, sessionPrefix) && tx.HasSession(s.sessionDigest(cookie), time.Now()) {
				cookies = append(cookies, cookie)
			}
		}
		return nil
	})
	return cookies, err
}

type signInForm struct {
	Back    string
	Refused bool
}

func (s *Server) signInPage(w http.ResponseWriter, r *http.Request) error {
	form := signInForm{Back: localPath(r.FormValue("back")), Refused: r.Method == http.MethodPost}
	switch {
	case s.authorized(r):
	case !form.Refused:
		return s.render(w, r, http.StatusOK, "signin", "Sign in", form)
	case !s.isToken(strings.TrimSpace(r.PostFormValue("token"))):
		return s.render(w, r, http.StatusForbidden, "signin", "Sign in", form)
	default:
		now, cookie := time.Now(), &http.Cookie{Name: sessionPrefix + rand.Text()[:8], Value: rand.Text()}
		if err := s.db.StartSession(s.sessionDigest(cookie), now, now.Add(sessionLength)); err != nil {
			return err
		}
		setCookie(w, r, cookie.Name, cookie.Value, int(sessionLength.Seconds()))
	}
	http.Redirect(w, r, form.Back, http.StatusSeeOther)
	return nil
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	cookies, err := s.sessions(r)
	if err != nil {
		return err
	}
	for _, cookie := range cookies {
		if err := s.db.EndSession(s.sessionDigest(cookie)); err != nil {
			return err
		}
		setCookie(w, r, cookie.Name, "", -1)
	}
	http.Redirect(w, r, "/signin", http.StatusSeeOther)
	return nil
}

func setCookie(w http.ResponseWriter, r *http.Request, name, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a link in an alert opens signed in
		Secure:   scheme(r) == "https",
	})
}
