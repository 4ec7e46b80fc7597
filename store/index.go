package store

import (
	"errors"
	"hash/crc32"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// The search index is written a segment at a time, since a term's list that grew
// with each article would have every commit rewrite a page for every word. The
// last few articles are in no segment, and a search reads them.
//
// Each size is in articles or in their bytes, whichever is reached first.
const (
	// A small segment is written once this much is left out of the index.
	smallSegment, smallBytes = 64, 64 << 10
	// A full one replaces the small ones. It bounds what one article can cost a commit.
	fullSegment, fullBytes = 4096, 4 << 20
	// A segment is written anew once retention has left one in this many of its articles.
	sparseSegment = 8
)

// A span is the articles numbered in [first, end).
type span struct{ first, end uint64 }

// indexEnd returns the number that follows the last indexed article.
func (d *Desk) indexEnd() uint64 {
	for k, data := range d.bucket(segmentsBucket).scanBack(nil, nil) {
		return d.unpackSegment(k, data).end()
	}
	return 1
}

// segmentOf returns the segment that holds the numbered article, or nil.
func (d *Desk) segmentOf(number uint64) *segment {
	for k, data := range d.bucket(segmentsBucket).scanBack(nil, numberKey(number+1)) {
		if s := d.unpackSegment(k, data); number < s.end() {
			return s
		}
		break
	}
	return nil
}

// index indexes what a journal has just written to its desk's bucket.
func (j *Journal) index(root *bolt.Bucket) error {
	d := &Desk{Name: j.header.Settings.Desk, root: bucket{root}}
	full, rest := d.spansDue(j.header.Accepted)
	if j.Backfilling {
		rest = nil
	}
	return d.writeSegments(slices.Concat(d.spansOf(j.accepted), full, rest))
}

// spansOf returns the segments that hold any of the items, which must have been replaced.
func (d *Desk) spansOf(items []*window.Item) (spans []span) {
	end := d.indexEnd()
	for _, it := range items {
		if it.Number >= end {
			continue
		}
		if s := d.segmentOf(it.Number); s != nil && !slices.Contains(spans, span{s.first, s.end()}) {
			spans = append(spans, span{s.first, s.end()})
		}
	}
	return spans
}

// spansDue returns the full segments that the articles up to the one numbered
// last call for, and a small one for the rest if that is due.
func (d *Desk) spansDue(last uint64) (full, rest []span) {
	// The next full segment begins at first, and what is not indexed at next.
	next := d.indexEnd()
	first, bytes, newBytes := next, 0, 0
	for k, data := range d.bucket(segmentsBucket).scanBack(nil, nil) {
		s := d.unpackSegment(k, data)
		if s.bytes >= fullBytes || next-s.first >= fullSegment {
			break
		}
		first = s.first
		bytes += s.bytes
	}
	for k, data := range d.bucket(articlesBucket).scan(numberKey(next), numberKey(last+1)) {
		if n := lastNumber(k); n-first >= fullSegment || bytes+newBytes >= fullBytes {
			full = append(full, span{first, min(n, first+fullSegment)}) // retention may have left a gap
			first, next, bytes, newBytes = n, n, 0, 0
		}
		newBytes += len(data)
	}
	if newBytes >= smallBytes || newBytes > 0 && last+1-next >= smallSegment {
		rest = []span{{next, min(last+1, first+fullSegment)}}
	}
	return full, rest
}

// writeSegments indexes each span in turn, in place of the segments within it.
func (d *Desk) writeSegments(spans []span) error {
	const atOnce = 4 // bounds the articles in memory
	for spans := range slices.Chunk(spans, atOnce) {
		articles := make([][]*stream.Article, len(spans))
		bytes := make([]int, len(spans))
		for i, s := range spans {
			articles[i] = make([]*stream.Article, s.end-s.first)
			for k, data := range d.bucket(articlesBucket).scan(numberKey(s.first), numberKey(s.end)) {
				articles[i][lastNumber(k)-s.first] = d.unpackArticle(data)
				bytes[i] += len(data)
			}
		}
		segments := make([]*segment, len(spans))
		bodies := make([]writes, len(spans))
		parallel.Each(len(spans), 1, func(i int) { segments[i], bodies[i] = newSegment(spans[i].first, articles[i]) })
		for i, s := range segments {
			s.bytes = bytes[i]
			if err := errors.Join(d.deleteSegments(spans[i]), d.putSegment(s, bodies[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Desk) putSegment(s *segment, body writes) error {
	if s.gone.All() {
		return nil
	}
	terms, err := d.root.bolt.CreateBucketIfNotExists([]byte(termsBucket))
	if err != nil {
		return err
	}
	b, err := terms.CreateBucket(numberKey(s.first))
	if err != nil {
		return err
	}
	b.FillPercent = 1 // it never changes
	for _, k := range slices.Sorted(maps.Keys(body)) {
		if err := b.Put([]byte(k), body[k]); err != nil {
			return err
		}
	}
	return d.putSegmentHead(s)
}

func (d *Desk) putSegmentHead(s *segment) error {
	return write(d.root.bolt, segmentsBucket, writes{string(numberKey(s.first)): s.pack()})
}

func (d *Desk) deleteSegments(s span) error {
	for k := range d.bucket(segmentsBucket).scan(numberKey(s.first), numberKey(s.end)) {
		if err := d.bucket(termsBucket).bolt.DeleteBucket(k); err != nil {
			return err
		}
	}
	return d.bucket(segmentsBucket).delete(numberKey(s.first), numberKey(s.end))
}

// unindex takes articles that have been deleted out of the index, given their keys.
func (d *Desk) unindex(keys [][]byte) (err error) {
	numbers := make([]uint64, len(keys))
	for i, k := range keys {
		numbers[i] = lastNumber(k)
	}
	slices.Sort(numbers)
	var sparse []span
	for len(numbers) > 0 {
		s := d.segmentOf(numbers[0])
		if s == nil {
			break // the rest are too recent
		}
		for ; len(numbers) > 0 && numbers[0] < s.end(); numbers = numbers[1:] {
			s.gone.Set(uint(numbers[0] - s.first))
		}
		if left := s.size - int(s.gone.Count()); left*sparseSegment <= s.size {
			sparse = append(sparse, span{s.first, s.end()})
		} else {
			err = errors.Join(err, d.putSegmentHead(s))
		}
	}
	return errors.Join(err, d.writeSegments(sparse))
}

// index requires that the index has just the desk's articles, and is as it was written.
func (c *checker) index() {
	var end uint64
	var indexed int
	for k, data := range c.bucket(segmentsBucket).scan(nil, nil) {
		s := c.unpackSegment(k, data)
		s.open()
		var checksum uint32
		for _, value := range s.body.scan(nil, nil) {
			checksum += crc32.ChecksumIEEE(value)
		}
		c.require(s.first >= end && checksum == s.checksum, "the search index of the articles from %d is not as it was written", s.first)
		held := 0
		for k, data := range c.bucket(articlesBucket).scan(k, numberKey(s.end())) {
			i := uint(lastNumber(k) - s.first)
			c.require(!s.gone.Test(i) && s.stamp(i) == stampOf(c.unpackArticle(data)), "the search index lacks article %d", lastNumber(k))
			held++
		}
		c.require(held+int(s.gone.Count()) == s.size, "the search index has a missing article, from %d on", s.first)
		end = s.end()
		indexed += held
	}
	for range c.bucket(articlesBucket).scan(numberKey(end), nil) {
		indexed++
	}
	c.require(indexed == c.counts.Articles, "the search index lacks %d articles", uint64(c.counts.Articles-indexed))
}
