package summary

import "slices"

// A figure is a number and the term that follows it, as in "12 people".
type figure struct{ number, of int32 }

func figures(words []word) (list []figure) {
	for i, w := range words[:max(0, len(words)-1)] {
		if next := words[i+1]; w.number && next.term != noTerm && !next.number && !next.afterPause {
			list = append(list, figure{w.term, next.term})
		}
	}
	return list
}

// disputes reports whether some passages give a figure another number, and never its own.
func disputes(passages [][]word, f figure) (disputed bool) {
	for _, words := range passages {
		for _, other := range figures(words) {
			if other == f {
				return false
			}
			disputed = disputed || other.of == f.of
		}
	}
	return disputed
}

// isOutdated reports whether a sentence has a figure that is at odds with the
// summary so far, or with most of the later articles that give one.
func (s *story) isOutdated(c *candidate) bool {
	later := s.reports[:slices.Index(s.reports, c.report)]
	return slices.ContainsFunc(figures(c.words), func(f figure) bool {
		against := 0
		for _, r := range later {
			if disputes(r.passages, f) {
				against++
			} else if slices.ContainsFunc(r.passages, func(words []word) bool { return slices.Contains(figures(words), f) }) {
				against--
			}
		}
		return against > 0 || disputes(s.said, f)
	})
}

// hasRunTogether reports whether a long sentence looks like two texts with no
// stop between them: a capital follows a word as it does for no other publisher.
func (s *story) hasRunTogether(c *candidate) bool {
	if c.place > 0 || len(c.words) <= longSentence {
		return false
	}
	for i := fewestWords / 2; i < len(c.words)-1; i++ {
		before, w := c.words[i-1], c.words[i]
		if w.capital && !w.afterPause && !before.capital && before.term != noTerm && !s.othersWrite(c.report, before.term, w.term) {
			return true
		}
	}
	return false
}

// othersWrite reports whether another publisher has two terms in a row.
func (s *story) othersWrite(own *report, first, second int32) bool {
	for _, r := range s.reports {
		for _, words := range r.passages {
			for i := 1; i < len(words) && r.publisher() != own.publisher(); i++ {
				if words[i-1].term == first && words[i].term == second {
					return true
				}
			}
		}
	}
	return false
}
