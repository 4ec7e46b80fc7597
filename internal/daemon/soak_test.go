package daemon

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var (
	kills = flag.Int("kills", 5, "how many times the soak kills the daemon")
	days  = flag.Int("days", 60, "how many days the soak simulates")
	seed  = flag.Uint64("seed", 1, "decides the soak's news, faults and moments")
)

const soakConfig = `
kafka: {out: events, brokers: "%s"}
desks:
  live:
    feeds: [%[2]s/feed/0, %[2]s/feed/1]
    kafka: {in: tips}
    window: 1m
    hop: 1s
    poll: 1s
  wire: {kafka: {in: wire}, hop: 1h}
hooks: {url: %[2]s/hook/flaky, desks: live}
`

func TestSoakKills(t *testing.T) {
	t.Parallel()
	var (
		b         = startKafka(t, map[string]int32{"wire": 3, "tips": 1, "events": 2})
		room      = newNewsroom(t)
		m         = newMachine(t, fmt.Sprintf(soakConfig, strings.Join(b.ListenAddrs(), ","), room.URL))
		author    = newstest.NewWriter(*seed)
		moments   = rand.New(rand.NewPCG(*seed, 1))
		faults    = rand.New(rand.NewPCG(*seed, 2))
		published []stream.Article
	)
	room.setRefusal(func() bool { return faults.IntN(3) == 0 })
	publish := func(round int) {
		live := slices.Concat(author.Story(time.Now()), author.Noise(time.Now(), 30))
		room.publish("0", live[:3])
		room.publish("1", live[2:20]) // one article comes through both
		b.Write("tips", 0, records(t, live[20:])...)
		wire := author.Wire(epoch.Add(time.Duration(12*round)*time.Hour), 12)
		for partition := range 3 {
			var share []stream.Article
			for i := partition; i < len(wire); i += 3 {
				share = append(share, wire[i])
			}
			b.Write("wire", partition, append(records(t, share), "{not an article")...)
		}
		published = slices.Concat(published, live, wire)
	}

	for round := range *kills {
		publish(round)
		p := m.run()
		// The product puts many kills in the busy first moments of a run.
		time.Sleep(time.Duration(moments.Float64() * moments.Float64() * float64(2500*time.Millisecond)))
		p.kill()
	}

	p := m.run()
	p.url()
	stored := func() bool { return len(missing(links(t, records(t, published)), links(t, m.export("articles")))) == 0 }
	eventually(t, "every article is stored", stored)
	publish(*kills) // this story is no feed's backlog, whenever the kills fell
	eventually(t, "the last articles are stored", stored)
	var alerts []string
	eventually(t, "a story has emerged", func() bool {
		alerts = eventsWhere(t, m.export("events"), func(e lineage.Event) bool { return e.Desk == "live" && emerged(e) })
		return len(alerts) > 0
	})
	awaitEvents(t, b, m.export("events"))
	eventually(t, "the hook has every alert", func() bool { return len(missing(alerts, room.posts("flaky"))) == 0 })
	p.stop()

	articles, events, sent := m.export("articles"), m.export("events"), sentTo(b)
	if len(articles) != len(published) {
		t.Errorf("%d articles were published, and %d stored", len(published), len(articles))
	}
	if got, want := len(m.export("rejects")), 3*(*kills+1); got != want {
		t.Errorf("%d bad records were written, and %d kept", want, got)
	}
	requireAll(t, "events sent but not stored", slices.Concat(sent, room.posts("flaky")), events)
	replayed := m.replay(articles)
	requireAll(t, "events that a replay lacks", events, replayed)
	requireAll(t, "events that only a replay gives", replayed, events)
	m.lines("check", "--db", "trackerd.db")
	t.Logf("%d kills: %d articles, %d events, %d alerts, %d posts", *kills, len(articles), len(events), len(alerts), len(room.posts("flaky")))
}

func links(t *testing.T, articles []string) (urls []string) {
	t.Helper()
	for _, line := range articles {
		var a stream.Article
		must(t, json.Unmarshal([]byte(line), &a))
		urls = append(urls, a.URL)
	}
	return urls
}

// It is not parallel, since it weighs the whole heap.
func TestSoakMemory(t *testing.T) {
	path := storetest.Path(t)
	db, _ := storetest.Open(t, path)
	settings := lineage.Settings{Desk: "wire", Window: window.Defaults()}
	settings.Window.Hop = 3 * time.Hour
	tr, err := tracker.New(db, zap.NewNop(), tracker.Desk{Settings: settings})
	must(t, err)
	stopped := make(chan error)
	go func() { stopped <- tr.Run(t.Context()) }()
	t.Cleanup(func() { must(t, <-stopped) })

	author, peaks := newstest.NewWriter(*seed), make([]uint64, 4)
	for day := range *days {
		from := epoch.AddDate(0, 0, day)
		must(t, tr.Deliver(t.Context(), stream.Batch{Articles: author.Wire(from, 24), Clock: from.AddDate(0, 0, 1)}))
		var heap runtime.MemStats
		runtime.GC()
		runtime.GC() // pools keep their contents through one
		runtime.ReadMemStats(&heap)
		quarter := 4 * day / *days
		peaks[quarter] = max(peaks[quarter], heap.HeapAlloc>>10)
	}
	t.Logf("%d articles; the live heap's peak in each quarter, in KiB: %v", tr.Status().Accepted, peaks)
	// bbolt remembers each page that it has written, in under 1% of its size.
	file, err := os.Stat(path)
	must(t, err)
	if peaks[3] > peaks[1]*11/10+uint64(file.Size()>>10)/2/100 {
		t.Errorf("the heap grew from %d KiB in the second quarter to %d KiB in the last", peaks[1], peaks[3])
	}
}
