package store

import (
	"bytes"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/search"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

// recordRatings writes what the lineage has judged of articles. An article is
// rated in its first window, and again if the watchlist changes while it is in one.
func (j *Journal) recordRatings(end time.Time, ratings []lineage.Rated) {
	for _, r := range ratings {
		j.put(ratingsBucket, numberKey(r.Number).time(end), packRating(r.Rating))
		tags := r.Relevance.Tags()
		for _, tag := range r.Had {
			if !slices.Contains(tags, tag) {
				j.put(taggedBucket, taggedKey(tag, r.Item), nil)
			}
		}
		for _, tag := range tags {
			if !slices.Contains(r.Had, tag) {
				j.put(taggedBucket, taggedKey(tag, r.Item), timeKey(end))
			}
		}
	}
}

// tagKey stands for a tag in any letter case.
func tagKey(tag string) key { return nameKey(strings.ToLower(tag)) }

func taggedKey(tag string, it *window.Item) key {
	return tagKey(tag).time(it.Published).number(it.Number)
}

func packRating(rating lineage.Rating) record {
	r := record(nil).bool(rating.Filed).score(rating.Novelty).int(len(rating.Relevance))
	for _, tag := range rating.Relevance.AtLeast(0) {
		r = r.text(tag).score(rating.Relevance[tag])
	}
	return r
}

func unpackRating(data []byte) lineage.Rating {
	r := read(data)
	rating := lineage.Rating{Filed: r.bool(), Novelty: r.score()}
	if tags := r.count(); tags > 0 {
		rating.Relevance = make(lineage.Relevance, tags)
		for range tags {
			tag := r.text()
			rating.Relevance[tag] = r.score()
		}
	}
	return rating
}

// score writes a number from 0 to 1 that is in whole hundredths.
func (r record) score(s float64) record { return r.uint(uint64(math.Round(100 * s))) }
func (r *reader) score() float64        { return float64(r.uint()) / 100 }

// Rating returns the numbered article's rating as it stood at a time.
func (d *Desk) Rating(number uint64, at time.Time) lineage.Rating {
	for _, data := range d.bucket(ratingsBucket).scanBack(numberKey(number), numberKey(number).time(at.Add(1))) {
		return unpackRating(data)
	}
	return lineage.Rating{}
}

// ratingsOf returns the latest ratings of those items that have one.
func (d *Desk) ratingsOf(items []*window.Item) map[uint64]lineage.Rating {
	ratings := map[uint64]lineage.Rating{}
	for _, it := range items {
		if rating := d.Rating(it.Number, d.State.End); rating.Filed || len(rating.Relevance) > 0 {
			ratings[it.Number] = rating
		}
	}
	return ratings
}

// findTagged is find for the articles that carry a tag, and did by the scope's time.
func (d *Desk) findTagged(q *search.Query, tag string, within scope) iter.Seq2[uint64, instant] {
	tagged := func(yield func(uint64, instant) bool) {
		for k, since := range d.bucket(taggedBucket).scanBack(tagKey(tag).time(within.from.time()), tagKey(tag).time(within.to.time())) {
			if instantOf(lastTime(since)) <= within.at && !yield(lastNumber(k), instantOf(lastTime(k[:len(k)-8]))) {
				return
			}
		}
	}
	if q.Blank() {
		return tagged
	}
	return func(yield func(uint64, instant) bool) {
		carriers := maps.Collect(tagged)
		for number, published := range d.find(q, within) {
			if _, carries := carriers[number]; carries && !yield(number, published) {
				return
			}
		}
	}
}

// pruneRatings deletes the ratings of articles that are being deleted.
func (d *Desk) pruneRatings(items []*window.Item) error {
	var ratings, tagged [][]byte
	for _, it := range items {
		for k, data := range d.bucket(ratingsBucket).scan(numberKey(it.Number), numberKey(it.Number+1)) {
			ratings = append(ratings, bytes.Clone(k))
			for _, tag := range unpackRating(data).Relevance.Tags() {
				tagged = append(tagged, taggedKey(tag, it))
			}
		}
	}
	return errors.Join(d.bucket(ratingsBucket).deleteKeys(ratings), d.bucket(taggedBucket).deleteKeys(tagged))
}

func (c *checker) ratings() {
	var tags int
	var last uint64
	for k, data := range c.bucket(ratingsBucket).scanBack(nil, nil) {
		n, rating := lastNumber(k[:min(len(k), 8)]), unpackRating(data)
		if n == last {
			continue // a later one has replaced it
		}
		it := c.Item(n)
		c.require(it != nil, "there is a rating of the missing article %d", n)
		for _, tag := range rating.Relevance.Tags() {
			c.require(c.bucket(taggedBucket).get(taggedKey(tag, it)) != nil, "the tag index lacks article %d", n)
			tags++
		}
		last = n
	}
	c.require(c.bucket(taggedBucket).count() == tags, "the tag index has more entries than its articles' %d tags", uint64(tags))
}
