// Package parallel spreads a loop over the cores.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Over shares the indexes 0 to n-1 among workers, grain at a time, and waits
// for them. It calls worker once for each core that it uses, so that a worker
// can keep scratch space. Which worker gets which index is left to chance.
func Over(n, grain int, worker func(indexes iter.Seq[int])) {
	var taken atomic.Int64
	indexes := func(yield func(int) bool) {
		for {
			end := int(taken.Add(int64(grain)))
			if end-grain >= n {
				return
			}
			for i := end - grain; i < min(end, n); i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n/grain) - 1 {
		others.Go(func() {
			if taken.Load() < int64(n) { // when the cores are busy, it may start too late
				worker(indexes)
			}
		})
	}
	worker(indexes)
	others.Wait()
}

// Each calls f for the indexes 0 to n-1, as Over shares them out.
func Each(n, grain int, f func(i int)) {
	Over(n, grain, func(indexes iter.Seq[int]) {
		for i := range indexes {
			f(i)
		}
	})
}
