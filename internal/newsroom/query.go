// Package newsroom answers an editor's questions from the store. The pages, the
// API and the command line all show its answers.
package newsroom

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// ErrNoDesk is in the error for a desk that the database lacks.
var ErrNoDesk = errors.New("there is no such desk")

// Invalid is an error that says what is wrong with a request.
type Invalid string

func (e Invalid) Error() string { return string(e) }

// LongestSearch is in characters.
const LongestSearch = 200

// never is later than any window.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// A Query says what to look at. A zero field asks for everything, as it is now.
type Query struct {
	At              time.Time // nothing later than this is known
	Desk, Lang, Tag string
	Search          string
	Limit           int
	Reader          []string // the languages in which to show a story that is in several, best first

	// For topics.
	Sort      Sort
	Since     time.Time // only those that have grown since
	Muted     *bool
	Thread    string // its id
	Publisher string // only those that it has covered, by its name or domain
	Missed    bool   // only those that our own outlet has not covered
	Abroad    string // only those that have raised an alert, and are not in this language

	// For articles, rubrics and events.
	From, To time.Time
	Topic    string

	// For a timeline.
	Alerted bool // only the stories that raised an alert, if there are several

	// For a briefing that has no Since.
	Period time.Duration

	// For a preview of Search as a rule.
	Kind store.RuleKind

	// For a history.
	Family bool      // all of its relatives, and not only the largest
	Alert  time.Time // when the alert was raised whose articles are wanted

	// For articles.
	Before store.Place

	// For events.
	Types    []lineage.Type
	Position uint64 // to go on from
	Forward  bool   // oldest first
}

// Read answers a query in a transaction of its own.
func Read[T any](db *store.Store, answer func(*store.Tx, Query) (T, error), q Query) (result T, err error) {
	err = db.View(func(tx *store.Tx) (err error) {
		result, err = answer(tx, q)
		return err
	})
	return result, err
}

func (q Query) at() time.Time {
	if q.At.IsZero() {
		return never
	}
	return q.At
}

func (q Query) desks(tx *store.Tx) ([]*store.Desk, error) {
	desks := tx.Desks()
	if q.Desk == "" {
		return desks, nil
	}
	var names []string
	for _, d := range desks {
		if strings.EqualFold(d.Name, q.Desk) {
			return []*store.Desk{d}, nil
		}
		names = append(names, d.Name)
	}
	return nil, fmt.Errorf("%q: %w; the database has %s", q.Desk, ErrNoDesk, cmp.Or(strings.Join(names, ", "), "none yet"))
}

func (q Query) speaks(lang string) bool { return q.Lang == "" || strings.EqualFold(q.Lang, lang) }

// A deskWindow is one desk's window.
type deskWindow struct {
	store.Window
	desk   *store.Desk
	length time.Duration
}

func (e deskWindow) start() time.Time { return e.End.Add(-e.length) }

// windows returns each desk's last window, the latest first. A desk that has
// fallen a whole window behind the others is not news, and shows only by name.
// Nor is a retired one, once a desk that goes on has caught up with it.
func (q Query) windows(tx *store.Tx) (windows []deskWindow, err error) {
	desks, err := q.desks(tx)
	var latest, latestRunning time.Time
	for _, d := range desks {
		w, ok := d.Window(q.at())
		if !ok {
			continue
		}
		windows, latest = append(windows, deskWindow{w, d, d.Settings.Window.Length}), times.Later(latest, w.End)
		if !d.Retired() {
			latestRunning = times.Later(latestRunning, w.End)
		}
	}
	windows = slices.DeleteFunc(windows, func(e deskWindow) bool {
		return e.End.Add(e.length).Before(latest) || e.desk.Retired() && !latestRunning.Before(e.desk.State.End)
	})
	slices.SortStableFunc(windows, func(a, b deskWindow) int { return b.End.Compare(a.End) })
	return windows, err
}

// longest returns the longest window of several desks. Unlike the latest one's,
// it does not change as they take turns to close.
func longest(windows []deskWindow) (length time.Duration) {
	for _, e := range windows {
		length = max(length, e.length)
	}
	return length
}

// Counts are articles by time of publication, in equal bins.
type Counts struct {
	From   time.Time `json:"from"`
	To     time.Time `json:"to"`
	Counts []int     `json:"counts"`
}

func newCounts(from, to time.Time, bins int) Counts { return Counts{from, to, make([]int, bins)} }

func (c Counts) add(t time.Time) {
	if !t.Before(c.From) && t.Before(c.To) {
		c.Counts[min(len(c.Counts)-1, int(t.Sub(c.From)/c.Bin()))]++
	}
}

// Bin returns the length of a bin.
func (c Counts) Bin() time.Duration { return c.To.Sub(c.From) / time.Duration(len(c.Counts)) }

func head[T any](list []T, limit int) []T {
	if limit > 0 && limit < len(list) {
		return list[:limit]
	}
	return list
}
