package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/rss"
)

const (
	previewItems   = 10
	previewTimeout = 10 * time.Second // within the time that a page's script waits
)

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
