package store

import (
	"encoding/binary"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// The records that there are many of are packed as varints and counted
// strings. The rest are JSON.

func toJSON[T any](value T) []byte {
	data, err := json.Marshal(value, json.Deterministic(true), json.OmitZeroStructFields(true),
		jsontext.AllowInvalidUTF8(true), jsonv1.FormatDurationAsNano(true))
	if err != nil {
		panic(err) // every stored type is plain data
	}
	return data
}

func fromJSON[T any](data []byte) (value T) {
	if err := json.Unmarshal(data, &value, jsonv1.FormatDurationAsNano(true)); err != nil {
		broken("%v", err)
	}
	return value
}

func getJSON[T any](b bucket, key []byte) (value T, ok bool) {
	data := b.get(key)
	if data == nil {
		return value, false
	}
	return fromJSON[T](data), true
}

func allJSON[T any](b bucket) (values []T) {
	for _, data := range b.scan(nil, nil) {
		values = append(values, fromJSON[T](data))
	}
	return values
}

// A record is a packed value being written.
type record []byte

func (r record) uint(n uint64) record { return binary.AppendUvarint(r, n) }
func (r record) int(n int) record     { return binary.AppendVarint(r, int64(n)) }
func (r record) text(s string) record { return append(r.int(len(s)), s...) }

func (r record) bool(b bool) record {
	if b {
		return r.uint(1)
	}
	return r.uint(0)
}

// time writes the zero time, which is common, as one byte.
func (r record) time(t time.Time) record {
	if t.IsZero() {
		return r.uint(0)
	}
	return binary.AppendVarint(r.uint(uint64(t.Nanosecond())+1), t.Unix())
}

func (r record) texts(list []string) record {
	r = r.int(len(list))
	for _, s := range list {
		r = r.text(s)
	}
	return r
}

// numbers writes differences, which are small in a list that is nearly in order.
func (r record) numbers(list []uint64) record {
	r = r.int(len(list))
	var last uint64
	for _, n := range list {
		r = r.int(int(n - last))
		last = n
	}
	return r
}

// A reader unpacks a record. Its strings share one copy of the bytes.
type reader struct {
	data []byte
	copy string
	at   int
}

func read(data []byte) *reader { return &reader{data: data} }

func (r *reader) uint() uint64 {
	n, size := binary.Uvarint(r.data[r.at:])
	r.skip(size)
	return n
}

func (r *reader) int64() int64 {
	n, size := binary.Varint(r.data[r.at:])
	r.skip(size)
	return n
}

func (r *reader) skip(size int) {
	if size <= 0 {
		broken("a record is cut short")
	}
	r.at += size
}

func (r *reader) int() int   { return int(r.int64()) }
func (r *reader) bool() bool { return r.uint() != 0 }

// count reads the length of a list, whose members take a byte or more each.
func (r *reader) count() int {
	n := r.int()
	if n < 0 || n > len(r.data)-r.at {
		broken("a record is cut short")
	}
	return n
}

func (r *reader) text() string {
	if r.copy == "" {
		r.copy = string(r.data)
	}
	n := r.count()
	r.at += n
	return r.copy[r.at-n : r.at]
}

func (r *reader) time() time.Time {
	nanos := r.uint()
	if nanos == 0 {
		return time.Time{}
	}
	return time.Unix(r.int64(), int64(nanos-1)).UTC()
}

func (r *reader) numbers() []uint64 {
	numbers := make([]uint64, r.count())
	var last uint64
	for i := range numbers {
		last += uint64(r.int64())
		numbers[i] = last
	}
	return numbers
}

func (r *reader) texts() (list []string) {
	for range r.count() {
		list = append(list, r.text())
	}
	return list
}
