package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/configs"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/rss"
)

const (
	mostFeeds      = 5000 // that are added through the pages and the API
	mostDesks      = 100  // among those
	longestAddress = 2000
	previewItems   = 10
	previewTimeout = 10 * time.Second // within the time that a page's script waits
)

// A Follower polls the feeds that are stored as subscriptions.
type Follower interface {
	// Preview reads a feed once. Its error quotes no address.
	Preview(context.Context, rss.Subscription) (*rss.Feed, error)

	// Desk returns the name of the desk that a typed name stands for, which may
	// be new, or says why that takes no feeds. A blank name is the default desk.
	Desk(name string) (string, error)

	// Follow returns once the stored subscriptions are in force.
	Follow() error
}

var errNoFollower = problem{http.StatusConflict, "this trackerd only shows a database or the demo, so it follows no feeds; start one on a new database"}

// newSubscription returns the subscription for an address as someone has typed it.
func (s *Server) newSubscription(address string) (rss.Subscription, error) {
	address = strings.TrimSpace(address)
	if len(address) > longestAddress {
		return rss.Subscription{}, problem{http.StatusBadRequest, fmt.Sprintf("an address has at most %d characters", longestAddress)}
	}
	if site, _, _ := strings.Cut(address, "?"); !strings.Contains(site, "://") {
		address = "https://" + address
	}
	address, err := rss.CheckURL(address)
	if err != nil {
		return rss.Subscription{}, problem{http.StatusBadRequest, err.Error()}
	}
	return rss.Subscription{URL: address, PublicOnly: s.settings.Token != ""}, nil
}

// A preview is what a feed holds now.
type preview struct {
	Title  string        `json:"title"`
	URL    string        `json:"url"` // only its scheme and host
	Items  int           `json:"items"`
	Newest []previewItem `json:"newest"`
}

type previewItem struct {
	Title     string    `json:"title"`
	URL       string    `json:"url,omitempty"`
	Published time.Time `json:"published,omitzero"`
}

func (s *Server) preview(ctx context.Context, feed rss.Subscription) (preview, error) {
	if s.settings.Follower == nil {
		return preview{}, errNoFollower
	}
	waiting, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	read, err := s.settings.Follower.Preview(waiting, feed)
	switch {
	case errors.Is(err, rss.ErrNotPublic):
		return preview{}, problem{http.StatusForbidden, "that address is refused: " + err.Error()}
	case err != nil && waiting.Err() != nil:
		return preview{}, problem{http.StatusUnprocessableEntity, fmt.Sprintf("no feed arrived from that address within %v", previewTimeout)}
	case err != nil:
		return preview{}, problem{http.StatusUnprocessableEntity, "no feed was found at that address: " + err.Error()}
	}
	state := feed.State(read.Title)
	p := preview{Title: state.Title, URL: state.URL, Items: len(read.Articles)}
	slices.SortStableFunc(read.Articles, func(a, b stream.Article) int { return b.Published.Compare(a.Published) })
	for _, a := range read.Articles[:min(p.Items, previewItems)] {
		p.Newest = append(p.Newest, previewItem{cmp.Or(a.Title, fmt.Sprintf("%.140s", a.Body)), a.URL, a.Published})
	}
	return p, nil
}

// previewOf reads the stored feed with an id, or else the one at an address.
func (s *Server) previewOf(ctx context.Context, id, address string) (preview, error) {
	if id == "" {
		feed, err := s.newSubscription(address)
		if err != nil {
			return preview{}, err
		}
		return s.preview(ctx, feed)
	}
	stored, err := s.subscriptions()
	if err != nil {
		return preview{}, err
	}
	feed, ok := stored[id]
	if !ok {
		return preview{}, errNoFeed
	}
	return s.preview(ctx, rss.Subscription{URL: feed.URL, Title: feed.Title, PublicOnly: feed.PublicOnly})
}

var errNoFeed = problem{http.StatusNotFound, "no such feed was added here; one from the config file or a flag is changed there"}

