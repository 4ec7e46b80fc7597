package notify

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// followFor is how long a story may be missing and still return.
const followFor = 7 * 24 * time.Hour

// A sieve reads the log in order, and yields a filter's alerts. A story is
// announced while it is small, so one that lacks the filter's publishers or
// tags is followed, and its alert is held until a window in which it has them.
type sieve struct {
	Filter
	db *store.Store

	// followed is replaced and never edited, so that an earlier value stays as it was.
	followed []store.Followed
}

// next returns an entry's next alert, if it has one. A heartbeat may release
// several, so an entry is to be offered again until it is spent.
func (s *sieve) next(entry store.Entry) (a *alert, spent bool, err error) {
	if entry.Type == lineage.WindowClosed && len(s.followed) > 0 {
		err = s.db.View(func(tx *store.Tx) (err error) { a, err = s.release(tx.Desk(entry.Desk), entry); return err })
	}
	if a == nil && err == nil {
		spent = true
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
	announces := wanted && (e.Type == lineage.Emerged || e.Type == lineage.Revived)
	switch {
	case announces && !passes && story.Held == "":
		story.Held, story.Announced, story.Position = e.Type, e.Time, entry.Position
	case passes && (announces || e.Type == lineage.Surged):
		story.Held = ""
	}
	if known || announces && s.selective() {
		err = s.follow(e.Subject, story, entry)
	}
	// A topic that was never announced goes on with the story that it absorbs.
	if known && e.Type == lineage.Merged && err == nil {
		if _, ok := s.find(e.Data.Into[0].ID); !ok {
			story.Position = entry.Position
			err = s.follow(e.Data.Into[0].ID, story, entry)
		}
	}
	if !passes {
		return nil, err
	}
	return &alert{entry.Position, e, entry.JSON}, err
}

// release returns the first held alert whose story passes in a heartbeat's window.
func (s *sieve) release(desk *store.Desk, beat store.Entry) (*alert, error) {
	w, _ := desk.Window(beat.Time)
	sizes := make(map[uint64]int, len(w.Topics))
	for _, topic := range w.Topics {
		sizes[topic.Number] = topic.Articles
	}
	s.followed = slices.DeleteFunc(slices.Clone(s.followed), func(story store.Followed) bool {
		return story.Desk == desk.Name && sizes[story.Number] == 0 && beat.Time.Sub(story.Seen) > followFor
	})
	for i, story := range s.followed {
		size := sizes[story.Number]
		if story.Desk != desk.Name || size == 0 {
			continue
		}
		s.followed[i].Seen = beat.Time
		if size < s.Publishers || !s.covers(story.Held, story.Desk) {
			continue
		}
		if now, ok := desk.Version(story.Number, beat.Time); ok && s.fits(now.Publishers, now.Tags) {
			s.followed[i].Held = ""
			return s.grown(story, desk, now, beat)
		}
	}
	return nil, nil
}

func (s *sieve) find(topic string) (store.Followed, bool) {
	if i := slices.IndexFunc(s.followed, func(story store.Followed) bool { return story.Topic == topic }); i >= 0 {
		return s.followed[i], true
	}
	return store.Followed{}, false
}

// follow keeps a story under a topic's id, as of the latest entry about it.
func (s *sieve) follow(id string, story store.Followed, entry store.Entry) error {
	return s.db.View(func(tx *store.Tx) error {
		topic, _ := tx.Topic(id)
		story.Topic, story.Number, story.Desk, story.Seen = id, topic.Number, entry.Desk, entry.Time
		s.followed = slices.DeleteFunc(slices.Clone(s.followed), func(other store.Followed) bool { return other.Topic == id })
		s.followed = append(s.followed, story)
		return nil
	})
}
