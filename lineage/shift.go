package lineage

import (
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window"
)

// reportShift records when new reports have brought a topic new leading terms,
// and raises Changed if the topic is announced.
func (s *step) reportShift(r *revision) {
	if r.Leading == nil {
		r.Leading = leading(r.Terms)
		r.Shifted = s.End
	}
	gained := newcomers(r.Terms, r.Leading)
	if len(gained) < gainedTerms {
		return
	}
	// Terms also move when articles leave, and that is no news.
	news := slices.DeleteFunc(slices.Clone(r.Items), func(it *window.Item) bool { return it.Time().Before(r.Shifted) })
	if shiftParts*len(news) < len(r.Items) || r.quorum.independent(news) < r.quorum.needed {
		return
	}
	lost := newcomers(r.Leading, r.Terms)
	s.outcome.Shifts = append(s.outcome.Shifts, Shift{r.Number, s.End, len(r.Items), gained, lost})
	r.Leading = leading(r.Terms)
	r.Shifted = s.End
	if r.Status != Announced {
		return
	}
	report := s.describe(r, news)
	report.Gained = clipAll(window.Words(gained))
	report.Lost = clipAll(window.Words(lost))
	report.Why = "its reports now speak of " + strings.Join(report.Gained, ", ")
	s.emit(Changed, r.ID, Data{Report: report})
	r.Changed = s.End
	r.Report = s.describe(r, nil)
}

func leading(terms []window.Term) []window.Term { return terms[:min(len(terms), reportedTerms)] }

// newcomers returns the terms that lead in one list and are not reported in another.
func newcomers(in, notIn []window.Term) (terms []window.Term) {
	for _, term := range in[:min(len(in), leadingTerms)] {
		if !slices.ContainsFunc(leading(notIn), func(other window.Term) bool { return other.Key == term.Key }) {
			terms = append(terms, term)
		}
	}
	return terms
}
