package daemon

import (
	"slices"
	"strings"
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

func TestALookAtADatabaseWithFeedsKeepsItsHooks(t *testing.T) {
	t.Parallel()
	room, m := newNewsroom(t), newMachine(t, "")
	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 3))
	p := m.start("--hook", room.URL+"/hook")
	requireText(t, ask(t, "POST", p.url()+"api/v1/feeds", `{"url":"`+room.URL+`/feed/a"}`), `"known":0`)
	p.stop()

	p = m.start("--db", "trackerd.db")
	hooks := get(t, p.url()+"api/v1/hooks")
	if !strings.Contains(hooks, `"name":"127.0.0.1"`) || strings.Contains(hooks, `"retired":true`) {
		t.Errorf("the hooks are %s", hooks)
	}
	p.stop()
}
