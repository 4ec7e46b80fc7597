package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"math"
	"time"

	"github.com/bits-and-blooms/bitset"

	"github.com/trackerd/trackerd/internal/search"
	"github.com/trackerd/trackerd/stream"
)

// A segment is the search index of articles with consecutive numbers. Its bucket
// holds their stamps, and then their terms in chunks, each under its last term.
type segment struct {
	first          uint64
	size, bytes    int            // of its articles
	oldest, newest instant        // of publication
	checksum       uint32         // of the values in its bucket
	gone           *bitset.BitSet // the articles that retention has taken

	desk   *Desk
	body   bucket // these are set by open
	stamps []byte
}

// chunkSize is how many bytes of terms share a key, which costs more than most terms do.
const chunkSize = 512

// stampsKey sorts before any term.
var stampsKey = []byte{0}

// An instant is a time in nanoseconds since 1970, which stops short three centuries either way.
type instant int64

func instantOf(t time.Time) instant { return instant(t.Sub(time.Unix(0, 0))) }
func (i instant) time() time.Time   { return time.Unix(0, int64(i)).UTC() }

// A stamp is an article's times. Packed, it has a fixed size, so it is read without the rest.
type stamp struct{ published, available instant }

const stampSize = 16

func stampOf(a *stream.Article) stamp {
	const last = math.MaxInt64 - 1 // so that a range with an open end holds it
	return stamp{min(instantOf(a.Published), last), instantOf(a.Available())}
}

// newSegment indexes the articles that are numbered from first on, with nil for
// each that is gone. It also returns the contents of the segment's bucket.
func newSegment(first uint64, articles []*stream.Article) (*segment, writes) {
	s := &segment{first: first, size: len(articles), oldest: math.MaxInt64, newest: math.MinInt64, gone: bitset.New(uint(len(articles)))}
	stamps := make([]byte, 0, stampSize*len(articles))
	for i, a := range articles {
		var t stamp
		if a == nil {
			s.gone.Set(uint(i))
		} else {
			t = stampOf(a)
			s.oldest = min(s.oldest, t.published)
			s.newest = max(s.newest, t.published)
		}
		stamps = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(stamps, uint64(t.published)), uint64(t.available))
	}
	body := writes{string(stampsKey): stamps}
	var chunk record
	var last []byte
	for term, list := range search.Invert(articles) {
		if len(chunk) >= chunkSize {
			body[string(last)] = chunk
			chunk = make(record, 0, 2*chunkSize)
			last = last[:0]
		}
		shared := 0
		for shared < min(len(last), len(term)) && last[shared] == term[shared] {
			shared++
		}
		chunk = chunk.int(shared).bytes(term[shared:]).bytes(list)
		last = append(last[:0], term...)
	}
	body[string(last)] = chunk
	for _, value := range body {
		s.checksum += crc32.ChecksumIEEE(value)
	}
	return s, body
}

func (s *segment) pack() record {
	var gone []uint64
	for i := range s.gone.EachSet() {
		gone = append(gone, uint64(i))
	}
	return record(nil).int(s.size).int(s.bytes).uint(uint64(s.oldest)).uint(uint64(s.newest)).uint(uint64(s.checksum)).numbers(gone)
}

func (d *Desk) unpackSegment(k, data []byte) *segment {
	r := read(data)
	s := &segment{
		desk: d, first: lastNumber(k), size: r.int(), bytes: r.int(),
		oldest: instant(r.uint()), newest: instant(r.uint()), checksum: uint32(r.uint()),
	}
	if s.size < 1 || s.size > fullSegment {
		broken("desk %s: the search index has a part of %d articles", d.Name, s.size)
	}
	s.gone = bitset.New(uint(s.size))
	for _, i := range r.numbers() {
		s.gone.Set(uint(i % fullSegment))
	}
	return s
}

// end returns the number that follows the segment's last.
func (s *segment) end() uint64 { return s.first + uint64(s.size) }

// open readies the segment to be searched.
func (s *segment) open() {
	s.body = s.desk.bucket(termsBucket).child(string(numberKey(s.first)))
	s.stamps = s.body.get(stampsKey)
	if len(s.stamps) != stampSize*s.size {
		broken("desk %s: the search index lacks the times of the articles from %d", s.desk.Name, s.first)
	}
}

func (s *segment) stamp(i uint) stamp {
	data := s.stamps[stampSize*i:][:stampSize]
	return stamp{instant(binary.LittleEndian.Uint64(data)), instant(binary.LittleEndian.Uint64(data[8:]))}
}

// Len and Terms make an open segment a search.Index.
func (s *segment) Len() int { return s.size }

func (s *segment) Terms(prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(term, list []byte) bool) {
		from := []byte(prefix)
		var term []byte
		for _, chunk := range s.body.scan(from, nil) {
			for r := (reader{data: chunk}); r.at < len(chunk); {
				shared := r.int()
				if shared < 0 || shared > len(term) {
					broken("desk %s: the search index has an unreadable term", s.desk.Name)
				}
				term = append(term[:shared], r.bytes()...)
				list := r.bytes()
				if bytes.Compare(term, from) < 0 {
					continue
				}
				if !bytes.HasPrefix(term, from) || !yield(term[len(from):], list) {
					return
				}
			}
		}
	}
}

func (r record) bytes(data []byte) record { return append(r.int(len(data)), data...) }

// bytes is text without a copy, and so is valid only inside the transaction.
func (r *reader) bytes() []byte {
	n := r.count()
	r.at += n
	return r.data[r.at-n : r.at]
}
