package store

import (
	"iter"
	"math"
)

// Articles' events outnumber the others many times over, and most readers want
// none of them. So they have a bucket of their own, and their positions fill
// the gaps in the other's.

// log scans all the entries after a position, oldest first.
func (tx *Tx) log(after uint64) iter.Seq2[[]byte, []byte] {
	return func(yield func(k, data []byte) bool) {
		filed := tx.bucket(articleEventsBucket)
		next := min(after, math.MaxUint64-1) + 1
		for k, data := range tx.bucket(eventsBucket).scan(numberKey(next), nil) {
			if lastNumber(k) > next && !yieldAll(filed.scan(numberKey(next), k), yield) || !yield(k, data) {
				return
			}
			next = lastNumber(k) + 1
		}
		yieldAll(filed.scan(numberKey(next), nil), yield)
	}
}

// logBack scans all the entries before a position, newest first.
func (tx *Tx) logBack(before uint64) iter.Seq2[[]byte, []byte] {
	return func(yield func(k, data []byte) bool) {
		filed, last := tx.bucket(articleEventsBucket), before
		for k, data := range tx.bucket(eventsBucket).scanBack(nil, numberKey(before)) {
			position := lastNumber(k)
			if position+1 < last && !yieldAll(filed.scanBack(k, numberKey(last)), yield) || !yield(k, data) {
				return
			}
			last = position
		}
		yieldAll(filed.scanBack(nil, numberKey(last)), yield)
	}
}

// yieldAll passes a scan on, and reports whether more is wanted.
func yieldAll(scan iter.Seq2[[]byte, []byte], yield func(k, data []byte) bool) bool {
	for k, data := range scan {
		if !yield(k, data) {
			return false
		}
	}
	return true
}
