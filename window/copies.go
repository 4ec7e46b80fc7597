package window

import (
	"cmp"
	"slices"
)

// Original returns the Number that an item shares with all its copies.
func (it *Item) Original() uint64 { return cmp.Or(it.CopyOf, it.Number) }

// copies finds wire copies and re-posts. It lists a window's items under each
// of their fingerprints, in (time, id) order.
type copies map[uint64][]*Item

// original returns the Number of the item that it repeats, or 0.
func (c copies) original(it *Item) uint64 {
	for _, fingerprint := range it.text.Fingerprints {
		if alike := c[fingerprint]; len(alike) > 0 {
			return alike[0].Original()
		}
	}
	return 0
}

func (c copies) add(it *Item) {
	for _, fingerprint := range it.text.Fingerprints {
		if fingerprint != 0 {
			at, _ := slices.BinarySearchFunc(c[fingerprint], it, compareItems)
			c[fingerprint] = slices.Insert(c[fingerprint], at, it)
		}
	}
}

// remove takes out the window's oldest item.
func (c copies) remove(it *Item) {
	for _, fingerprint := range it.text.Fingerprints {
		if len(c[fingerprint]) > 1 {
			c[fingerprint] = c[fingerprint][1:]
		} else {
			delete(c, fingerprint)
		}
	}
}

// mark adds new items, and sets the CopyOf of those that repeat an earlier one.
func (c copies) mark(items []*Item) {
	for _, it := range items {
		it.CopyOf = c.original(it)
		c.add(it)
	}
}
