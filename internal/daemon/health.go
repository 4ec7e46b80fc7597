package daemon

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// A desk has stalled once it has closed no window for so many hops and the margin,
// which covers the first round of polls and a short outage of Kafka.
const stallHops, stallMargin = 3, 2 * time.Minute

// trouble says what is wrong with the desk, or "" if nothing is. It is shown
// without a token, so it leaves paths and addresses to the log.
func (k *desk) trouble() string {
	s := k.tracker.Status()
	idle := time.Since(k.created)
	if !s.LastClose.IsZero() {
		idle = time.Since(s.LastClose)
	}
	// On the articles' own time, the first window waits for the first article.
	waiting := !s.WallClock && s.End.IsZero() && (k.kafka == nil || k.kafka.Status().Err == nil)
	switch {
	case s.Problem != nil:
		return "commits are failing, or the clock has jumped"
	case idle > stallHops*k.Window.Hop+stallMargin && !waiting:
		return fmt.Sprintf("no window has closed for %v", idle.Round(time.Second))
	}
	return ""
}

// serveHealth is about this process. A feed or a hook that is down is no reason
// to restart it, so those show only in the metrics.
func (d *daemon) serveHealth(w http.ResponseWriter, _ *http.Request) {
	var troubles []string
	for _, k := range *d.desks.Load() {
		if trouble := k.trouble(); trouble != "" {
			troubles = append(troubles, fmt.Sprintf("desk %s: %s; see the log", k.Name, trouble))
		}
	}
	if troubles != nil {
		http.Error(w, strings.Join(troubles, "\n"), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, "ok")
}