// subscriptions returns the stored ones by key.
func (s *Server) subscriptions() (map[string]store.Subscription, error) {
	stored := map[string]store.Subscription{}
	err := s.db.View(func(tx *store.Tx) error {
		for _, feed := range tx.Subscriptions() {
			stored[feed.Key] = feed
		}
		return nil
	})
	return stored, err
}

// changeFeeds stores the subscriptions that change returns, given the stored
// ones, and has them followed. It stores none unless each one's desk can run.
func (s *Server) changeFeeds(change func(stored map[string]store.Subscription) ([]store.Subscription, error)) error {
	if s.settings.Follower == nil {
		return errNoFollower
	}
	s.changingFeeds.Lock()
	defer s.changingFeeds.Unlock()
	stored, err := s.subscriptions()
	if err != nil {
		return err
	}
	changed, err := change(stored)
	if err != nil {
		return err
	}
	spelled := map[string]string{}
	for i := range changed {
		feed := &changed[i]
		if feed.Removed.IsZero() {
			if spelled[feed.Desk] == "" {
				spelled[feed.Desk], err = s.settings.Follower.Desk(feed.Desk)
				if err != nil {
					return problem{http.StatusBadRequest, err.Error()}
				}
			}
			feed.Desk = spelled[feed.Desk]
		}
		stored[feed.Key] = *feed
	}
	if err := checkFeedLimits(stored); err != nil {
		return err
	}
	if err := s.db.Subscribe(changed, time.Now()); err != nil {
		return err
	}
	return s.settings.Follower.Follow()
}

func checkFeedLimits(stored map[string]store.Subscription) error {
	feeds, desks := 0, map[string]bool{}
	for _, feed := range stored {
		if feed.Removed.IsZero() {
			feeds, desks[feed.Desk] = feeds+1, true
		}
	}
	if feeds > mostFeeds || len(desks) > mostDesks {
		return problem{http.StatusBadRequest, fmt.Sprintf("at most %s feeds in %d desks can be added here; list more in the config file", number(mostFeeds), mostDesks)}
	}
	return nil
}

// added says what became of some feeds that were to be added.
type added struct {
	IDs     []string `json:"ids"`
	Known   int      `json:"known"`   // left out, since they are followed already
	Private int      `json:"private"` // left out, since they may not be reached

	first store.Subscription
}

// add subscribes to each new feed, in the desk that its Folder names.
func (s *Server) add(feeds []rss.Subscription) (result added, err error) {
	listed := listedFeeds(s.settings.Desks())
	var news []store.Subscription
	err = s.changeFeeds(func(stored map[string]store.Subscription) ([]store.Subscription, error) {
		now := time.Now().UTC()
		for i, feed := range feeds {
			key := feed.Key()
			old, known := stored[key]
			switch {
			case listed[key] || known && old.Removed.IsZero():
				result.Known++
			case feed.PublicOnly && rss.PlainlyPrivate(feed.URL):
				result.Private++
			default:
				listed[key] = true
				result.IDs = append(result.IDs, key)
				news = append(news, store.Subscription{
					Key: key, URL: feed.URL, Title: feed.Title, Desk: feed.Folder, PublicOnly: feed.PublicOnly,
					Added: now.Add(time.Duration(i)), // which keeps a list's order
				})
			}
		}
		return news, nil
	})
	if len(news) > 0 {
		result.first = news[0]
	}
	return result, err
}

// addAddress subscribes to an address, once it has been seen to lead to a feed.
func (s *Server) addAddress(ctx context.Context, address, desk string) (added, error) {
	feed, err := s.newSubscription(address)
	if err != nil {
		return added{}, err
	}
	p, err := s.preview(ctx, feed)
	if err != nil {
		return added{}, err
	}
	feed.Title, feed.Folder = p.Title, desk
	return s.add([]rss.Subscription{feed})
}

