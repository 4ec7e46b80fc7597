package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

const (
	poll        = 200 * time.Millisecond // between rounds, when there is no more to fetch
	maxBackoff  = 5 * time.Second
	remindEvery = time.Minute // of a problem that lasts
)

// Settings describe one desk's input.
type Settings struct {
	Cluster Cluster
	Topics  []string
	Group   string        // the consumer group that the stored offsets are mirrored to
	Hop     time.Duration // the desk's; a clock that only drifts is delivered once a hop
	Fields  stream.Fields
}

// Status is a source's health.
type Status struct {
	Partitions []Progress
	Lost       int64 // offsets that Kafka deleted before they were read, since the start
	Err        error // what is wrong now; nil when all is well
}

// Progress says how much of a partition is stored.
type Progress struct {
	stream.Offset
	Lag int64 // offsets between Next and the partition's end
}

// A Source reads one desk's topics.
type Source struct {
	settings  Settings
	client    *Client
	log       *zap.Logger
	merger    merger
	firstLook bool // the database is new, and the cluster has not answered yet
	warned    time.Time
	status    atomic.Pointer[Status]
	lost      atomic.Int64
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

// Status is safe to call at any time.
func (s *Source) Status() Status { return *s.status.Load() }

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
		}
		s.report(Explain(err), missing)

		var pause time.Duration
		if err != nil {
			s.client.Disconnect()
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

// report publishes the status, and logs when it changes.
func (s *Source) report(err error, missing []string) {
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("no such topic: %s: create it, or correct its name", strings.Join(missing, ", "))
	}
	status := &Status{Lost: s.lost.Load(), Err: err}
	for _, p := range s.merger.partitions {
		status.Partitions = append(status.Partitions, Progress{p.stored, max(0, p.end-p.stored.Next)})
	}
	switch was := s.status.Swap(status).Err; {
	case err != nil && (was == nil || time.Since(s.warned) > remindEvery):
		s.log.Warn("cannot read from Kafka; still trying", zap.Strings("brokers", s.settings.Cluster.Brokers), zap.Error(err))
		s.warned = time.Now()
	case err == nil && was != nil:
		s.log.Info("reading from Kafka again")
	}
}
