package web

import (
	"net/http"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/rss"
)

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
