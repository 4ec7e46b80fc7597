package daemon

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
)

func TestWithNoSourcesItOnlyShowsADatabase(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "hop: 1h")
	want := m.replay(records(t, newstest.NewWriter(1).Wire(time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), 24)), "--db", "trackerd.db")

	p := m.start("--db", "trackerd.db")
	url := p.url()
	requireText(t, get(t, url+"api/v1/topics"), `"headline"`)
	requireText(t, get(t, url+"healthz"), "ok")
	must(t, p.Process.Signal(syscall.SIGHUP)) // it has nothing to reload, and ends with its terminal
	must(t, p.Wait())
	if !slices.Equal(m.export("events"), want) {
		t.Error("showing the database changed its events")
	}
}
