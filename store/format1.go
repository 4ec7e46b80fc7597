package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/httpx"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// Format 1 had no threads and no places, and left each reader to work out a
// topic's history from its versions. Its topics get that history written here,
// and its articles a search index. Topics that are running get their threads and places at the next close.

// streamsBucket held a format1Stream for each topic that might go on.
const streamsBucket = "streams"

type format1Stream struct {
	lineage.Identity
	LastSeen time.Time       `json:"last_seen"`
	Links    lineage.Hashes  `json:"links"`
	Members  lineage.Numbers `json:"members"`
	Status   lineage.Status  `json:"status"`
	Past     []lineage.Size  `json:"past"`
	Report   *lineage.Report `json:"report"`
}

type format1Header struct {
	State struct {
		Told    lineage.Numbers `json:"told"`
		Alerted lineage.Numbers `json:"alerted"`
	} `json:"state"`
}

// fromFormat1 converts a file that nothing else uses yet.
func (s *Store) fromFormat1() error {
	const topicsAtOnce, articlesAtOnce = 500, 4 * fullSegment // these bound a transaction's memory
	var desks []*Desk
	err := s.View(func(tx *Tx) error {
		desks = tx.Desks()
		return nil
	})
	for _, desk := range desks {
		convert := func(part func(*Desk, *Journal)) {
			if err == nil {
				err = s.convert(desk.Name, part)
			}
		}
		convert(convertSources)
		for first := uint64(1); first <= desk.State.Topics; first += topicsAtOnce {
			convert(func(d *Desk, j *Journal) {
				for _, data := range d.bucket(topicsBucket).scan(numberKey(first), numberKey(first+topicsAtOnce)) {
					convertTopic(d, j, fromJSON[lineage.Identity](data))
				}
			})
		}
		convert(convertStreams)
		for last := uint64(0); last < desk.Accepted && err == nil; {
			last = min(last+articlesAtOnce, desk.Accepted)
			err = s.update(func(tx *Tx) error {
				d := tx.Desk(desk.Name)
				return d.writeSegments(slices.Concat(d.spansDue(last)))
			})
		}
	}
	if err != nil {
		return err
	}
	return s.update(func(tx *Tx) error {
		m, _ := getJSON[meta](tx.bucket(metaBucket), metaKey)
		m.Format = Format
		for _, d := range tx.Desks() {
			if d.bucket(streamsBucket).bolt != nil {
				err = errors.Join(err, d.root.bolt.DeleteBucket([]byte(streamsBucket)))
			}
			err = errors.Join(err, d.countHosts(), d.root.bolt.Put(headerKey, toJSON(d.Header)))
		}
		return errors.Join(err, tx.put(metaBucket, metaKey, toJSON(m)))
	})
}

// convert commits what part puts in a journal.
func (s *Store) convert(desk string, part func(*Desk, *Journal)) error {
	return s.update(func(tx *Tx) (err error) {
		d, j := tx.Desk(desk), new(Journal)
		j.reset()
		part(d, j)
		for name, w := range j.writes {
			err = errors.Join(err, write(d.root.bolt, name, w))
		}
		return err
	})
}

// convertSources drops all of a feed's address but its host, since the rest may
// hold a key, and files what was learned of boilerplate under its publisher's domain.
func convertSources(d *Desk, j *Journal) {
	for _, feed := range d.Feeds() {
		feed.URL = httpx.Origin(feed.URL)
		feed.LastError = ""
		feed.LastRead = feed.LastSuccess // or the next poll's news would pass for backlog
		if strings.Contains(feed.Title, "/") {
			feed.Title = "" // it may quote the address; the next poll brings it back
		}
		j.put(feedsBucket, nameKey(feed.Key), toJSON(feed))
	}
	var boilerplates []window.PublisherBoilerplate
	for k, data := range d.bucket(boilerplateBucket).scan(nil, nil) {
		r := read(data)
		language, source, _ := strings.Cut(r.text(), " ")
		publisher := (&stream.Article{Source: source}).SourceKey()
		boilerplates = append(boilerplates, window.PublisherBoilerplate{Source: language + " " + publisher, Seen: d.State.End, Counts: bytes.Clone(data[r.at:])})
		j.put(boilerplateBucket, k, nil)
	}
	for _, boilerplate := range boilerplates {
		j.put(boilerplateBucket, nameKey(boilerplate.Source), packBoilerplate(boilerplate))
	}
}

