package lineage

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A Topic is a story or an island under its lasting identity, as it last stood.
type Topic struct {
	Identity
	Thread uint64 `json:"thread,omitzero"` // its Number
	// Counterparts are the same story in other languages. All are in the last window.
	Counterparts Numbers `json:"counterparts,omitempty"`

	Lang       string        `json:"lang"`
	Label      string        `json:"label"`
	Terms      []window.Term `json:"terms,omitempty"` // most telling first
	Links      []window.Link `json:"links,omitempty"` // strongest first
	Tags       []string      `json:"tags,omitempty"`
	Publishers int           `json:"publishers"` // of Items
	Headline   uint64        `json:"headline"`   // an article's Number
	First      FirstReport   `json:"first"`

	// Items are its articles in the window, in (time, id) order, and Members
	// are their Numbers. A topic that is Missing keeps those that no other has
	// taken, since it may return by them.
	Items   []*window.Item `json:"-"`
	Members Numbers        `json:"members,omitempty"`
	Missing time.Time      `json:"missing,omitzero"` // the first of the latest windows that lack it

	RecentLinks Hashes `json:"remembered"`     // its links and its former ones, the latest first
	Peak        Size   `json:"peak"`           // the first window in which it had most articles
	InThread    int    `json:"filed,omitzero"` // how many of its articles have been added to its thread
	Past        []Size `json:"past,omitempty"` // its size once in each window length, the latest last

	Leading []window.Term `json:"leading,omitempty"` // the terms that a shift is measured from
	Shifted time.Time     `json:"shifted,omitzero"`  // when they were set

	// These are what consumers of events know.
	Status      Status  `json:"status,omitempty"`
	Alerted     Numbers `json:"told,omitempty"`   // the Members that have had their alert
	BelowQuorum bool    `json:"watched,omitzero"` // it has met a watchlist's threshold, but not the desk's
	Reach       *Reach  `json:"reach,omitempty"`
	Report      *Report `json:"report,omitempty"`   // at its largest, or at its last event
	Unreported  *Report `json:"unlogged,omitempty"` // growth that an upgrade found in no event

	changed bool // whether it is among the step's Topics
}

// An Identity is what a topic keeps from window to window.
type Identity struct {
	Number  uint64    `json:"number"` // unique in the desk, from 1, in order of birth
	ID      string    `json:"id"`     // unique among all desks, and safe in a URL
	Born    time.Time `json:"born"`
	Parent  string    `json:"parent,omitempty"` // the topic it broke out of
	Heir    string    `json:"heir,omitempty"`   // the topic that absorbed it; cleared if it returns
	Emerged time.Time `json:"emerged,omitzero"` // when it emerged, or last revived
	Surged  time.Time `json:"surged,omitzero"`  // when it last surged
	Changed time.Time `json:"changed,omitzero"` // when it last raised Changed
}

// A FirstReport is the article with which a topic began.
type FirstReport struct {
	Number uint64 `json:"number"`
	Citation
}

// NewFirstReport returns an item as a first report.
func NewFirstReport(it *window.Item) FirstReport { return FirstReport{it.Number, cite(it)} }

// A Status is what consumers of events believe of a topic.
type Status string

// The statuses. The zero Status is a topic too small to have raised an event.
const (
	Preexisting Status = "standing"  // already a story when its feeds were first read
	Announced   Status = "announced" // an event has named it
	Gone        Status = "faded"
	Absorbed    Status = "absorbed"
)

// ended reports whether consumers have been told that the topic is over.
func (s Status) ended() bool { return s == Gone || s == Absorbed }

// A Size is a topic's size in one window, beside that of all its desk's
// articles in its language.
type Size struct {
	End      time.Time `json:"end"`
	Articles int       `json:"articles"`
	Desk     int       `json:"desk"`
}

// Live reports whether the last window had the topic.
func (t *Topic) Live() bool { return t.Missing.IsZero() }

// lastAlert returns when the topic last raised an alert, or the zero time.
func (t *Topic) lastAlert() time.Time {
	if t.Surged.After(t.Emerged) {
		return t.Surged
	}
	return t.Emerged
}

// isCore reports whether an article is one of those that say which happening
// the topic is: those of its alerts, or else its oldest few.
func (t *Topic) isCore(article uint64) bool {
	if len(t.Alerted) > 0 {
		return t.Alerted.has(article)
	}
	return slices.ContainsFunc(t.Items[:min(len(t.Items), coreArticles)], func(it *window.Item) bool { return it.Number == article })
}

// removeItem takes an article out of the topic's lists.
func (t *Topic) removeItem(it *window.Item) {
	t.Items = slices.DeleteFunc(t.Items, func(other *window.Item) bool { return other == it })
	t.Members = t.Members.without(it.Number)
	t.Alerted = t.Alerted.without(it.Number)
}

// rememberLinks puts links at the front of those that the topic remembers.
func (t *Topic) rememberLinks(links Hashes) {
	current := slices.Sorted(slices.Values(links))
	older := slices.DeleteFunc(t.RecentLinks, func(link uint64) bool { return Numbers(current).has(link) })
	t.RecentLinks = slices.Concat(links, older[:min(len(older), formerLinks)])
}

// dwindled reports whether only the last few articles of a story are left. They
// drift into whatever is nearest, which does not make that the same story.
func (t *Topic) dwindled() bool { return dwindledParts*len(t.Members) < t.Peak.Articles }
