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
	Window  time.Duration // the desk's length
	Hop     time.Duration // the desk's; with no records, the clock is delivered once a hop
	Fields  stream.Fields
}

// A Source reads one desk's topics in passes. A pass reads every partition as
// far as it then goes, in as many rounds of fetches as that takes, and only then
// moves the clock. So the order of the records within it does not matter.
type Source struct {
	settings   Settings
	client     *Client
	log        *zap.Logger
	partitions partitions
	clock      clock
	looked     bool      // whether the cluster has answered yet
	pass       time.Time // when the current one began; zero between them
	passes     int       // that have ended
	delivered  time.Time // the last batch's clock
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
		missing, trouble := s.read(ctx)
		if ctx.Err() != nil {
			return nil
		}
		done := trouble == nil && s.partitions.reachedGoals()
		batches := s.batches(done)
		for _, b := range batches {
			if err := deliver(ctx, b); err != nil && ctx.Err() == nil {
				return err
			} else if err != nil {
				return nil
			}
			s.delivered = b.Clock
			s.complain(b)
		}
		s.report(Explain(trouble), missing)

		// A window closes with the first pass that begins after its end.
		pause := min(poll, s.settings.Hop-time.Duration(time.Now().UnixNano())%s.settings.Hop)
		if trouble != nil {
			s.reset()
			pause = retry.NextBackOff()
		} else {
			retry.Reset()
			if !done && len(batches) > 0 {
				pause = 0
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Source) resume(offsets []stream.Offset, now time.Time) error {
	s.clock = clock{window: s.settings.Window, hop: s.settings.Hop, now: now}
	s.delivered = now
	for _, o := range offsets {
		s.clock.caughtUp = s.clock.caughtUp || o.CaughtUp
		if slices.Contains(s.settings.Topics, o.Topic) {
			p, err := newPartition(o, s.settings.Fields)
			if err != nil {
				return err
			}
			p.stored = o
			s.partitions.add(p)
		}
	}
	return nil
}

// read makes one round of fetches, and returns the topics that do not exist.
func (s *Source) read(ctx context.Context) (missing []string, err error) {
	if s.pass.IsZero() {
		s.pass = time.Now()
		for _, p := range s.partitions {
			p.goal = unknownGoal
		}
	}
	leaders, missing, err := s.discover(ctx)
	if err != nil {
		return nil, err
	}
	// A fetch that only settles a doubt does not show that all is well again.
	if slices.ContainsFunc(s.partitions, func(p *partition) bool { return p.doubted }) {
		if err := s.fetch(ctx, leaders); err != nil {
			return nil, err
		}
	}
	return missing, s.fetch(ctx, leaders)
}

// reset forgets what a failure has put in doubt.
func (s *Source) reset() {
	s.client.Disconnect()
	s.pass, s.clock.lastPass = time.Time{}, time.Time{}
	for _, p := range s.partitions {
		p.doubt()
	}
}
