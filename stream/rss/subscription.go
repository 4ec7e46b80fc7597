package rss

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/trackerd/trackerd/internal/httpx"
	"github.com/trackerd/trackerd/stream"
)

// A Subscription is a feed as the user has listed it.
type Subscription struct {
	URL    string // of the feed, or of a page that advertises it
	Title  string // in a feed list
	Folder string // the outermost one that holds it there

	// PublicOnly marks an address from someone who may not reach this machine's network.
	PublicOnly bool
}

// Key identifies the feed, and tells nothing of its address.
func (s Subscription) Key() string {
	sum := sha256.Sum256([]byte(s.URL))
	return hex.EncodeToString(sum[:8])
}

// state returns the state of a feed that has never been polled. It takes its
// title from the feed list, else from the feed, else from its number in a list.
func (s Subscription) state(ownTitle string, number int) stream.FeedState {
	return stream.FeedState{
		Key: s.Key(), URL: httpx.Origin(s.URL),
		Title: cmp.Or(s.safeTitle(s.Title), s.safeTitle(ownTitle), fmt.Sprint("Feed ", number)),
	}
}

// State returns the state of a feed that is in no numbered list, and has never been polled.
func (s Subscription) State(ownTitle string) stream.FeedState {
	return s.state(cmp.Or(s.safeTitle(ownTitle), "Untitled feed"), 0)
}

// Name returns a name for the feed that is safe to show, given the title that it
// has for itself, if that is known, and its number in the user's list.
func (s Subscription) Name(ownTitle string, number int) string {
	state := s.state(ownTitle, number)
	return state.Name()
}

// safeTitle returns a title that is safe to show, or "". For want of a title, readers
// and servers give the address, which may hold a key.
func (s Subscription) safeTitle(title string) string {
	_, host, _ := strings.Cut(httpx.Origin(s.URL), "://")
	if strings.Contains(title, "://") || strings.Contains(title, host+"/") || strings.Contains(title, host+"?") {
		return ""
	}
	return fmt.Sprintf("%.*s", maxFeedTitle, stream.TidyLine(title))
}

// CheckURL returns a feed's address as it will be requested, or says why it
// cannot be. The error does not quote the address, which may hold a password.
func CheckURL(address string) (string, error) {
	address = strings.ReplaceAll(strings.TrimSpace(address), " ", "%20")
	// Browsers and some readers write feed://host/path or feed:https://host/path.
	if rest, ok := strings.CutPrefix(address, "feed:"); ok {
		address = rest
		if strings.HasPrefix(rest, "//") {
			address = "http:" + rest
		}
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("a feed's address must be a valid URL that starts with http:// or https://")
	}
	return address, nil
}
