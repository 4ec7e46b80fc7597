package main

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// ballast is never touched, so it costs no memory. It counts as live, which
// keeps the collector from running again and again while the heap is small.
var ballast []byte

// sizeHeapForBatch readies the heap for a command that allocates fast and ends soon.
var sizeHeapForBatch = sync.OnceFunc(func() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or each block would start a collection
	ballast = make([]byte, 128<<20)
	// Page faults would be a fifth of a batch's time. The advice stays with this
	// block's addresses, which the heap reuses once it is collected.
	adviseHugePages(make([]byte, 320<<20))
	runtime.GC()
	runtime.KeepAlive(ballast)
})
