package store

import (
	"slices"
	"time"
)

// removedFor is how long, at least, a removed feed can be brought back.
const removedFor = 24 * time.Hour

// A Subscription is a feed that was added through the pages or the API. Unlike
// all else that is stored of feeds, it has the whole address, which may hold a key.
type Subscription struct {
	Key        string    `json:"key"` // as in its FeedState
	URL        string    `json:"url"`
	Title      string    `json:"title"`
	Desk       string    `json:"desk"`
	PublicOnly bool      `json:"public_only"` // it may not lead to a private address
	Paused     bool      `json:"paused"`
	Added      time.Time `json:"added"`
	Removed    time.Time `json:"removed"`
}

// Active reports whether the feed is to be polled.
func (s Subscription) Active() bool { return !s.Paused && s.Removed.IsZero() }

// Subscriptions returns every one, oldest first, even those lately removed.
func (tx *Tx) Subscriptions() []Subscription {
	all := allJSON[Subscription](tx.bucket(subscriptionsBucket))
	slices.SortStableFunc(all, func(a, b Subscription) int { return a.Added.Compare(b.Added) })
	return all
}

// EverSubscribed reports whether the database has ever had a Subscription.
func (tx *Tx) EverSubscribed() bool { return tx.bucket(subscriptionsBucket).bolt != nil }

// Subscribe stores new or changed subscriptions, and forgets those removed long ago.
func (s *Store) Subscribe(changed []Subscription, now time.Time) error {
	return s.update(func(tx *Tx) error {
		w := writes{}
		for _, old := range tx.Subscriptions() {
			if !old.Removed.IsZero() && now.Sub(old.Removed) > removedFor {
				w[string(nameKey(old.Key))] = nil
			}
		}
		for _, feed := range changed {
			w[string(nameKey(feed.Key))] = toJSON(feed)
		}
		return write(tx.bolt, subscriptionsBucket, w)
	})
}
