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
const (
	// smallSegment is how many articles a commit may leave out of the index.
	smallSegment = 64
	// fullSegment is the articles of one segment, once that many have come. It
	// replaces their small ones, and bounds what one new article can cost a commit.
	fullSegment = 4096
	// sparseSegment says when to index a segment anew: once retention has left
	// no more than one of this many articles in it.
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
	if len(j.accepted) == 0 {
		return nil
	}
	d := &Desk{Name: j.header.Settings.Desk, root: bucket{root}}
	return d.index(j.header.Accepted, j.accepted)
}

// index brings the index up to the article numbered last, or near it. Of the
// items that were just written, some may have replaced indexed ones.
func (d *Desk) index(last uint64, written []*window.Item) error {
	var spans []span
	next := d.indexEnd()
	for _, it := range written {
		if it.Number >= next {
			continue
		}
		if s := d.segmentOf(it.Number); s != nil && !slices.Contains(spans, span{s.first, s.end()}) {
			spans = append(spans, span{s.first, s.end()})
		}
	}
	next = d.articleFrom(next, last+1)
	for first := next - (next-1)%fullSegment; first+fullSegment <= last+1; first += fullSegment {
		next = first + fullSegment
		spans = append(spans, span{first, next})
	}
	if next+smallSegment <= last+1 {
		spans = append(spans, span{next, last + 1})
	}
	return d.writeSegments(spans)
}

// articleFrom returns the first number in [from, end) that retention has left, or else end.
func (d *Desk) articleFrom(from, end uint64) uint64 {
	for k := range d.bucket(articlesBucket).scan(numberKey(from), numberKey(end)) {
		return lastNumber(k)
	}
	return end
}

// writeSegments indexes each span in turn, in place of the segments within it.
func (d *Desk) writeSegments(spans []span) error {
	const atOnce = 4 // bounds the articles in memory
	for spans := range slices.Chunk(spans, atOnce) {
		articles := make([][]*stream.Article, len(spans))
		for i, s := range spans {
			articles[i] = make([]*stream.Article, s.end-s.first)
			for k, data := range d.bucket(articlesBucket).scan(numberKey(s.first), numberKey(s.end)) {
				articles[i][lastNumber(k)-s.first] = d.unpackArticle(data)
			}
		}
		segments, bodies := make([]*segment, len(spans)), make([]writes, len(spans))
		parallel.Each(len(spans), 1, func(i int) { segments[i], bodies[i] = newSegment(spans[i].first, articles[i]) })
		for i, s := range segments {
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
		end, indexed = s.end(), indexed+held
	}
	for range c.bucket(articlesBucket).scan(numberKey(end), nil) {
		indexed++
	}
	c.require(indexed == c.tally.Articles, "the search index lacks %d articles", uint64(c.tally.Articles-indexed))
}
