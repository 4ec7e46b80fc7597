package store

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

func packArticle(a *stream.Article) record {
	r := make(record, 0, 64+len(a.ID)+len(a.Title)+len(a.Body)+len(a.URL)+len(a.Source))
	return r.text(a.ID).time(a.Published).text(a.Title).text(a.Body).text(a.URL).text(a.Source).text(a.Lang).
		texts(a.Labels).time(a.Seen).time(a.FirstWindow).bool(a.Backlog)
}

func (d *Desk) unpackArticle(data []byte) *stream.Article {
	r := read(data)
	return &stream.Article{
		ID: r.text(), Published: r.time(), Title: r.text(), Body: r.text(), URL: r.text(), Source: r.text(), Lang: r.text(),
		Labels: r.texts(), Seen: r.time(), FirstWindow: r.time(), Backlog: r.bool(), Desk: d.Name,
	}
}

// Article returns the numbered article, or nil if there is none.
func (d *Desk) Article(number uint64) *stream.Article {
	data := d.bucket(articlesBucket).get(numberKey(number))
	if data == nil {
		return nil
	}
	return d.unpackArticle(data)
}

// Item is Article with its Repeats.
func (d *Desk) Item(number uint64) *window.Item {
	a := d.Article(number)
	if a == nil {
		return nil
	}
	repeats, _ := getJSON[window.Repeats](d.bucket(repeatsBucket), numberKey(number))
	return &window.Item{Article: a, Number: number, Repeats: repeats}
}

// Lookup returns the number of the article with the given id, or 0.
func (d *Desk) Lookup(id string) uint64 {
	data := d.bucket(idsBucket).get(nameKey(id))
	if data == nil {
		return 0
	}
	return read(data).uint()
}

// Articles yields the articles numbered above after, in order of arrival.
func (d *Desk) Articles(after uint64) iter.Seq2[uint64, *stream.Article] {
	return func(yield func(uint64, *stream.Article) bool) {
		for k, data := range d.bucket(articlesBucket).scan(numberKey(after+1), nil) {
			if !yield(lastNumber(k), d.unpackArticle(data)) {
				return
			}
		}
	}
}

// Items yields the articles published in [from, to), by time and then number.
func (d *Desk) Items(from, to time.Time) iter.Seq[*window.Item] {
	return d.indexed(d.bucket(timesBucket).scan(timeKey(from), timeKey(to)))
}

// Waiting yields the articles that no window has admitted and whose first
// window is after the given end, by first window.
func (d *Desk) Waiting(after time.Time) iter.Seq[*window.Item] {
	return d.indexed(d.bucket(waitingBucket).scan(timeKey(after.Add(1)), nil))
}

// indexed yields the articles whose numbers end the keys of an index.
func (d *Desk) indexed(index iter.Seq2[[]byte, []byte]) iter.Seq[*window.Item] {
	return func(yield func(*window.Item) bool) {
		for k := range index {
			item := d.Item(lastNumber(k))
			if item == nil {
				broken("desk %s: an index names the missing article %d", d.Name, lastNumber(k))
			}
			if !yield(item) {
				return
			}
		}
	}
}
