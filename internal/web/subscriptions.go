package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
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

// feedState returns the state of a subscription that has never been polled.
func feedState(feed store.Subscription) stream.FeedState {
	return rss.Subscription{URL: feed.URL, Title: feed.Title}.State("")
}
