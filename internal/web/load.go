package web

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	mostWorking = 4        // requests whose answers are being made
	mostUnsent  = 64 << 20 // bytes of answers that wait for their clients
	mostStreams = 500
	mostFetches = 4 // of feeds, for previews

	longestWait = 10 * time.Second // for a turn to work
	hurry       = 2 * time.Second  // what a client gets to read an answer that has no room to wait
)

// A load bounds the memory and the cores that requests take, however many come
// and however slowly they read.
type load struct {
	working, unsent, streams, fetches *semaphore.Weighted
}

func newLoad() load {
	return load{semaphore.NewWeighted(mostWorking), semaphore.NewWeighted(mostUnsent), semaphore.NewWeighted(mostStreams), semaphore.NewWeighted(mostFetches)}
}

func busy(w http.ResponseWriter) error {
	w.Header().Set("Retry-After", strconv.Itoa(int(longestWait.Seconds())))
	return problem{http.StatusServiceUnavailable, "trackerd has too many requests at once; try again shortly"}
}

// inTurn lets a few requests work at a time, in the order in which they came.
func (l load) inTurn(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		waiting, cancel := context.WithTimeout(r.Context(), longestWait)
		defer cancel()
		if l.working.Acquire(waiting, 1) != nil {
			return busy(w)
		}
		t := &turn{ResponseWriter: w, load: l, ctx: r.Context(), working: true}
		defer t.end()
		return h(t, r)
	}
}

// asStream is for answers that never end, and so are counted but take no turn.
func (l load) asStream(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !l.streams.TryAcquire(1) {
			return busy(w)
		}
		defer l.streams.Release(1)
		return h(w, r)
	}
}

// fetching is for answers in turn that wait on another server. They give up
// their turn, so that a slow feed delays no page.
func fetching(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		t := w.(*turn)
		if !t.load.fetches.TryAcquire(1) {
			return busy(w)
		}
		defer t.load.fetches.Release(1)
		t.stopWorking()
		return h(w, r)
	}
}

// A turn writes a request's answer. While the client reads, the request holds
// room for those bytes in place of its turn, so a slow client delays no other.
type turn struct {
	http.ResponseWriter
	load    load
	ctx     context.Context
	working bool
	room    int64
}

func (t *turn) Write(p []byte) (int, error) {
	size := min(int64(len(p)), mostUnsent)
	if t.load.unsent.TryAcquire(size) {
		t.room += size
		t.stopWorking()
	} else if err := http.NewResponseController(t.ResponseWriter).SetWriteDeadline(time.Now().Add(hurry)); err != nil {
		return 0, err
	}
	return t.ResponseWriter.Write(p)
}

// FlushError sends a part of a long answer, and waits for a turn to make the next.
func (t *turn) FlushError() error {
	if err := http.NewResponseController(t.ResponseWriter).Flush(); err != nil || t.working {
		return err
	}
	if t.load.working.Acquire(t.ctx, 1) != nil {
		panic(http.ErrAbortHandler) // so that half an answer never passes for a whole one
	}
	t.load.unsent.Release(t.room)
	t.working, t.room = true, 0
	return nil
}

// Unwrap lets a ResponseController set deadlines.
func (t *turn) Unwrap() http.ResponseWriter { return t.ResponseWriter }

func (t *turn) stopWorking() {
	if t.working {
		t.load.working.Release(1)
		t.working = false
	}
}

func (t *turn) end() {
	t.stopWorking()
	t.load.unsent.Release(t.room)
}
