package daemon

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"

	"github.com/trackerd/trackerd/internal/newstest"
)

// runLimited starts a daemon on the machine's config, under a shell's ulimit.
func (m *machine) runLimited(limit string, flags ...string) *process {
	m.t.Helper()
	args := append([]string{"run", "--listen", "127.0.0.1:0", "--log-level", "warn", "--config", "trackerd.yaml"}, flags...)
	return m.launch(limited(m.command(args...), limit))
}

func TestItRunsInALimitedAddressSpace(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t)
	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 5))
	p := newMachine(t, "feeds: "+room.URL+"/feed/a").runLimited("-v 4000000")
	awaitMetric(t, p.url(), `articles_total{desk="news"} 5`)
	p.stop()
}

func TestItStartsOnAFullDiskAndGoesOnOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t)
	room.publish("a", nil)
	m := newMachine(t, fmt.Sprintf("{poll: 1s, feeds: %s/feed/a, hooks: [%[1]s/hook/pager]}", room.URL))
	p := m.run()
	p.url()
	p.stop()

	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 5))
	p = m.runLimited("-S -f 0")
	url := p.url()
	eventually(t, "it is unhealthy", func() bool { return strings.Contains(get(t, url+"healthz"), "commits are failing") })

	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	awaitMetric(t, url, `articles_total{desk="news"} 5`)
	eventually(t, "it takes commands", func() bool { return m.command("check", "--db", "trackerd.db").Run() == nil })
	p.stop()
}

// usedBytes returns the size of a closed database without the slack at its end.
func usedBytes(t *testing.T, path string) (size int64) {
	db, err := bolt.Open(path, 0o600, nil)
	must(t, err)
	defer db.Close()
	must(t, db.View(func(tx *bolt.Tx) error { size = tx.Size(); return nil }))
	return size
}

func TestARetentionMakesRoomOnAFullDisk(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t)
	room.publish("a", nil)
	m := newMachine(t, "{window: 6h, hop: 1h, feeds: "+room.URL+"/feed/a}")
	var history []string
	for _, a := range newstest.News(1, time.Now().Add(-228*time.Hour), 216) { // nine days, until half a day ago
		line, err := json.Marshal(a)
		must(t, err)
		history = append(history, string(line))
	}
	m.replay(history, "--db", "trackerd.db")
	m.lines("compact", "--db", "trackerd.db")
	p := m.run() // with nothing new, and no retention
	awaitMetric(t, p.url(), `window_articles{desk="news"} 0`)
	p.stop()

	room.publish("a", newstest.NewWriter(2).Noise(time.Now(), 2000)) // more than the free pages hold
	p = m.runLimited(fmt.Sprint("-f ", usedBytes(t, m.path("trackerd.db"))/512), "--retention", "2d")
	awaitMetric(t, p.url(), `articles_total{desk="news"} 2000`)
	p.stop()
	m.lines("check", "--db", "trackerd.db")
}
