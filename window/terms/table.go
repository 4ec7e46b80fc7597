package terms

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A table numbers strings in order of first appearance. Every word of every
// article goes through one, so it is made for short strings: a slot holds the
// first eight bytes, and most words are found without following a pointer.
type table struct {
	strings []string
	slots   []slot // open addressing; a power of two, at most half full
}

type slot struct {
	head   uint64
	tail   uint32 // the length up to eight bytes; past that, a hash of the rest
	number int32  // from 1; 0 marks a free slot
}

// These decide only where a string is kept, and keep a feed from choosing that.
var tailSeed, slotSeed = maphash.MakeSeed(), rand.Uint64() | 1

func (t *table) number(s string) int32 { return t.numberPrefix(s, len(s)) }

// numberPrefix numbers text[:n]. It is quicker if more text follows.
func (t *table) numberPrefix(text string, n int) int32 {
	if 2*len(t.strings) >= len(t.slots) {
		t.grow()
	}
	key := slot{head: firstBytes(text), tail: uint32(n)}
	if n > 8 {
		key.tail = uint32(maphash.String(tailSeed, text[8:n])) | 16
	} else {
		key.head &= 1<<(8*uint(n)) - 1
	}
	for i := t.home(key); ; i = (i + 1) & (len(t.slots) - 1) {
		s := &t.slots[i]
		if s.head == key.head && s.tail == key.tail && s.number > 0 && (n <= 8 || t.strings[s.number-1] == text[:n]) {
			return s.number - 1
		}
		if s.number == 0 {
			t.strings = append(t.strings, text[:n])
			*s = slot{key.head, key.tail, int32(len(t.strings))}
			return s.number - 1
		}
	}
}

func (t *table) home(s slot) int {
	high, low := bits.Mul64(s.head^slotSeed, slotSeed+2*uint64(s.tail))
	return int(high^low) & (len(t.slots) - 1)
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, max(2*len(old), 64))
	t.strings = slices.Grow(t.strings, len(t.slots)/2-len(t.strings))
	for _, s := range old {
		if s.number > 0 {
			i := t.home(s)
			for t.slots[i].number > 0 {
				i = (i + 1) & (len(t.slots) - 1)
			}
			t.slots[i] = s
		}
	}
}

// firstBytes returns the first eight bytes of text, or all of a shorter one.
func firstBytes(text string) uint64 {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}
