package tracker

import (
	"fmt"
	"time"

	"go.uber.org/zap"
)

// Status is a desk's progress. Its counts begin at New.
type Status struct {
	WallClock bool

	Accepted   uint64 // new articles
	Duplicates uint64 // articles whose id was already stored
	Late       uint64 // accepted, but too old for the first window that they could join
	Rejected   uint64 // records that were not articles
	Commits    uint64

	Closes    uint64
	CloseTime time.Duration // spent on all of them
	LastClose time.Time     // when the last one happened; zero before the first
	End       time.Time     // of the last closed window, even from before New
	Articles  int           // in that window
	Topics    int           // likewise

	// Problem is why the desk is held up, in words for an operator: commits
	// fail, or the clock has jumped. It is nil when all is well.
	Problem error
}

// Status returns the desk's status as of its last commit. It never waits.
func (t *Tracker) Status() Status { return *t.published.Load() }

// setProblem logs and publishes a change in what holds the desk up.
func (t *Tracker) setProblem(problem error) {
	was := t.status.Problem
	if fmt.Sprint(problem) == fmt.Sprint(was) {
		return
	}
	if problem != nil {
		t.log.Error("the desk is held up", zap.Error(problem))
	} else {
		t.log.Info("the desk is running again")
	}
	t.status.Problem = problem
	status := *t.published.Load() // the counts may be ahead of the last commit
	status.Problem = problem
	t.published.Store(&status)
}

func (t *Tracker) publish() { t.published.Store(new(t.status)) }
