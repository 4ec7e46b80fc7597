package daemon

import (
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/trackerd/trackerd/internal/newstest"
)

func TestHangupReloads(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t)
	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 5))
	m := newMachine(t, "feeds: "+room.URL+"/feed/none")
	p := m.run()
	url := p.url()

	m.write("trackerd.yaml", "feeds: [")
	must(t, p.Process.Signal(unix.SIGHUP))
	awaitMetric(t, url, "config_reload_failed 1")

	m.write("trackerd.yaml", "feeds: "+room.URL+"/feed/a")
	must(t, p.Process.Signal(unix.SIGHUP))
	awaitMetric(t, url, `articles_total{desk="news"} 5`)
	p.stop()
}

func TestHealthFollowsTheDisk(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t)
	room.publish("a", nil)
	m := newMachine(t, "{hop: 1s, poll: 1s, feeds: "+room.URL+"/feed/a}")
	p := m.run()
	url := p.url()
	awaitHealth := func(want string) {
		eventually(t, "health says "+want, func() bool { return strings.Contains(get(t, url+"healthz"), want) })
	}
	eventually(t, "the feed is polled", func() bool { return strings.Contains(get(t, url+"metrics"), "trackerd_feed_up") })

	// With a file size limit of zero, every write fails as on a full disk.
	var limit unix.Rlimit
	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: limit.Max}, nil))
	room.publish("a", newstest.NewWriter(1).Noise(time.Now(), 5))
	awaitHealth("commits are failing")

	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	awaitHealth("ok")
	awaitMetric(t, url, `articles_total{desk="news"} 5`)
	p.stop()
	m.lines("check", "--db", "trackerd.db")
}

func TestDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "")
	m.env = append(m.env, "TRACKERD_DB=real.db", "TRACKERD_CONFIG=none.yaml")
	p := m.start("--demo")
	url := p.url()
	requireText(t, get(t, url), `class="status live"`) // as soon as it says where
	requireText(t, get(t, url+"api/v1/topics"), `"headline"`)
	p.stop()
	if files, err := os.ReadDir(m.dir); err != nil || len(files) != 1 {
		t.Errorf("its folder, which is also its TMPDIR, holds %v (%v)", files, err)
	}
}
