package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
)

type publisherList struct {
	Publishers []store.ListedPublisher `json:"publishers"`
	Total      int                     `json:"total"`          // that match
	Next       string                  `json:"next,omitempty"` // the cursor of the rest
}

// publishers lists those with some text in their name or a host, largest first.
func (s *Server) publishers(r *http.Request) (list publisherList, err error) {
	p := newParams(r, time.UTC)
	text, limit := strings.ToLower(p.text("name")), cmp.Or(p.number("limit", largestLimit), pageSize)
	skip := param(p, "cursor", func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 31) })
	if p.err != nil {
		return list, p.err
	}
	all, err := s.allPublishers()
	all = slices.DeleteFunc(all, func(p store.ListedPublisher) bool {
		return !strings.Contains(strings.ToLower(p.Name+"\n"+strings.Join(p.Hosts, "\n")), text)
	})
	from := min(int(skip), len(all))
	to := min(from+limit, len(all))
	list = publisherList{Publishers: all[from:to], Total: len(all)}
	if to < len(all) {
		list.Next = strconv.Itoa(to)
	}
	return list, err
}

func (s *Server) allPublishers() (all []store.ListedPublisher, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		all = tx.Publishers().All()
		return nil
	})
	return all, err
}

func (s *Server) publishersPage(w http.ResponseWriter, r *http.Request) error {
	list, err := s.publishers(r)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "publishers", "Publishers", list)
}

// A publisherChange names the parts of a host's edit to set.
type publisherChange struct {
	Name   *string `json:"name"`
	Joined *string `json:"joined"`
	Ours   *bool   `json:"ours"`
}

func (s *Server) editPublisher(key string, c publisherChange) (before, after store.PublisherEdit, err error) {
	if err := checkName(c.Name); err != nil {
		return before, after, err
	}
	before, err = s.db.EditPublisher(key, func(e *store.PublisherEdit) {
		e.Name = renamed(e.Name, c.Name)
		e.Joined, e.Ours = *cmp.Or(c.Joined, &e.Joined), *cmp.Or(c.Ours, &e.Ours)
		after = *e
	})
	if errors.Is(err, store.ErrSelfJoin) {
		err = problem{http.StatusConflict, err.Error()}
	}
	return before, after, err
}

func (s *Server) patchPublisher(r *http.Request) (store.PublisherEdit, error) {
	c, err := readBody[publisherChange](r, `any of "name", "joined" and "ours"`)
	if err != nil {
		return store.PublisherEdit{}, err
	}
	_, after, err := s.editPublisher(r.PathValue("id"), c)
	return after, err
}

// publisherForm makes the one change that its fields name.
func (s *Server) publisherForm(r *http.Request) (done receipt, err error) {
	p := newParams(r, time.UTC)
	key, name, ours := p.values.Get("key"), p.values.Get("name"), p.flag("ours")
	if p.err != nil {
		return done, p.err
	}
	all, err := s.allPublishers()
	if err != nil {
		return done, err
	}
	own, _ := findPublisher(all, key)
	undo := func(field, value string) *form { return &form{"/publishers", url.Values{"key": {key}, field: {value}}} }
	var before store.PublisherEdit
	switch typed := strings.TrimSpace(p.values.Get("joined")); {
	case ours != nil:
		before, _, err = s.editPublisher(key, publisherChange{Ours: ours})
		done = receipt{Text: own.Name + " is no longer marked as our outlet", Undo: undo("ours", strconv.FormatBool(before.Ours))}
		if *ours {
			done.Text = "Marked " + own.Name + " as our outlet"
		}
	case typed != "":
		to, findErr := findPublisher(all, typed)
		if findErr != nil {
			return done, findErr
		}
		before, _, err = s.editPublisher(key, publisherChange{Joined: &to.Key})
		done = receipt{Text: "Joined " + key + " to " + to.Name, Undo: undo("joined", before.Joined)}
	case p.values.Has("joined"):
		before, _, err = s.editPublisher(key, publisherChange{Joined: &typed})
		done = receipt{Text: key + " is a publisher of its own again", Undo: undo("joined", before.Joined)}
	default:
		before, _, err = s.editPublisher(key, publisherChange{Name: &name})
		done = receipt{Text: "Renamed " + own.Name + " to " + name, Undo: undo("name", before.Name)}
		if strings.TrimSpace(name) == "" {
			done.Text = key + " has its default name again"
		}
	}
	return done, err
}

// findPublisher returns the publisher with a host, or else the only one with a name.
func findPublisher(all []store.ListedPublisher, text string) (store.ListedPublisher, error) {
	var named []store.ListedPublisher
	for _, p := range all {
		if slices.Contains(p.Hosts, strings.ToLower(text)) {
			return p, nil
		}
		if strings.EqualFold(p.Name, text) {
			named = append(named, p)
		}
	}
	switch len(named) {
	case 0:
		return store.ListedPublisher{}, problem{http.StatusNotFound, fmt.Sprintf("no publisher has the name or the host %.60q", text)}
	case 1:
		return named[0], nil
	}
	return store.ListedPublisher{}, problem{http.StatusConflict, fmt.Sprintf("several publishers are called %.60q; give a host, such as %s", text, named[0].Key)}
}
