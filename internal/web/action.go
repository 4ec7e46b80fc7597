package web

import (
	"cmp"
	"net/http"
	"net/url"
)

// A receipt says what a form has done, and how to take it back.
type receipt struct {
	Text string // a sentence, without its full stop
	Undo *form  // nil if there is nothing to take back
	Next string // the page to go on to, if it is not the one that had the form
}

// A form is a request that a button posts.
type form struct {
	Action string
	Fields url.Values
}

type receiptPage struct {
	receipt
	Back string
}

// action answers a form with a page that holds its receipt. The script shows
// the receipt, or else the problem, over the page that had the form.
func (s *Server) action(do func(*http.Request) (receipt, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		done, err := do(r)
		if err != nil {
			return err
		}
		back := r.PostFormValue("back") // an undo's referrer is the receipt
		if referrer, err := url.Parse(r.Referer()); err == nil {
			back = cmp.Or(back, referrer.RequestURI())
		}
		return s.render(w, r, http.StatusOK, "receipt", "Done", receiptPage{done, localPath(cmp.Or(done.Next, back))})
	}
}
