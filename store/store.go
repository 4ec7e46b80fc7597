// Package store keeps articles, topics, their history and the event log in one
// bbolt file. A Journal gathers what a desk has done, Commit stores journals
// whole or not at all, and View reads.
package store

import (
	"bytes"
	"errors"
	"os"
	"sync"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/search"
)

// Format is the version of the layout below. An older file is upgraded, and a
// newer one is refused.
const Format = 2

// The top-level buckets. Numbers and times in keys sort in their own order.
const (
	metaBucket          = "meta"          // "file" → meta
	eventsBucket        = "events"        // position → Entry, but for those of articles
	articleEventsBucket = "articleevents" // position → Entry
	subjectsBucket      = "subjects"      // topic id, position
	topicIDsBucket      = "topicids"      // topic id → desk, topic number
	threadIDsBucket     = "threadids"     // thread id → desk, thread number
	editsBucket         = "edits"         // topic id → Edit
	publishersBucket    = "publishers"    // source key → PublisherEdit
	sessionsBucket      = "sessions"      // a session's digest → expiry
	subscriptionsBucket = "subscriptions" // feed key → Subscription
	dismissedBucket     = "dismissed"     // sink, position → Refusal
	desksBucket         = "desks"         // name → a bucket with a "header" and the buckets of a desk
	sinksBucket         = "sinks"         // name → sinkRecord
	refusedBucket       = "refused"       // sink, position → Refusal
	resendBucket        = "resend"        // sink, position; the refusals that are queued
	firingBucket        = "firing"        // sink, identity → Firing
	rulesBucket         = "rules"         // id → Rule
	correctionsBucket   = "corrections"   // id → Correction
	reserveBucket       = "reserve"       // number → a bucket with one block
)

// The buckets of a desk.
const (
	articlesBucket      = "articles"    // number → article
	idsBucket           = "ids"         // article id → number
	timesBucket         = "times"       // published, number
	waitingBucket       = "waiting"     // first window, number; until a window admits it
	segmentsBucket      = "segments"    // first number → segment, a part of the search index
	termsBucket         = "terms"       // first number → a bucket with that segment's terms
	articleTopicsBucket = "homes"       // number, the number of a topic that it has joined
	repeatsBucket       = "readings"    // number → window.Repeats, unless it is zero
	ratingsBucket       = "ratings"     // number, end → lineage.Rating, unless it has always been zero
	taggedBucket        = "tagged"      // tag, published, number → the end since which it has carried the tag
	placesBucket        = "places"      // number → story.Place, while the window holds it
	boilerplateBucket   = "habits"      // publisher → window.PublisherBoilerplate
	backgroundsBucket   = "backgrounds" // language → window.Background
	memoryBucket        = "memory"      // topic number → lineage.Topic, until it is forgotten
	runsBucket          = "runs"        // first end → last end of consecutive closed windows
	windowsBucket       = "windows"     // end → Window, now and then
	resizesBucket       = "resizes"     // end → a Window with only the topics whose sizes have changed
	versionsBucket      = "versions"    // topic number, end → Version
	topicsBucket        = "topics"      // topic number → lineage.Identity
	graphsBucket        = "graphs"      // topic number, end → Graph
	movesBucket         = "moves"       // topic number, end → the articles that joined, and those taken out
	shiftsBucket        = "shifts"      // topic number, end → lineage.Shift
	relativesBucket     = "kin"         // topic number, end, another's number → Relation
	threadsBucket       = "threads"     // thread number → lineage.ThreadIdentity
	profilesBucket      = "profiles"    // thread number → lineage.Thread, until it is merged or forgotten
	namesBucket         = "names"       // thread number, end → name
	filedBucket         = "filed"       // thread number, the number of a topic that has been in it
	mergedThreadsBucket = "folded"      // thread number, the number of one that was merged into it
	feedsBucket         = "feeds"       // key → stream.FeedState
	hostsBucket         = "hosts"       // source key → host
	offsetsBucket       = "offsets"     // topic, partition → stream.Offset
	rejectsBucket       = "rejects"     // number → Reject
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *bolt.DB
	path string
	// A file of an older format is read through an upgraded copy. This is then the file itself.
	original *Store

	mu      sync.Mutex
	changed chan struct{}
}

// Close waits for open transactions, and releases the file.
func (s *Store) Close() error {
	if s.original == nil {
		return s.db.Close()
	}
	copied := s.db.Path()
	err := errors.Join(s.db.Close(), s.original.Close())
	_ = os.Remove(copied) // only Windows has kept it this long
	return err
}

// Changed returns a channel that the next Commit closes. Take it before
// reading, so that no commit falls between the read and the wait.
func (s *Store) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *Store) signalChange() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// A Tx is one consistent view of the database. What its methods return stays
// valid afterwards, except for Desks and iterators. They return no errors: a
// damaged record ends the transaction, and View reports it.
type Tx struct {
	bolt *bolt.Tx

	// A page asks for these hundreds of times.
	desks    map[string]*Desk // nil if it writes
	searched *search.Publishers
}

// View calls read with the database as it stands.
func (s *Store) View(read func(*Tx) error) error {
	return s.guard(func() error {
		return s.db.View(func(tx *bolt.Tx) error { return read(&Tx{bolt: tx, desks: map[string]*Desk{}}) })
	})
}

var errUnchanged = errors.New("there is nothing to commit")

// update calls write in a transaction that is committed if it returns nil. One
// that changed nothing writes nothing, and so succeeds on a full disk.
func (s *Store) update(write func(*Tx) error) error {
	err := s.guard(func() error {
		return s.db.Update(func(tx *bolt.Tx) error {
			err := write(&Tx{bolt: tx})
			if stats := tx.Stats(); err == nil && stats.GetNodeCount() == 0 { // a node is a page taken to be changed
				return errUnchanged
			}
			return err
		})
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

// bucket returns a top-level bucket, which is empty if it was never written.
func (tx *Tx) bucket(name string) bucket { return bucket{tx.bolt.Bucket([]byte(name))} }

// put writes to a top-level bucket, which it creates if need be.
func (tx *Tx) put(bucket string, key, value []byte) error {
	b, err := tx.bolt.CreateBucketIfNotExists([]byte(bucket))
	if err != nil {
		return err
	}
	if old := b.Get(key); old != nil && bytes.Equal(old, value) {
		return nil
	}
	return b.Put(key, value)
}
