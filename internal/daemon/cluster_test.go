package daemon

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
)

var epoch = time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)

func twoDesks(t *testing.T) (b *kafkatest.Broker, config string) {
	b = startKafka(t, map[string]int32{"world": 1, "markets": 1, "events": 3})
	return b, `
hop: 1h
kafka: {out: events, brokers: "` + strings.Join(b.ListenAddrs(), ",") + `"}
desks:
  world: {kafka: {in: world}}
  markets: {kafka: {in: markets}, window: 36h}
`
}

// expect returns the events that a desk owes once it has read these articles.
func expect(m *machine, desk string, articles []stream.Article) []string {
	m.t.Helper()
	articles = slices.Clone(articles)
	for i := range articles {
		articles[i].Desk = desk
	}
	events := m.replay(records(m.t, articles), "--until", articles[len(articles)-1].Published.Format(time.RFC3339))
	if len(eventsWhere(m.t, events, emerged)) == 0 {
		m.t.Fatal("no story emerged, so there is nothing to compare")
	}
	return events
}

func awaitEvents(t *testing.T, b *kafkatest.Broker, events []string) {
	t.Helper()
	eventually(t, "Kafka has every event", func() bool { return len(missing(events, sentTo(b))) == 0 })
}

func TestDaemonsShareAConfigAndACluster(t *testing.T) {
	t.Parallel()
	b, config := twoDesks(t)
	var all []string
	machines := map[*machine][]string{}
	var daemons []*process
	for i, desk := range []string{"world", "markets"} {
		m, articles := newMachine(t, config), newstest.NewWriter(uint64(i)).Wire(epoch, 48)
		daemons = append(daemons, m.run("--desk", desk))
		b.Write(desk, 0, records(t, articles)...)
		machines[m] = expect(m, desk, articles)
		all = append(all, machines[m]...)
	}
	awaitEvents(t, b, all)
	for _, p := range daemons {
		p.stop()
	}
	requireAll(t, "events that no replay gives", sentTo(b), all)
	for m, own := range machines {
		if !slices.Equal(m.export("events"), own) {
			t.Error("a machine's log is not that of its own desk")
		}
	}
}

func TestALostMachineIsReplacedFromItsBackup(t *testing.T) {
	t.Parallel()
	b, config := twoDesks(t)
	lost, spare := newMachine(t, config), newMachine(t, config)
	articles, sent := newstest.NewWriter(1).Wire(epoch, 72), 0
	feed := func(upTo int) []string {
		b.Write("world", 0, records(t, articles[sent:upTo])...)
		sent = upTo
		events := expect(spare, "world", articles[:upTo])
		awaitEvents(t, b, events)
		return events
	}

	p := lost.run("--desk", "world")
	p.url()
	feed(len(articles) / 2)
	lost.lines("backup", spare.path("trackerd.db"), "--db", "trackerd.db")
	feed(len(articles) * 3 / 4)
	p.kill()
	must(t, os.RemoveAll(lost.dir))

	p = spare.run("--desk", "world")
	url := p.url()
	events := feed(len(articles))
	awaitMetric(t, url, `articles_repeated_total{desk="world"} 0`) // it resumed, and did not start over
	p.stop()

	// What it repeats is the same, byte for byte, so every topic kept its id.
	requireAll(t, "events that no replay gives", sentTo(b), events)
	if !slices.Equal(spare.export("events"), events) {
		t.Error("the replacement's log is not that of a replay")
	}
	spare.lines("check", "--db", "trackerd.db")
}
