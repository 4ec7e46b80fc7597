package store

import (
	"bytes"
	"errors"
	"math"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// pruneStep is the most history that one transaction deletes, which bounds its
// memory and how long it holds up other commits.
const pruneStep = 24 * time.Hour

var prunedKey = []byte("pruned")

// Prune takes one step toward deleting a desk's history before the given time,
// and reports whether there is more to do. It keeps the window in force then,
// every article of that window or that a feed still lists, and every event that
// a sink has yet to send.
func (s *Store) Prune(desk string, before time.Time) (more bool, err error) {
	err = s.update(func(tx *Tx) error {
		d := tx.Desk(desk)
		goal, ok := d.Window(before)
		if !ok {
			return nil
		}
		first := goal
		for next := range d.Windows(d.firstEnd().Add(pruneStep), goal.End) {
			first = next
			break
		}
		cut := first.End
		more = cut.Before(goal.End)
		return errors.Join(d.pruneWindows(first), d.pruneArticles(cut), d.pruneTopics(cut), d.pruneThreads(cut),
			d.pruneEvents(cut), d.pruneRejects(cut), d.root.bolt.Put(prunedKey, timeKey(cut)))
	})
	if err != nil {
		return false, s.unwritable(err)
	}
	return more, nil
}

// pruned reports whether retention has deleted any of the desk's history.
func (d *Desk) pruned() bool { return d.root.get(prunedKey) != nil }

// pruneWindows deletes the windows before one, which is then stored whole.
func (d *Desk) pruneWindows(first Window) error {
	cut := first.End
	runs := d.bucket(runsBucket)
	windows := d.bucket(windowsBucket)
	var ended [][]byte
	for from, to := range runs.scan(nil, timeKey(cut)) {
		if lastTime(to).Before(cut) {
			ended = append(ended, bytes.Clone(from))
		}
	}
	return errors.Join(runs.deleteKeys(ended), d.bucket(resizesBucket).delete(nil, timeKey(cut.Add(1))),
		windows.delete(nil, timeKey(cut)), windows.bolt.Put(timeKey(cut), packWindow(first.Articles, first.Topics)))
}

func (d *Desk) pruneArticles(cut time.Time) error {
	listed := map[stream.IDHash]bool{}
	for _, feed := range d.Feeds() {
		for _, id := range feed.Listed {
			listed[id] = true
		}
	}
	var numbers, ids, times [][]byte
	var items []*window.Item
	hosts := hostChanges{}
	for it := range d.indexed(d.bucket(timesBucket).scan(nil, timeKey(cut.Add(-d.Settings.Window.Length)))) {
		// An old article that came lately is kept as long as any other.
		if it.FirstWindow.Before(cut) && !listed[stream.HashID(it.ID)] {
			numbers = append(numbers, numberKey(it.Number))
			ids = append(ids, nameKey(it.ID))
			times = append(times, timeKey(it.Published).number(it.Number))
			hosts.remove(it.Article)
			items = append(items, it)
		}
	}
	return errors.Join(d.bucket(articlesBucket).deleteKeys(numbers), d.bucket(repeatsBucket).deleteKeys(numbers),
		d.bucket(idsBucket).deleteKeys(ids), d.bucket(timesBucket).deleteKeys(times), hosts.write(d.root), d.pruneArticleTopics(numbers), d.unindex(numbers),
		d.pruneRatings(items))
}

// pruneTopics deletes the versions that had been replaced by the cut, and the
// topics that are left with none and can no longer return.
func (d *Desk) pruneTopics(cut time.Time) error {
	var versions, graphs, numbers, ids [][]byte
	var failed error
	for k, data := range d.bucket(topicsBucket).scan(nil, nil) {
		topic := fromJSON[lineage.Identity](data)
		if topic.Born.After(cut) {
			break // numbers are in order of birth
		}
		inForce, left := true, false
		for k, data := range d.bucket(versionsBucket).scanBack(k, numberKey(topic.Number+1)) {
			switch {
			case lastTime(k).After(cut):
				left = true
				continue
			case inForce && len(data) > 0:
				left = true
			default:
				versions = append(versions, bytes.Clone(k))
			}
			inForce = false
		}
		kept := left || d.bucket(memoryBucket).get(k) != nil
		if !kept {
			numbers = append(numbers, bytes.Clone(k))
			ids = append(ids, nameKey(topic.ID))
		}
		failed = errors.Join(failed, d.pruneHistory(topic.Number, cut, kept))
		for k := range d.graphsBack(topic.Number, cut) {
			if !kept {
				graphs = append(graphs, bytes.Clone(k))
			}
			kept = false // all but the one in force
		}
	}
	return errors.Join(failed, d.bucket(versionsBucket).deleteKeys(versions), d.bucket(topicsBucket).deleteKeys(numbers),
		d.bucket(graphsBucket).deleteKeys(graphs), d.tx.bucket(topicIDsBucket).deleteKeys(ids))
}

// pruneHistory deletes the part of a topic's history whose articles are gone,
// or all of it if the topic is not kept.
func (d *Desk) pruneHistory(number uint64, cut time.Time, kept bool) (err error) {
	until := numberKey(number + 1)
	if kept {
		until = numberKey(number).time(cut.Add(-d.Settings.Window.Length))
	}
	for _, name := range [...]string{movesBucket, shiftsBucket, relativesBucket} {
		err = errors.Join(err, d.bucket(name).delete(numberKey(number), until))
	}
	return err
}

// pruneThreads deletes the threads that are left with no topic and can no
// longer go on, and the names that had been replaced by the cut.
func (d *Desk) pruneThreads(cut time.Time) error {
	var filings, names, numbers, ids, merges [][]byte
	kept := map[uint64]bool{}
	keep := func(number uint64) {
		for number != 0 && !kept[number] {
			thread, _ := d.threadIdentity(number)
			kept[number], number = true, thread.Heir
		}
	}
	for k := range d.bucket(filedBucket).scan(nil, nil) {
		if d.bucket(topicsBucket).get(tail(k, 8)) == nil {
			filings = append(filings, bytes.Clone(k))
		} else {
			keep(lastNumber(k[:8]))
		}
	}
	for k, data := range d.bucket(threadsBucket).scan(nil, nil) {
		thread := fromJSON[lineage.ThreadIdentity](data)
		stays := kept[thread.Number] || d.bucket(profilesBucket).get(k) != nil || thread.Merged.After(cut)
		until := numberKey(thread.Number).time(cut.Add(1))
		if !stays {
			numbers = append(numbers, bytes.Clone(k))
			ids = append(ids, nameKey(thread.ID))
			merges = append(merges, numberKey(thread.Heir).number(thread.Number))
			until = numberKey(thread.Number + 1)
		}
		for k := range d.bucket(namesBucket).scanBack(k, until) {
			if !stays {
				names = append(names, bytes.Clone(k))
			}
			stays = false // all but the one in force
		}
	}
	return errors.Join(d.bucket(filedBucket).deleteKeys(filings), d.bucket(namesBucket).deleteKeys(names), d.bucket(threadsBucket).deleteKeys(numbers),
		d.bucket(mergedThreadsBucket).deleteKeys(merges), d.tx.bucket(threadIDsBucket).deleteKeys(ids))
}

func (d *Desk) pruneEvents(cut time.Time) error {
	var positions, subjects [][]byte
	needed := unsent(d.tx)
	for e := range d.tx.deskEvents(d.Name, 0) {
		if e.Position >= needed || !e.Time.Before(cut) {
			break
		}
		positions = append(positions, numberKey(e.Position))
		subjects = append(subjects, nameKey(e.Subject).number(e.Position))
	}
	return errors.Join(d.tx.bucket(eventsBucket).deleteKeys(positions), d.tx.bucket(articleEventsBucket).deleteKeys(positions),
		d.tx.bucket(subjectsBucket).deleteKeys(subjects))
}

func (d *Desk) pruneRejects(cut time.Time) error {
	rejects, keep := d.bucket(rejectsBucket), uint64(math.MaxUint64)
	for k, data := range rejects.scan(nil, nil) {
		if !fromJSON[Reject](data).After.Before(cut) {
			keep = lastNumber(k)
			break
		}
	}
	return rejects.delete(nil, numberKey(keep))
}
