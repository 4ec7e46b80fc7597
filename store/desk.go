package store

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// Settings are those that a desk last ran with. Its watchlist may have thousands
// of names, so only a digest of that is stored, in the State.
type Settings struct {
	Desk          string
	Window        window.Settings
	ArticleEvents lineage.ArticleEvents
}

// A Header says where a desk stands.
type Header struct {
	Settings Settings      `json:"settings"`
	State    lineage.State `json:"state"`    // State.End is the last closed end, or zero
	Clock    time.Time     `json:"clock"`    // the furthest Batch.Clock
	CatchUp  bool          `json:"catch_up"` // whether the last batch was a catch-up
	Accepted uint64        `json:"accepted"` // the last article's number
	Rejected uint64        `json:"rejected"` // the last reject's number
}

var headerKey = []byte("header")

// A Desk reads one desk, inside its transaction.
type Desk struct {
	Name string
	Header
	tx      *Tx
	root    bucket
	buckets map[string]bucket // those that have been opened; nil if its transaction writes
}

// Desk returns the named desk. One that was never committed is empty.
func (tx *Tx) Desk(name string) *Desk {
	if d := tx.desks[name]; d != nil {
		return d
	}
	d := &Desk{Name: name, tx: tx, root: tx.bucket(desksBucket).child(name)}
	d.Header, _ = getJSON[Header](d.root, headerKey)
	if tx.desks != nil {
		tx.desks[name], d.buckets = d, map[string]bucket{}
	}
	return d
}

// Desks returns every stored desk, by name.
func (tx *Tx) Desks() (desks []*Desk) {
	for name := range tx.bucket(desksBucket).scan(nil, nil) {
		desks = append(desks, tx.Desk(string(name)))
	}
	return desks
}

func (d *Desk) bucket(name string) bucket {
	b, opened := d.buckets[name]
	if !opened {
		b = d.root.child(name)
		if d.buckets != nil {
			d.buckets[name] = b
		}
	}
	return b
}

// Feeds returns the state of every feed that the desk has polled.
func (d *Desk) Feeds() []stream.FeedState { return allJSON[stream.FeedState](d.bucket(feedsBucket)) }

// Offsets returns where the desk's Kafka partitions resume.
func (d *Desk) Offsets() []stream.Offset { return allJSON[stream.Offset](d.bucket(offsetsBucket)) }

// A Reject is a stored record that was not an article.
type Reject struct {
	stream.Reject
	After time.Time `json:"after"` // the desk's last closed end when it came
}

// Rejects yields the desk's rejected records, oldest first.
func (d *Desk) Rejects() iter.Seq[Reject] {
	return func(yield func(Reject) bool) {
		for _, data := range d.bucket(rejectsBucket).scan(nil, nil) {
			if !yield(fromJSON[Reject](data)) {
				return
			}
		}
	}
}
