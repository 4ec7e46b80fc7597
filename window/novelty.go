package window

// Novelty returns how new the report of an item that has just Arrived is: from
// 0, for a copy, to 1, for one like nothing before it in the window. It needs
// the Stories method.
func (s Slice) Novelty(it *Item) float64 {
	if it.CopyOf != 0 {
		return 0
	}
	return s.stories.languages[it.text.Lang].Novelty(&s.stories.reports[it.Number].Article)
}
