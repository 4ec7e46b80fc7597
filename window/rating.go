package window

import "github.com/trackerd/trackerd/window/terms"

// Mentions returns the groups of names that one of the Items mentions.
func (s Slice) Mentions(it *Item, names *terms.Names) []terms.Mention {
	usage := new(terms.Capitals) // islands keep no count
	if l := s.stories().languages[it.Language]; l != nil {
		usage = &l.Capitals
	}
	return names.In(it.text, usage)
}

// Novelty returns how new the report of an item that has just Arrived is: from
// 0, for a copy, to 1, for one like nothing before it in the window. It needs
// the Stories method.
func (s Slice) Novelty(it *Item) float64 {
	if it.CopyOf != 0 {
		return 0
	}
	return s.stories().languages[it.Language].Novelty(&s.stories().reports[it.Number].Article)
}
