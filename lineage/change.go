package lineage

import (
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A term is gained when it enters the first leadingTerms from outside the first
// reportedTerms, and lost the other way round. Swaps in between are jitter.
const (
	leadingTerms  = 5
	reportedTerms = 10
	movedTerms    = 2 // how many must be gained
)

// reportChange tells when new articles have moved a topic's leading terms for good.
func (l *Lineage) reportChange(w *step, t *current) {
	s := t.stream
	gained, lost := newcomers(t.Terms, s.Leading), newcomers(s.Leading, t.Terms)
	// Terms also move when old articles leave the window, and that is no news.
	fresh := len(t.Items) - countBefore(t.Items, s.Told)
	if len(gained) < movedTerms || len(lost) == 0 || fresh < max(w.quorum.needed, len(t.Items)/3) {
		s.Changing = time.Time{}
		return
	}
	if s.Changing.IsZero() {
		s.Changing = w.End
	}
	if w.End.Sub(s.Changing) < l.spans.settle {
		return
	}
	report := describe(t, s.Told)
	report.Gained, report.Lost = newcomers(t.Terms, s.Leading), lost // now that its terms have words
	report.Why = "it has gained " + strings.Join(report.Gained, ", ") + " and lost " + strings.Join(lost, ", ")
	s.Changed = w.End
	l.emit(w, Changed, s.ID, Data{Report: report})
	t.announce(w.End)
}

// newcomers returns the words that lead in one list and are not reported in another.
func newcomers(in, notIn []window.Term) []string {
	var words []string
	for _, term := range in[:min(len(in), leadingTerms)] {
		if !slices.ContainsFunc(notIn[:min(len(notIn), reportedTerms)], func(other window.Term) bool { return other.Key == term.Key }) {
			words = append(words, clip(term.Word))
		}
	}
	return words
}

// announce records that consumers now know the topic as it stands.
func (t *current) announce(end time.Time) {
	s := t.stream
	s.Status, s.Report, s.Leading = Announced, describe(t, time.Time{}), t.Terms[:min(len(t.Terms), reportedTerms)]
	s.Told, s.Changing = end, time.Time{}
}
