package notify

import (
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A sieve reads the log in order, and yields a filter's alerts. A story is
// announced while it is small, so one that lacks the filter's publishers or
// tags is followed, and its alert is held until a window in which it has them.
type sieve struct {
	Filter
	db *store.Store

	// followed is replaced and never edited, so a copy of the sieve keeps its place.
	followed []store.Followed
}

// next returns an entry's next alert, if it has one. A heartbeat may release
// several, so an entry is to be offered again until it is spent.
func (s *sieve) next(entry store.Entry) (_ *alert, spent bool, err error) {
	a, err := s.release(entry)
	if spent = a == nil; spent && err == nil {
		a, err = s.take(entry)
	}
	if a == nil || err != nil {
		return nil, spent, err
	}
	if muted, err := s.db.Muted(a.event.Subject); muted || err != nil {
		return nil, spent, err
	}
	return a, spent, nil
}

// take returns the entry itself if it passes, and notes what it says of its story.
func (s *sieve) take(entry store.Entry) (*alert, error) {
	wanted := s.covers(entry.Type, entry.Desk)
	story, known := s.find(entry.Subject)
	if !wanted && !known {
		return nil, nil
	}
	e, err := entry.Event()
	if err != nil {
		return nil, err
	}
	passes := wanted && (e.Data.Report == nil || s.fits(e.Data.Publishers, e.Data.Tags))
	switch announces := e.Type == lineage.Emerged || e.Type == lineage.Revived; {
	case e.Type == lineage.Faded:
		s.forget(e.Subject)
	case e.Type == lineage.Merged && known:
		s.merge(story, e.Data.Into[0].ID)
	case announces && wanted && !passes:
		s.follow(store.Followed{Topic: e.Subject, Position: entry.Position, Held: &e})
	case (announces || e.Type == lineage.Surged) && passes && s.selective():
		s.follow(store.Followed{Topic: e.Subject})
	}
	if !passes {
		return nil, nil
	}
	return &alert{entry.Position, e, entry.JSON}, nil
}

// merge makes one story of two. It has had its alert if either has.
func (s *sieve) merge(story store.Followed, heir string) {
	s.forget(story.Topic)
	if _, known := s.find(heir); !known || story.Held == nil {
		story.Topic = heir
		s.follow(story)
	}
}

// release returns the first held alert whose story passes in a heartbeat's window.
func (s *sieve) release(beat store.Entry) (*alert, error) {
	if beat.Type != lineage.WindowClosed || len(s.followed) == 0 {
		return nil, nil
	}
	var released *alert
	err := s.db.View(func(tx *store.Tx) error {
		desk := tx.Desk(beat.Desk)
		for _, story := range s.followed {
			if story.Held == nil || story.Held.Desk != beat.Desk || !s.covers(story.Held.Type, beat.Desk) {
				continue
			}
			topic, _ := tx.Topic(story.Topic)
			if now, ok := desk.Version(topic.Number, beat.Time); ok && s.fits(now.Publishers, now.Tags) {
				s.follow(store.Followed{Topic: story.Topic})
				a, err := newAlert(story.Position, grown(*story.Held, desk, now, beat.Time))
				released = &a
				return err
			}
		}
		return nil
	})
	return released, err
}

func (s *sieve) find(topic string) (store.Followed, bool) {
	for _, story := range s.followed {
		if story.Topic == topic {
			return story, true
		}
	}
	return store.Followed{}, false
}

func (s *sieve) follow(story store.Followed) {
	s.forget(story.Topic)
	s.followed = append(s.followed, story)
}

func (s *sieve) forget(topic string) {
	s.followed = slices.DeleteFunc(slices.Clone(s.followed), func(story store.Followed) bool { return story.Topic == topic })
}

// grown brings a held event up to date. Its evidence stays that of the
// announcement, and its id is its own, since its bytes are.
func grown(e lineage.Event, desk *store.Desk, now store.Version, end time.Time) lineage.Event {
	report := *e.Data.Report
	report.Label, report.Terms, report.Tags = now.Label, now.Terms, now.Tags
	report.Articles, report.Publishers = len(now.Articles), now.Publishers
	report.Why = fmt.Sprintf("%d articles from %d publishers by now; it %s on %s",
		report.Articles, report.Publishers, verb(e.Type), e.Time.UTC().Format(timeLayout))
	if it := desk.Item(now.Headline); it != nil {
		lead := lineage.Citation{ID: it.ID, Published: it.Published, Title: clip(it.Headline(), longestHeadline), URL: address(it.URL), Source: it.Source}
		others := slices.DeleteFunc(slices.Clone(report.Sample), func(c lineage.Citation) bool { return c.ID == lead.ID })
		report.Headline, report.Sample = lead.Title, append([]lineage.Citation{lead}, others...)
	}
	e.ID, e.Subject, e.Time, e.Data.Report = fmt.Sprintf("%s-%d", e.ID, end.Unix()), now.ID, end, &report
	return e
}
