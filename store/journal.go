package store

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A Journal gathers what one desk has done since its last commit. A desk has
// one journal, used by one goroutine at a time.
type Journal struct {
	// Backfilling says that another commit will follow the next at once, and that
	// nobody searches in between. The index then skips work that it would redo.
	Backfilling bool

	header Header
	run    time.Time           // the first end of the current run of windows
	live   map[uint64]*outline // the stored version of each topic of the last window

	articles   int // in the last window
	untilWhole int // how many more changes of size may be stored before a whole window

	writes              map[string]writes          // by the desk's bucket
	topicIDs, threadIDs writes                     // of new ones
	accepted            []*window.Item             // some of which will be left waiting
	topics              map[uint64]*lineage.Topic  // that have changed; nil for a forgotten one
	threads             map[uint64]*lineage.Thread // likewise
	placed              map[*window.Item]bool
	hosts               hostChanges
	events              []Entry
}

// Accept records a new article, which has the desk's next number.
func (j *Journal) Accept(it *window.Item) {
	j.header.Accepted = max(j.header.Accepted, it.Number)
	j.accepted = append(j.accepted, it)
	j.hosts.add(it.Article)
	j.put(articlesBucket, numberKey(it.Number), packArticle(it.Article))
	j.put(idsBucket, nameKey(it.ID), record(nil).uint(it.Number))
	j.put(timesBucket, timeKey(it.Published).number(it.Number), present)
}

// Replace gives an item that no window has admitted another version of its article.
func (j *Journal) Replace(it *window.Item, a *stream.Article) {
	j.put(timesBucket, timeKey(it.Published).number(it.Number), nil)
	j.put(waitingBucket, timeKey(it.FirstWindow).number(it.Number), nil)
	j.hosts.remove(it.Article)
	it.Article = a
	j.Accept(it)
}

// RecordBatch records all of a batch but its articles.
func (j *Journal) RecordBatch(b stream.Batch) {
	if b.Clock.After(j.header.Clock) {
		j.header.Clock = b.Clock.UTC()
	}
	j.header.CatchUp = b.CatchUp
	for _, feed := range b.Feeds {
		j.put(feedsBucket, nameKey(feed.Key), toJSON(feed))
		j.hosts.title(feed)
	}
	for _, offset := range b.Offsets {
		j.put(offsetsBucket, nameKey(offset.Topic).number(uint64(offset.Partition)), toJSON(offset))
	}
	for _, reject := range b.Rejects {
		j.header.Rejected++
		j.put(rejectsBucket, numberKey(j.header.Rejected), toJSON(Reject{reject, j.header.State.End}))
	}
}

// Closed is all that comes of closing one window.
type Closed struct {
	Slice   window.Slice
	Outcome lineage.Outcome
	Events  []Entry
}

// Close records the desk's next window.
func (j *Journal) Close(c Closed) {
	end := c.Slice.End
	for _, it := range c.Slice.Arrived {
		if it.CopyOf != 0 || len(it.Boilerplate) > 0 {
			j.put(repeatsBucket, numberKey(it.Number), toJSON(it.Repeats))
		}
	}
	for _, it := range slices.Concat(c.Slice.Placed, c.Slice.Left) {
		j.placed[it] = true
	}
	for _, boilerplate := range c.Slice.Boilerplates {
		j.put(boilerplateBucket, nameKey(boilerplate.Source), packBoilerplate(boilerplate))
	}
	for _, b := range c.Slice.Backgrounds {
		j.put(backgroundsBucket, nameKey(b.Lang), packBackground(b))
	}
	resized := j.recordTopics(end, c.Outcome)
	j.recordWindow(end, len(c.Slice.Items), resized)
	j.recordHistory(end, c.Outcome)
	j.recordRatings(end, c.Outcome.Ratings)
	j.recordThreads(end, c.Outcome)
	j.header.State = c.Outcome.State
	j.events = append(j.events, c.Events...)
}

// recordTopics writes a version of each topic that has come, changed or gone.
// It returns those whose sizes have changed, with none for one that has gone.
func (j *Journal) recordTopics(end time.Time, o lineage.Outcome) (resized []Count) {
	for _, number := range o.ForgottenTopics {
		if t := j.topics[number]; t != nil {
			j.put(topicsBucket, numberKey(number), toJSON(t.Identity))
		}
		j.topics[number] = nil
	}
	for _, t := range o.Topics {
		j.topics[t.Number] = t
		if t.Number > j.header.State.Topics {
			j.topicIDs[string(nameKey(t.ID))] = j.locator(t.Number)
		}
		stored := j.live[t.Number]
		if !t.Live() {
			if stored != nil {
				j.put(versionsBucket, numberKey(t.Number).time(end), present)
				delete(j.live, t.Number)
				resized = append(resized, Count{t.Number, 0})
			}
			continue
		}
		now := newOutline(versionOf(t))
		if stored != nil && stored.same(now) {
			continue
		}
		if needsGraph(t, stored, end) {
			j.put(graphsBucket, numberKey(t.Number).time(end), packGraph(t))
		}
		if t.Thread != 0 && (stored == nil || stored.thread != t.Thread) {
			j.put(filedBucket, numberKey(t.Thread).number(t.Number), present)
		}
		j.put(versionsBucket, numberKey(t.Number).time(end), now.record())
		if stored == nil || stored.articles != now.articles {
			resized = append(resized, Count{t.Number, now.articles})
		}
		j.live[t.Number] = now
	}
	return resized
}

// locator says where the numbered topic or thread is, for an index of ids.
func (j *Journal) locator(number uint64) record {
	return record(nil).text(j.header.Settings.Desk).uint(number)
}

func (j *Journal) put(bucket string, k key, value []byte) {
	if j.writes[bucket] == nil {
		j.writes[bucket] = writes{}
	}
	j.writes[bucket][string(k)] = value
}

// seal turns what was put off until the commit into writes. Much of it changes
// in window after window, so it is encoded only once.
func (j *Journal) seal() {
	for _, it := range j.accepted {
		if it.FirstWindow.After(j.header.State.End) {
			j.put(waitingBucket, timeKey(it.FirstWindow).number(it.Number), present)
		}
	}
	for it := range j.placed {
		j.put(placesBucket, numberKey(it.Number), packPlace(it.Place))
	}
	for number, t := range j.topics {
		var memory []byte
		if t != nil {
			memory = toJSON(t)
			j.put(topicsBucket, numberKey(number), toJSON(t.Identity))
		}
		j.put(memoryBucket, numberKey(number), memory)
	}
	for number, t := range j.threads {
		var profile []byte
		if t != nil {
			profile = toJSON(t)
		}
		j.put(profilesBucket, numberKey(number), profile)
	}
}

func (j *Journal) reset() {
	j.hosts = hostChanges{}
	j.writes, j.topicIDs, j.threadIDs = map[string]writes{}, writes{}, writes{}
	j.topics, j.threads, j.placed = map[uint64]*lineage.Topic{}, map[uint64]*lineage.Thread{}, map[*window.Item]bool{}
	j.accepted, j.events = nil, nil
}
