package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

const (
	poll       = 200 * time.Millisecond // between rounds, when there is no more to fetch
	maxBackoff = 5 * time.Second
)

// Settings describe one desk's input.
type Settings struct {
	Cluster Cluster
	Topics  []string
	Group   string        // the consumer group that the stored offsets are mirrored to
	Hop     time.Duration // the desk's; a clock that only drifts is delivered once a hop
	Fields  stream.Fields
}

// A Source reads one desk's topics.
type Source struct {
	settings   Settings
	client     *Client
	log        *zap.Logger
	merger     merger
	firstLook  bool      // the database is new, and the cluster has not answered yet
	warned     time.Time // of the cluster
	complained time.Time // of its records
	status     atomic.Pointer[Status]
	lost       atomic.Int64
}

// New checks the settings. It does not connect.
func New(s Settings, log *zap.Logger) (*Source, error) {
	if len(s.Topics) == 0 {
		return nil, errors.New("kafka: no topics to read")
	}
	if err := s.Fields.Validate(); err != nil {
		return nil, err
	}
	s.Topics = slices.Compact(slices.Sorted(slices.Values(s.Topics)))
	client, err := s.Cluster.Client(s.Topics...)
	if err != nil {
		return nil, err
	}
	source := &Source{settings: s, client: client, log: log}
	source.status.Store(&Status{})
	return source, nil
}

// Run reads on from the desk's stored offsets and clock, which are empty on a
// new database. It waits out any trouble with Kafka, and returns only deliver's
// error, or nil once ctx ends. A Source runs once.
func (s *Source) Run(ctx context.Context, offsets []stream.Offset, clock time.Time, deliver stream.Deliver) error {
	if err := s.resume(offsets, clock); err != nil {
		return err
	}
	defer s.client.Disconnect()
	var mirror sync.WaitGroup
	defer mirror.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	mirror.Go(func() { s.mirror(ctx) })

	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = poll, maxBackoff
	for {
		began := time.Now()
		leaders, missing, err := s.discover(ctx)
		if err == nil {
			err = s.fetch(ctx, leaders)
		}
		if ctx.Err() != nil {
			return nil
		}
		atEnd := s.merger.atEnd()
		b := s.merger.batch(began)
		if len(b.Offsets) > 0 || len(b.Rejects) > 0 || s.hops(b.Clock) != s.hops(clock) {
			if err := deliver(ctx, b); err != nil && ctx.Err() == nil {
				return err
			} else if err != nil {
				return nil
			}
			clock = b.Clock
			s.complain(b)
		}
		s.report(Explain(err), missing)

		var pause time.Duration
		if err != nil {
			s.client.Disconnect()
			for _, p := range s.merger.partitions {
				p.doubt()
			}
			pause = retry.NextBackOff()
		} else if retry.Reset(); atEnd || len(b.Offsets) == 0 {
			pause = poll
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Source) resume(offsets []stream.Offset, clock time.Time) error {
	s.firstLook = len(offsets) == 0
	s.merger.clock.now = clock
	for _, o := range offsets {
		if slices.Contains(s.settings.Topics, o.Topic) {
			p, err := newPartition(o, s.settings.Fields)
			if err != nil {
				return err
			}
			p.stored = o
			s.merger.add(p)
		}
	}
	return nil
}

// hops counts the window ends up to t.
func (s *Source) hops(t time.Time) int64 { return t.UnixNano() / int64(s.settings.Hop) }
