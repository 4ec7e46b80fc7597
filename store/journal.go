package store

import (
	"cmp"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A Journal gathers what one desk has done since its last commit. A desk has
// one journal, used by one goroutine at a time.
type Journal struct {
	header  Header
	run     time.Time           // the first end of the current run of windows
	live    map[uint64]*outline // the stored version of each topic of the last window
	scratch *outline

	writes   map[string]writes          // by the desk's bucket
	topicIDs writes                     // of new topics
	accepted []*window.Item             // some of which will be left waiting
	streams  map[uint64]*lineage.Stream // nil for a forgotten one
	events   []Entry
}

// Accept records a new article, which has the desk's next number.
func (j *Journal) Accept(it *window.Item) {
	j.header.Accepted = max(j.header.Accepted, it.Number)
	j.accepted = append(j.accepted, it)
	j.put(articlesBucket, numberKey(it.Number), packArticle(it.Article))
	j.put(idsBucket, nameKey(it.ID), record(nil).uint(it.Number))
	j.put(timesBucket, timeKey(it.Published).number(it.Number), present)
}

// Replace gives an item that no window has admitted another version of its article.
func (j *Journal) Replace(it *window.Item, a *stream.Article) {
	j.put(timesBucket, timeKey(it.Published).number(it.Number), nil)
	j.put(waitingBucket, timeKey(it.FirstWindow).number(it.Number), nil)
	it.Article = a
	j.Accept(it)
}

// Note records all of a batch but its articles.
func (j *Journal) Note(b stream.Batch) {
	if b.Clock.After(j.header.Clock) {
		j.header.Clock = b.Clock.UTC()
	}
	j.header.CatchUp = b.CatchUp
	for _, feed := range b.Feeds {
		j.put(feedsBucket, nameKey(feed.Key), toJSON(feed))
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
	Slice      window.Slice
	Admitted   []*window.Item // with their Readings
	Learned    []window.Habit
	Topics     []lineage.Topic
	Checkpoint lineage.Checkpoint
	Events     []Entry
}

// Close records the desk's next window.
func (j *Journal) Close(c Closed) {
	end := c.Slice.End
	if !end.Equal(j.header.State.End.Add(j.header.Settings.Window.Hop)) {
		j.run = end
	}
	j.put(runsBucket, timeKey(j.run), timeKey(end))
	j.put(windowsBucket, timeKey(end), packWindow(len(c.Slice.Items), c.Topics))
	for _, it := range c.Admitted {
		if reading := toJSON(it.Reading); len(reading) > len("{}") {
			j.put(readingsBucket, numberKey(it.Number), reading)
		}
	}
	for _, habit := range c.Learned {
		var value record // which forgets a habit that has no counts
		if len(habit.Counts) > 0 {
			value = append(value.text(habit.Source), habit.Counts...)
		}
		j.put(habitsBucket, nameKey(habit.Source), value)
	}
	j.revise(end, c.Topics)
	j.remember(c.Checkpoint)
	j.events = append(j.events, c.Events...)
}

// revise writes a version of each topic that has come, changed or gone.
func (j *Journal) revise(end time.Time, topics []lineage.Topic) {
	before := j.live
	j.live = make(map[uint64]*outline, len(topics))
	for i := range topics {
		t := &topics[i]
		stored := before[t.Number]
		delete(before, t.Number)
		j.scratch.pack(t)
		if stored == nil || !stored.same(j.scratch) {
			if needsGraph(t, stored, end) {
				j.put(graphsBucket, numberKey(t.Number).time(end), packGraph(t.Cluster))
			}
			stored, j.scratch = j.scratch, cmp.Or(stored, new(outline))
			j.put(versionsBucket, numberKey(t.Number).time(end), stored.record())
		}
		j.live[t.Number] = stored
		if t.Number > j.header.State.Topics {
			j.topicIDs[string(nameKey(t.ID))] = record(nil).text(j.header.Settings.Desk).uint(t.Number)
			j.put(topicsBucket, numberKey(t.Number), toJSON(t.Identity))
		}
	}
	for number := range before {
		j.put(versionsBucket, numberKey(number).time(end), present)
	}
}

// remember notes which streams have changed. Most change in every window, so
// they are encoded only at the commit.
func (j *Journal) remember(c lineage.Checkpoint) {
	j.header.State = c.State
	for _, s := range c.Streams {
		j.streams[s.Number] = s
	}
	for _, number := range c.Forgotten {
		if s := j.streams[number]; s != nil {
			j.put(topicsBucket, numberKey(number), toJSON(s.Identity))
		}
		j.streams[number] = nil
	}
}

func (j *Journal) put(bucket string, k key, value []byte) {
	if j.writes[bucket] == nil {
		j.writes[bucket] = writes{}
	}
	j.writes[bucket][string(k)] = value
}

// seal turns what was put off until the commit into writes.
func (j *Journal) seal() {
	for _, it := range j.accepted {
		if it.FirstWindow.After(j.header.State.End) {
			j.put(waitingBucket, timeKey(it.FirstWindow).number(it.Number), present)
		}
	}
	for number, s := range j.streams {
		if s == nil {
			j.put(streamsBucket, numberKey(number), nil)
			continue
		}
		j.put(streamsBucket, numberKey(number), toJSON(s))
		j.put(topicsBucket, numberKey(number), toJSON(s.Identity))
	}
}

func (j *Journal) reset() {
	j.writes, j.topicIDs, j.streams = map[string]writes{}, writes{}, map[uint64]*lineage.Stream{}
	j.accepted, j.events = nil, nil
}
