package rss

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// BenchmarkManyFeeds polls 2,000 feeds of 30 items on one loopback host for
// three minutes. One in twenty hangs, and one in twenty fails. The rest have a
// new item at every poll, so that each is parsed whole. The memory is all that
// the process took from the system, with the server's.
func BenchmarkManyFeeds(b *testing.B) {
	const feeds, length = 2000, 3 * time.Minute
	for b.Loop() {
		var mu sync.Mutex
		polls := make([][]time.Time, feeds)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch n, _ := strconv.Atoi(r.URL.Path[1:]); n % 20 {
			case 0:
				<-r.Context().Done()
			case 1:
				w.WriteHeader(http.StatusInternalServerError)
			default:
				mu.Lock()
				polls[n] = append(polls[n], time.Now())
				newest := len(polls[n])
				mu.Unlock()
				write(w, generated(r.URL.Path[1:], newest, 30))
			}
		}))
		s := every(time.Minute)
		for n := range feeds {
			s.Subscriptions = append(s.Subscriptions, Subscription{URL: fmt.Sprint(server.URL, "/", n)})
		}
		start, commits := time.Now(), 0
		ctx, cancel := context.WithTimeout(b.Context(), length)
		_ = NewPoller(NewClient("0"), s, nil, zap.NewNop()).Run(ctx, func(context.Context, stream.Batch) error { commits++; return nil })
		cancel()
		server.Close()

		fewest, longest := feeds, time.Duration(0)
		for n, times := range polls {
			if n%20 > 1 {
				last := start
				for _, t := range append(times, start.Add(length)) {
					longest, last = max(longest, t.Sub(last)), t
				}
				fewest = min(fewest, len(times))
			}
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(fewest), "fewest-polls")
		b.ReportMetric(longest.Seconds(), "longest-gap-s")
		b.ReportMetric(float64(commits), "commits")
		b.ReportMetric(float64(memory.Sys>>20), "MiB")
	}
}