// convertTopic rewrites a topic's versions, and writes its history.
func convertTopic(d *Desk, j *Journal, topic lineage.Identity) {
	published := map[uint64]time.Time{}
	var last, peak Version
	for k, data := range d.bucket(versionsBucket).scan(numberKey(topic.Number), numberKey(topic.Number+1)) {
		v, _ := unpackVersionStart(topic, k, data)
		if v.Gone {
			continue
		}
		move := lineage.Move{Topic: topic.Number, Joined: v.Without(last)}
		for _, number := range move.Joined {
			if it := d.Item(number); it != nil {
				published[number] = it.Published
			}
		}
		start := v.Since.Add(-d.Settings.Window.Length)
		move.Out = slices.DeleteFunc(last.Without(v), func(number uint64) bool { return published[number].Before(start) })
		if len(move.Joined)+len(move.Out) > 0 {
			j.recordHistory(v.Since, lineage.Outcome{Moves: []lineage.Move{move}})
		}
		if len(v.Articles) > len(peak.Articles) {
			peak = v
		}
		v.Peak, v.First, v.Started = peak.Since, v.Articles[0], published[v.Articles[0]]
		if last.First != 0 && last.Started.Before(start) {
			v.First, v.Started = last.First, last.Started
		}
		j.put(versionsBucket, k, newOutline(v).record())
		last = v
	}

	relate := func(id string, relation lineage.Relation, when time.Time) {
		if other, ok := d.tx.Topic(id); ok && !when.IsZero() {
			j.recordHistory(when, lineage.Outcome{Relationships: []lineage.Relationship{{Topic: topic.Number, Other: other.Number, Relation: relation}}})
		}
	}
	relate(topic.Parent, lineage.Parent, topic.Born)
	relate(topic.Heir, lineage.Heir, d.Left(topic.Number, d.State.End))

	for entry := range d.tx.TopicEvents(topic.ID) {
		if e, err := entry.Event(); err == nil && e.Type == lineage.Changed {
			shift := lineage.Shift{Topic: topic.Number, Time: e.Time, Articles: e.Data.Articles, Gained: unkeyed(e.Data.Gained), Lost: unkeyed(e.Data.Lost)}
			j.recordHistory(e.Time, lineage.Outcome{Shifts: []lineage.Shift{shift}})
		}
	}
}

// convertStreams writes what the lineage remembers of each topic.
func convertStreams(d *Desk, j *Journal) {
	header, _ := getJSON[format1Header](d.root, headerKey)
	alerted := map[uint64]bool{}
	for _, number := range slices.Concat(header.State.Told, header.State.Alerted) {
		alerted[number] = true
	}
	// A missing topic keeps only the articles that are in the window, and in no other.
	free := map[uint64]bool{}
	for it := range d.Items(d.State.End.Add(-d.Settings.Window.Length), d.State.End) {
		free[it.Number] = true
	}
	for _, v := range d.Topics(d.State.End) {
		for _, number := range v.Articles {
			free[number] = false
		}
	}
	sent := d.sentUntil()
	for k, data := range d.bucket(streamsBucket).scan(nil, nil) {
		s := fromJSON[format1Stream](data)
		v, _ := d.Version(s.Number, d.State.End)
		t := lineage.Topic{
			Identity: s.Identity, Lang: v.Lang, Label: v.Label, Terms: unkeyed(v.Terms), Tags: v.Tags, Publishers: v.Publishers, Headline: v.Headline,
			Members: s.Members, RecentLinks: s.Links, Peak: lineage.Size{End: v.Peak, Articles: len(d.AtPeak(v).Articles)},
			Past: s.Past, Status: s.Status, Report: s.Report,
		}
		if it := d.Item(v.First); it != nil {
			t.First = lineage.NewFirstReport(it)
		}
		if s.LastSeen.Before(d.State.End) {
			t.Missing = s.LastSeen.Add(d.Settings.Window.Hop)
			t.Members = slices.DeleteFunc(t.Members, func(number uint64) bool { return !free[number] })
		}
		t.Alerted = slices.DeleteFunc(slices.Clone(t.Members), func(number uint64) bool { return !alerted[number] })
		if s.Report != nil && (s.Status == lineage.Announced || !s.Emerged.IsZero()) {
			t.Reach = d.reachUntil(s.Identity, d.State.End)
			t.Unreported = growthSince(t, d.reachUntil(s.Identity, sent))
		}
		j.put(memoryBucket, k, toJSON(t))
	}
}

// sentUntil returns the last window that every hook has read to its end.
func (d *Desk) sentUntil() time.Time {
	sent := d.State.End
	for _, r := range allJSON[sinkRecord](d.tx.bucket(sinksBucket)) {
		if e, owed := d.tx.nextEvent(d.Name, r.Sink.Cursor); owed && !r.Sink.Retired && r.Sink.Kind != KafkaSink && !e.Time.After(sent) {
			sent = e.Time.Add(-1)
		}
	}
	return sent
}

// growthSince returns the report of how far a story went beyond an earlier reach, or
// nil. Format 1 logged no growth, so a hook that was behind has yet to hear of it.
func growthSince(t lineage.Topic, was *lineage.Reach) *lineage.Report {
	if !t.Reach.Exceeds(was) {
		return nil
	}
	r := *t.Report
	r.Was = was
	r.Publishers = t.Reach.Publishers
	r.Tags = t.Reach.Tags
	r.Articles = max(r.Articles, t.Peak.Articles)
	r.Why = fmt.Sprintf("%d articles from %d publishers at its height", r.Articles, r.Publishers)
	r.Evidence = &lineage.Evidence{Since: r.Earliest.Published, Articles: r.Articles, Publishers: r.Publishers, Needed: r.Publishers}
	return &r
}

// reachUntil returns how far a story had reached by a time.
func (d *Desk) reachUntil(topic lineage.Identity, at time.Time) *lineage.Reach {
	reach := &lineage.Reach{Since: lineage.Emerged}
	for v := range d.History(topic.Number) {
		if v.Since.Equal(topic.Emerged) || v.Since.After(topic.Emerged) && !v.Since.After(at) {
			reach = reach.With(v.Publishers, v.Tags)
		}
	}
	return reach
}

// unkeyed returns the terms of words whose stems were not stored.
func unkeyed(words []string) []window.Term {
	terms := make([]window.Term, len(words))
	for i, word := range words {
		terms[i] = window.Term{Word: word}
	}
	return terms
}
