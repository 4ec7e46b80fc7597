package web

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const shownRefusals = 20

type feedsPage struct {
	Sources sources
	Outbox  outbox
	Shown   int // of the refusals, and of the dismissed ones
	Follows bool
	Now     time.Time
}

func (s *Server) feedsPage(w http.ResponseWriter, r *http.Request) (err error) {
	p := newParams(r, time.UTC)
	page := feedsPage{Shown: cmp.Or(p.number("limit", math.MaxInt32), shownRefusals), Follows: s.settings.Follower != nil, Now: time.Now()}
	if p.err != nil {
		return p.err
	}
	page.Sources, err = s.sources(r)
	if err != nil {
		return err
	}
	page.Outbox, err = s.hooks(r)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "feeds", "Feeds", page)
}

// Ago says how long ago something was, if ever.
func (p feedsPage) Ago(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return newsroom.Span(p.Now.Sub(t)) + " ago"
}

// Exports reports whether any feed was added here.
func (p feedsPage) Exports() bool { return slices.ContainsFunc(p.Sources.Desks, deskHealth.Editable) }

// Cut returns as many refusals as the page shows.
func (p feedsPage) Cut(refusals []store.Refusal) []store.Refusal {
	return refusals[:min(len(refusals), p.Shown)]
}

// More returns the limit that shows more refusals.
func (p feedsPage) More() string { return strconv.Itoa(min(math.MaxInt32/5, p.Shown) * 5) }

// An addPage asks for sources, and shows the preview of one.
type addPage struct {
	First       bool // nothing is followed yet
	Desks       []string
	DefaultDesk string

	Address, Desk string // as they were typed
	Stored        bool   // the preview is of a feed that has been added
	Preview       *preview
	Problem       string
	Now           time.Time
}

func (s *Server) addPage(w http.ResponseWriter, r *http.Request) error {
	if s.settings.Follower == nil {
		return errNoFollower
	}
	health, err := s.sources(r)
	if err != nil {
		return err
	}
	page, status := addPage{First: len(health.Desks) == 0, Now: time.Now()}, http.StatusOK
	page.DefaultDesk, _ = s.settings.Follower.Desk("") // adding a feed to it tells what is wrong
	for _, d := range health.Desks {
		page.Desks = append(page.Desks, d.Name)
	}
	// An address is posted, since it may hold a key, which must stay out of histories and logs.
	if r.Method == http.MethodPost {
		id := r.PostFormValue("preview")
		page.Address, page.Desk, page.Stored = r.PostFormValue("url"), r.PostFormValue("desk"), id != ""
		found, err := s.previewOf(r.Context(), id, page.Address)
		switch p, known := errors.AsType[problem](err); {
		case known:
			page.Problem, status = p.Message, p.Status
		case err != nil:
			return err
		default:
			page.Preview = &found
		}
	}
	return s.render(w, r, status, "add", "Add feeds", page)
}

// needsSources reports whether there is nothing to read, and the reader can mend that.
func (s *Server) needsSources() bool {
	return s.settings.Follower != nil && len(s.settings.Desks()) == 0
}

func (s *Server) addForm(r *http.Request) (receipt, error) {
	result, err := s.addAddress(r.Context(), r.PostFormValue("url"), r.PostFormValue("desk"))
	return result.receipt(), err
}

func (s *Server) starterForm(r *http.Request) (receipt, error) {
	result, err := s.addList(newParams(r, time.UTC), http.NoBody)
	return result.receipt(), err
}

func (s *Server) uploadForm(r *http.Request) (receipt, error) {
	file, _, err := r.FormFile("opml")
	if err != nil {
		return receipt{}, unreadUpload(err)
	}
	defer file.Close()
	result, err := s.addList(newParams(r, time.UTC), file)
	return result.receipt(), err
}

func (a added) receipt() receipt {
	done := receipt{Text: "Added no feed", Next: "/feeds"}
	if len(a.IDs) > 0 {
		done.Text = "Added " + nameFeeds(a.first, len(a.IDs))
		done.Undo = feedsForm(a.IDs, "removed", "true")
	}
	if a.Known > 0 {
		done.Text += fmt.Sprintf("; left out %s that you have already", number(a.Known))
	}
	if a.Private > 0 {
		done.Text += fmt.Sprintf("; left out %s with a private address", number(a.Private))
	}
	return done
}

// nameFeeds names one feed by its title, and more by their number.
func nameFeeds(first store.Subscription, n int) string {
	if n == 1 {
		return "“" + feedState(first).Title + "”"
	}
	return count(n, "feed")
}

func feedsForm(ids []string, name, value string) *form {
	return &form{"/feeds", url.Values{"ids": {strings.Join(ids, " ")}, name: {value}}}
}

// editFeedsForm pauses, resumes, removes, restores or else moves feeds of one desk.
func (s *Server) editFeedsForm(r *http.Request) (receipt, error) {
	p := newParams(r, time.UTC)
	ids := strings.Fields(strings.Join(p.values["ids"], " "))
	c := feedChange{Paused: p.flag("paused"), Removed: p.flag("removed")}
	moves := c == feedChange{}
	if moves {
		c.Desk = new(p.text("desk"))
	}
	switch {
	case p.err != nil:
		return receipt{}, p.err
	case len(ids) == 0:
		return receipt{}, problem{http.StatusBadRequest, "tick the feeds to change"}
	case moves && *c.Desk == "":
		return receipt{}, problem{http.StatusBadRequest, "name the desk to move them to"}
	}
	before, after, err := s.editFeeds(ids, c)
	if err != nil {
		return receipt{}, err
	}
	// Undo takes back only what has changed.
	var changed []string
	var first store.Subscription
	for i, was := range slices.Backward(before) {
		if was != after[i] {
			changed, first = append(changed, was.Key), was
		}
	}
	feeds := nameFeeds(first, len(changed))
	switch {
	case len(changed) == 0:
		return receipt{Text: "Nothing needed changing"}, nil
	case moves:
		return receipt{Text: "Moved " + feeds + " to the desk " + after[0].Desk, Undo: feedsForm(changed, "desk", first.Desk)}, nil
	case c.Removed != nil && *c.Removed:
		return receipt{Text: "Removed " + feeds, Undo: feedsForm(changed, "removed", "false")}, nil
	case c.Removed != nil:
		return receipt{Text: "Brought back " + feeds, Undo: feedsForm(changed, "removed", "true")}, nil
	case *c.Paused:
		return receipt{Text: "Paused " + feeds, Undo: feedsForm(changed, "paused", "false")}, nil
	}
	return receipt{Text: "Resumed " + feeds, Undo: feedsForm(changed, "paused", "true")}, nil
}
