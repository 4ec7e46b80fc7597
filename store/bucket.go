package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"time"

	bolt "go.etcd.io/bbolt"
)

// A bucket reads a bbolt bucket, which may be missing. The bytes that it
// returns are valid only inside their transaction.
type bucket struct{ bolt *bolt.Bucket }

func (b bucket) child(name string) bucket {
	if b.bolt == nil {
		return b
	}
	return bucket{b.bolt.Bucket([]byte(name))}
}

func (b bucket) get(key []byte) []byte {
	if b.bolt == nil {
		return nil
	}
	return b.bolt.Get(key)
}

// scan yields the keys in [from, to) and their values. A nil bound is open.
func (b bucket) scan(from, to []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if b.bolt == nil {
			return
		}
		c := b.bolt.Cursor()
		for k, v := c.Seek(from); k != nil && (to == nil || bytes.Compare(k, to) < 0) && yield(k, v); {
			k, v = c.Next()
		}
	}
}

// scanBack is scan from the last key to the first.
func (b bucket) scanBack(from, to []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if b.bolt == nil {
			return
		}
		c := b.bolt.Cursor()
		k, v := c.Last()
		if to != nil && k != nil && bytes.Compare(k, to) >= 0 {
			c.Seek(to)
			k, v = c.Prev()
		}
		for k != nil && bytes.Compare(k, from) >= 0 && yield(k, v) {
			k, v = c.Prev()
		}
	}
}

// delete removes the keys in [from, to).
func (b bucket) delete(from, to []byte) error {
	var keys [][]byte // collected first, since a cursor may skip keys after a deletion
	for k := range b.scan(from, to) {
		keys = append(keys, bytes.Clone(k))
	}
	return b.deleteKeys(keys)
}

// deleteKeys removes those of the keys that are there.
func (b bucket) deleteKeys(keys [][]byte) error {
	if b.bolt == nil {
		return nil
	}
	for _, k := range keys {
		if err := b.bolt.Delete(k); err != nil {
			return err
		}
	}
	return nil
}

// count returns how many keys there are.
func (b bucket) count() (n int) {
	for range b.scan(nil, nil) {
		n++
	}
	return n
}

// A key is built from parts that sort as their values do.
type key []byte

const timeKeySize = 12

func numberKey(n uint64) key  { return key(nil).number(n) }
func timeKey(t time.Time) key { return key(nil).time(t) }

// nameKey stands for any text. bbolt takes no key that is empty or very long.
func nameKey(name string) key {
	if len(name) > 2*sha256.Size {
		sum := sha256.Sum256([]byte(name))
		return append(key{0xff}, sum[:]...)
	}
	return append(key{byte(len(name))}, name...)
}

func (k key) number(n uint64) key { return binary.BigEndian.AppendUint64(k, n) }

func (k key) time(t time.Time) key {
	return binary.BigEndian.AppendUint32(k.number(uint64(t.Unix())^1<<63), uint32(t.Nanosecond()))
}

// lastNumber returns the number that ends a key.
func lastNumber(k []byte) uint64 { return binary.BigEndian.Uint64(tail(k, 8)) }

// lastTime returns the time that ends a key.
func lastTime(k []byte) time.Time {
	k = tail(k, timeKeySize)
	return time.Unix(int64(binary.BigEndian.Uint64(k)^1<<63), int64(binary.BigEndian.Uint32(k[8:]))).UTC()
}

func tail(k []byte, size int) []byte {
	if len(k) < size {
		broken("a key is too short")
	}
	return k[len(k)-size:]
}
