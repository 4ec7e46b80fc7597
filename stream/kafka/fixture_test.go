package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/stream"
)

var (
	monday = time.Date(1999, 3, 1, 0, 0, 0, 0, time.UTC)
	today  = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // as in a synctest bubble
)

func article(id string, published time.Time) string {
	if published.IsZero() {
		return fmt.Sprintf(`{"id":%q,"title":"Undated"}`, id)
	}
	return fmt.Sprintf(`{"id":%q,"title":"Dated","published":%q}`, id, published.Format(time.RFC3339))
}

// A ledger keeps what a tracker would.
type ledger struct {
	articles []stream.Article
	rejects  []stream.Reject
	offsets  []stream.Offset
	clock    time.Time
	catchUp  []bool // for each article
	last     stream.Batch
}

func (l *ledger) add(t testing.TB, b stream.Batch) {
	t.Helper()
	if b.Clock.Before(l.clock) {
		t.Errorf("the clock went back from %v to %v", l.clock, b.Clock)
	}
	for range b.Articles {
		l.catchUp = append(l.catchUp, b.CatchUp)
	}
	l.articles, l.rejects = append(l.articles, b.Articles...), append(l.rejects, b.Rejects...)
	for _, o := range b.Offsets {
		l.offsets = append(slices.DeleteFunc(l.offsets, func(old stream.Offset) bool {
			return old.Topic == o.Topic && old.Partition == o.Partition
		}), o)
	}
	l.clock, l.last = b.Clock, b
}

func (l *ledger) ids() string {
	var ids []string
	for _, a := range l.articles {
		ids = append(ids, a.ID)
	}
	return strings.Join(ids, " ")
}

// stamped returns the articles that have a seen time.
func (l *ledger) stamped() (ids []string) {
	for _, a := range l.articles {
		if !a.Seen.IsZero() {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// spaced deals n articles in time order to the given number of logs.
func spaced(n, partitions int, gap time.Duration) [][]string {
	logs := make([][]string, partitions)
	for i := range n {
		logs[i%partitions] = append(logs[i%partitions], article(fmt.Sprint(i), monday.Add(time.Duration(i)*gap)))
	}
	return logs
}

// A desk runs sources against a cluster on a network in memory, in fake time.
type desk struct {
	*kafkatest.Broker
	ledger
	t       *testing.T
	network kfake.VirtualNetwork
	down    atomic.Bool
	dead    atomic.Value // the address of a broker that is gone
	listed  []string
	topics  []string
	fields  stream.Fields
	log     *zap.Logger
	source  *Source
	mu      sync.Mutex
}

func withDesk(t *testing.T, partitions int32, test func(*testing.T, *desk)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d := &desk{t: t, topics: []string{"news"}, log: zap.NewNop()}
		d.Broker = kafkatest.Start(t,
			[]kfake.Opt{kfake.ListenFn(d.network.Listen), kfake.Ports(9092, 9093), kfake.SeedTopics(partitions, "news")},
			kgo.Dialer(d.network.DialContext))
		d.listed = d.ListenAddrs()
		test(t, d)
	})
}

// A flakyConn fails while its broker is out of reach.
type flakyConn struct {
	net.Conn
	cut func() bool
}

var errUnreachable = errors.New("network is down")

func (c flakyConn) Write(b []byte) (int, error) {
	if c.cut() {
		return 0, errUnreachable
	}
	return c.Conn.Write(b)
}

// connect makes a new source, for a desk with the given hop and a window of a day.
func (d *desk) connect(hop time.Duration) {
	d.t.Helper()
	var err error
	d.source, err = New(Settings{Cluster: Cluster{Brokers: d.listed}, Topics: d.topics, Group: "desk", Window: day, Hop: hop, Fields: d.fields}, d.log)
	if err != nil {
		d.t.Fatal(err)
	}
	d.source.client.transport.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		cut := func() bool { return d.down.Load() || d.dead.Load() == address }
		if cut() {
			return nil, errUnreachable
		}
		conn, err := d.network.DialContext(ctx, network, address)
		return flakyConn{conn, cut}, err
	}
}

// stepGap is the time before each step of a run, and after the last.
const stepGap = 20 * time.Second

// run starts a source from the ledger, calls the steps a while apart, and stops it.
func (d *desk) run(steps ...func()) {
	d.t.Helper()
	d.connect(time.Second)
	d.during(steps, func(ctx context.Context) error {
		return d.source.Run(ctx, slices.Clone(d.offsets), d.clock, func(_ context.Context, b stream.Batch) error {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.add(d.t, b)
			return nil
		})
	})
}

func (d *desk) during(steps []func(), work func(context.Context) error) {
	d.t.Helper()
	ctx, stop := context.WithCancel(d.t.Context())
	done := make(chan error)
	go func() { done <- work(ctx) }()
	for _, step := range append(steps, stop) {
		time.Sleep(stepGap)
		step()
	}
	if err := <-done; err != nil {
		d.t.Fatal(err)
	}
}

// load writes a log to each partition of news.
func (d *desk) load(logs ...[]string) {
	d.t.Helper()
	for n, log := range logs {
		d.Write("news", n, log...)
	}
}

// put writes articles that are dated now.
func (d *desk) put(topic string, partition int, ids string) {
	d.t.Helper()
	d.Write(topic, partition, current(ids)...)
}

func current(ids string) (values []string) {
	for id := range strings.FieldsSeq(ids) {
		values = append(values, article(id, time.Now()))
	}
	return values
}

func (d *desk) want(ids string) {
	d.t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if got := d.ids(); got != ids {
		d.t.Errorf("read %q, want %q (%v)", got, ids, d.source.Status().Err)
	}
}

func (d *desk) now() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.clock
}

// fetchFault makes a partition unreadable until it is removed.
func fetchFault(partition int32) kfake.Fault {
	return kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Partitions: []int32{partition}, Err: kerr.KafkaStorageError, Count: -1}
}
