package store

import (
	"slices"
	"strconv"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// A DeskCounts counts what a check has read in one desk.
type DeskCounts struct {
	Desk     string    `json:"desk"`
	End      time.Time `json:"end"` // of the last window
	Articles int       `json:"articles"`
	Windows  int       `json:"windows"`
	Topics   int       `json:"topics"`
	Events   int       `json:"events"`
	Rejects  int       `json:"rejects"`
}

// Check reads the whole database, and returns ErrDamaged with the first
// invariant that does not hold.
func (s *Store) Check() (all []DeskCounts, err error) {
	err = s.View(func(tx *Tx) error {
		defer tx.readAhead()()
		tx.checkTree()
		for _, d := range tx.Desks() {
			c := checker{Desk: d, counts: DeskCounts{Desk: d.Name, End: d.State.End}}
			c.articles()
			c.ratings()
			c.index()
			c.topics()
			c.threads()
			c.windows()
			c.log()
			c.sources()
			all = append(all, c.counts)
		}
		tx.checkShared(all)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, s.checkPages()
}

func (tx *Tx) checkShared(all []DeskCounts) {
	var topics, events int
	for _, t := range all {
		topics += t.Topics
		events += t.Events
	}
	last := tx.LastPosition()
	for e := range tx.Events(last) {
		broken("event %d is past the log's last position", e.Position)
	}
	if n := tx.bucket(eventsBucket).count() + tx.bucket(articleEventsBucket).count(); n != events {
		broken("%d events belong to no desk", n-events)
	}
	if n := tx.bucket(topicIDsBucket).count(); n != topics {
		broken("there are %d topic ids for %d topics", n, topics)
	}
	for k := range tx.bucket(subjectsBucket).scan(nil, nil) {
		if tx.bucket(eventsBucket).get(tail(k, 8)) == nil {
			broken("a topic lists the missing event %d", lastNumber(k))
		}
	}
	tx.Publishers()
	tx.Subscriptions()
	tx.Dismissed()
	for _, r := range allJSON[sinkRecord](tx.bucket(sinksBucket)) {
		if r.Sink.Cursor > last {
			broken("sink %s is past the end of the log", r.Sink.Name)
		}
	}
}

type checker struct {
	*Desk
	counts  DeskCounts
	members []bool // by article number: whether a window has admitted it
}

func (c *checker) require(holds bool, fault string, about uint64) {
	if !holds {
		broken("desk %s: "+fault, c.Name, about)
	}
}

func (c *checker) articles() {
	var waiting int
	for n, a := range c.Articles(0) {
		c.counts.Articles++
		c.require(n <= c.Accepted, "article %d is past the last number", n)
		c.require(c.Lookup(a.ID) == n, "the id index lacks article %d", n)
		c.require(c.bucket(timesBucket).get(timeKey(a.Published).number(n)) != nil, "the time index lacks article %d", n)
		c.require(a.FirstWindow.After(a.Published), "article %d may join a window from before its time", n)
		c.require(n >= uint64(len(c.members)), "article %d is out of order", n)
		c.members = append(c.members, make([]bool, n+1-uint64(len(c.members)))...)
		if a.FirstWindow.After(c.State.End) {
			waiting++
			c.require(c.bucket(waitingBucket).get(timeKey(a.FirstWindow).number(n)) != nil, "no window will admit article %d", n)
		} else {
			c.members[n] = true
		}
	}
	stored := c.counts.Articles
	c.require(c.pruned() || uint64(stored) == c.Accepted, "some of its %d articles are missing", c.Accepted)
	c.require(c.bucket(idsBucket).count() == stored && c.bucket(timesBucket).count() == stored && c.bucket(waitingBucket).count() == waiting,
		"an index has more entries than its %d articles call for", uint64(stored))
	for k := range c.bucket(repeatsBucket).scan(nil, nil) {
		c.require(c.Item(lastNumber(k)) != nil, "there is a reading of the missing article %d", lastNumber(k))
	}
}

func (c *checker) topics() {
	for k, data := range c.bucket(topicsBucket).scan(nil, nil) {
		c.counts.Topics++
		n := lastNumber(k)
		desk, number, _ := c.tx.locate(topicIDsBucket, fromJSON[lineage.Identity](data).ID)
		c.require(number == n && desk == c.Name, "the id of topic %d does not lead to it", n)
		c.require(n <= c.State.Topics, "topic %d is past the last number", n)
		for _, graph := range c.graphsBack(n, c.State.End) {
			unpackGraph(graph)
		}
		c.Shifts(n, c.State.End)
		c.Relatives(n, c.State.End)
		if last, ok := c.Version(n, c.State.End); ok {
			held := map[uint64]bool{}
			for _, m := range c.Members(n, c.State.End) {
				held[m.Article] = m.Out.IsZero()
			}
			c.require(!slices.ContainsFunc(last.Articles, func(a uint64) bool { return !held[a] }), "topic %d has an article that never joined it", n)
			_, found := c.ThreadAt(last.Thread, c.State.End)
			c.require(found || last.Thread == 0, "topic %d is in a missing thread", n)
		}
		for v := range c.History(n) {
			for _, member := range v.Articles {
				c.require(member < uint64(len(c.members)) && c.members[member], "topic %d has an article that is missing, or not yet admitted", n)
			}
		}
	}
	for _, s := range c.memory().Lineage.Topics {
		identity, _ := c.Identity(s.Number)
		c.require(identity.ID == s.ID && identity.Heir == s.Heir, "topic %d is not as the lineage remembers it", s.Number)
		for _, number := range s.Counterparts {
			other, _ := c.Version(number, c.State.End)
			c.require(slices.Contains(other.Counterparts, s.Number), "topic %d is not its counterpart's counterpart", s.Number)
		}
	}
}

func (c *checker) threads() {
	for k, data := range c.bucket(threadsBucket).scan(nil, nil) {
		n := lastNumber(k)
		desk, number, _ := c.tx.locate(threadIDsBucket, fromJSON[lineage.ThreadIdentity](data).ID)
		c.require(number == n && desk == c.Name && n <= c.State.Threads, "the id of thread %d does not lead to it", n)
	}
	for k := range c.bucket(filedBucket).scan(nil, nil) {
		_, found := c.Identity(lastNumber(k))
		c.require(found, "a thread lists the missing topic %d", lastNumber(k))
	}
}

func (c *checker) windows() {
	c.counts.Windows = c.CountWindows()
	var first, last time.Time
	if runs := c.Runs(); len(runs) > 0 {
		first = runs[0].From
		last = runs[len(runs)-1].To
	}
	c.require(first.Equal(c.firstEnd()) && last.Equal(c.State.End), "some of its %d windows are missing", uint64(c.counts.Windows))
	for _, name := range [...]string{windowsBucket, resizesBucket} {
		sizes := map[uint64]int{} // so that only changes are looked up
		for k, data := range c.bucket(name).scan(nil, nil) {
			w := unpackWindow(k, data)
			c.require(c.lastEnd(w.End).Equal(w.End), "a window of %d articles is in no run", uint64(w.Articles))
			for _, t := range w.Topics {
				if t.Articles > 0 && sizes[t.Number] != t.Articles {
					v, _ := c.Version(t.Number, w.End)
					c.require(v.ID != "" && len(v.Articles) == t.Articles, "topic %d has no version of the size that a window gives", t.Number)
					sizes[t.Number] = t.Articles
				}
			}
		}
	}
}

func (c *checker) log() {
	var last uint64
	var at time.Time
	for e := range c.tx.deskEvents(c.Name, 0) {
		c.counts.Events++
		event, err := e.Event()
		c.require(err == nil && event.Type == e.Type && event.Subject == e.Subject && event.Time.Equal(e.Time), "event %d is unreadable", e.Position)
		sequence, _ := strconv.ParseUint(event.Sequence, 10, 64)
		c.require(sequence == last+1 || last == 0 && c.pruned(), "the sequence has a gap before event %d", e.Position)
		c.require(!e.Time.Before(at) && !e.Time.After(c.State.End), "event %d is out of time order", e.Position)
		c.require(e.Subject == "" || e.Type == lineage.Filed || c.tx.bucket(subjectsBucket).get(nameKey(e.Subject).number(e.Position)) != nil,
			"its topic does not list event %d", e.Position)
		last, at = sequence, e.Time
	}
	c.require(last == c.State.Sequence, "the log stops short of sequence %d", c.State.Sequence)
}

func (c *checker) sources() {
	c.Feeds()
	c.Offsets()
	allJSON[host](c.bucket(hostsBucket))
	for range c.Rejects() {
		c.counts.Rejects++
	}
	c.require(c.pruned() || uint64(c.counts.Rejects) == c.Rejected, "some of its %d rejected records are missing", c.Rejected)
}
