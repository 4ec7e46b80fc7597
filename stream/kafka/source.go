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
	settings        Settings
	client          *Client
	log             *zap.Logger
	decoder         *stream.Decoder // each partition has a clone
	partitions      partitions
	clock           clock
	connected       bool      // whether the cluster has answered yet
	passBegan       time.Time // zero between passes
	passesDone      int
	deliveredClock  time.Time // the last batch's clock
	warnedOfCluster time.Time
	warnedOfRecords time.Time
	status          atomic.Pointer[Status]
	lost            atomic.Int64
}

// New checks the settings. It does not connect.
func New(s Settings, log *zap.Logger) (*Source, error) {
	if len(s.Topics) == 0 {
		return nil, errors.New("kafka: no topics to read")
	}
	decoder, err := stream.NewDecoder(s.Fields)
	if err != nil {
		return nil, err
	}
	s.Topics = slices.Compact(slices.Sorted(slices.Values(s.Topics)))
	client, err := s.Cluster.Client(s.Topics...)
	if err != nil {
		return nil, err
	}
	source := &Source{settings: s, client: client, log: log, decoder: decoder}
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
	retry.InitialInterval = pollInterval
	retry.MaxInterval = maxBackoff
	for {
		missing, readErr := s.read(ctx)
		if ctx.Err() != nil {
			return nil
		}
		done := readErr == nil && s.partitions.reachedPassEnds()
		batches := s.batches(done)
		for _, b := range batches {
			if err := deliver(ctx, b); err != nil {
				if ctx.Err() != nil {
					return nil
				}
				return err
			}
			s.deliveredClock = b.Clock
			s.warnOfRecords(b)
		}
		s.report(Explain(readErr), missing)

		// A window closes with the first pass that begins after its end.
		pause := min(pollInterval, s.settings.Hop-time.Duration(time.Now().UnixNano())%s.settings.Hop)
		if readErr != nil {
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
	s.deliveredClock = now
	for _, o := range offsets {
		at, err := positionOf(o)
		if err != nil {
			return err
		}
		s.clock.caughtUp = s.clock.caughtUp || at.CaughtUp
		if slices.Contains(s.settings.Topics, at.Topic) {
			p := newPartition(at, s.decoder)
			p.stored = at
			s.partitions.add(p)
		}
	}
	return nil
}

// read makes one round of fetches, and returns the topics that do not exist.
func (s *Source) read(ctx context.Context) (missing []string, err error) {
	if s.passBegan.IsZero() {
		s.passBegan = time.Now()
		for _, p := range s.partitions {
			p.passEnd = unknownEnd
		}
	}
	leaders, missing, err := s.discover(ctx)
	if err != nil {
		return nil, err
	}
	// A fetch that only checks a partition reads none of its records, so another follows.
	if slices.ContainsFunc(s.partitions, func(p *partition) bool { return p.needsCheck }) {
		if err := s.fetch(ctx, leaders); err != nil {
			return nil, err
		}
	}
	return missing, s.fetch(ctx, leaders)
}

// reset starts afresh after a failure, with new connections and a new pass.
func (s *Source) reset() {
	s.client.Disconnect()
	s.passBegan = time.Time{}
	s.clock.lastPassBegan = time.Time{}
	for _, p := range s.partitions {
		p.requireCheck()
	}
}