// addList subscribes to the feeds of the starter list that the parameters name, or else of an OPML file.
func (s *Server) addList(p *params, file io.Reader) (added, error) {
	starter, desk, folders := param(p, "starter", oneOf("english", "russian")), p.text("desk"), p.flag("folders")
	if p.err != nil {
		return added{}, p.err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return added{}, unreadUpload(err)
	}
	if starter != "" {
		data, err = configs.Starters.ReadFile(starter + ".opml")
		if err != nil {
			return added{}, err
		}
	}
	feeds, err := rss.ParseOPML(data)
	if err != nil {
		return added{}, problem{http.StatusBadRequest, "the list was not added: " + err.Error()}
	}
	for i := range feeds {
		feed := &feeds[i]
		feed.PublicOnly = s.settings.Token != "" && starter == "" // a starter list is trackerd's own
		if folders == nil || !*folders || feed.Folder == "" {
			feed.Folder = desk
		}
	}
	return s.add(feeds)
}

func unreadUpload(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("the file is over the limit of %d MiB; give it to trackerd run with --opml", largestUpload>>20)}
	}
	return problem{http.StatusBadRequest, "no file arrived; choose an OPML file"}
}

// A feedChange names the parts of a subscription to set.
type feedChange struct {
	Desk    *string `json:"desk"`
	Paused  *bool   `json:"paused"`
	Removed *bool   `json:"removed"`
}

// editFeeds changes the feeds with these ids, and returns them as they were and as they are.
func (s *Server) editFeeds(ids []string, c feedChange) (before, after []store.Subscription, err error) {
	err = s.changeFeeds(func(stored map[string]store.Subscription) ([]store.Subscription, error) {
		for _, id := range ids {
			feed, ok := stored[id]
			if !ok {
				return nil, errNoFeed
			}
			before = append(before, feed)
			feed.Desk, feed.Paused = *cmp.Or(c.Desk, &feed.Desk), *cmp.Or(c.Paused, &feed.Paused)
			if c.Removed != nil {
				feed.Removed = time.Time{}
				if *c.Removed {
					feed.Removed = time.Now().UTC()
				}
			}
			after = append(after, feed)
		}
		return after, nil
	})
	return before, after, err
}

func (s *Server) postFeed(r *http.Request) (added, error) {
	type request struct {
		URL  string `json:"url"`
		Desk string `json:"desk"`
	}
	body, err := readBody[request](r, `"url" and perhaps "desk"`)
	if err != nil {
		return added{}, err
	}
	return s.addAddress(r.Context(), body.URL, body.Desk)
}

func (s *Server) postPreview(r *http.Request) (preview, error) {
	type request struct {
		ID  string `json:"id"`
		URL string `json:"url"`
	}
	body, err := readBody[request](r, `"url" or "id"`)
	if err != nil {
		return preview{}, err
	}
	return s.previewOf(r.Context(), body.ID, body.URL)
}

// postList reads no form, since curl calls any body that it is given one.
func (s *Server) postList(r *http.Request) (added, error) {
	return s.addList(&params{values: r.URL.Query()}, r.Body)
}

func (s *Server) patchFeed(r *http.Request) (feedChange, error) {
	c, err := readBody[feedChange](r, `any of "desk", "paused" and "removed"`)
	if err != nil {
		return c, err
	}
	_, after, err := s.editFeeds([]string{r.PathValue("id")}, c)
	if err != nil {
		return c, err
	}
	return feedChange{&after[0].Desk, &after[0].Paused, new(!after[0].Removed.IsZero())}, nil
}

// exportFeeds leaves out the config's feeds, whose addresses no reader has seen.
func (s *Server) exportFeeds(w http.ResponseWriter, _ *http.Request) error {
	var list []rss.Subscription
	err := s.db.View(func(tx *store.Tx) error {
		for _, feed := range tx.Subscriptions() {
			if feed.Removed.IsZero() {
				list = append(list, rss.Subscription{URL: feed.URL, Title: feedState(feed).Title, Folder: feed.Desk})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	data, err := rss.FormatOPML("trackerd's feeds", list)
	if err == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="trackerd.opml"`)
		send(w, http.StatusOK, "text/x-opml; charset=utf-8", data)
	}
	return err
}

// feedState returns the state of a subscription that has never been polled.
func feedState(feed store.Subscription) stream.FeedState {
	return rss.Subscription{URL: feed.URL, Title: feed.Title}.State("")
}
