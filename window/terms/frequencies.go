package terms

// Frequencies count the terms of a changing set of texts, which must be of one
// language and one Reader. The zero value is the empty set.
type Frequencies struct {
	Texts int

	vocabulary *vocabulary
	textsWith  []int32 // by term: the texts that use it
	titlesWith []int32 // by term: the texts that have it in their titles
	uses       []int32 // by term
	total      int     // all uses
}

// Add counts a text.
func (f *Frequencies) Add(t *Text) {
	if f.vocabulary == nil || len(t.vocabulary.words) > len(f.vocabulary.words) {
		f.vocabulary = t.vocabulary // the latest has the words of all the others
	}
	if missing := len(t.vocabulary.stems.strings) - len(f.textsWith); missing > 0 {
		f.textsWith = append(f.textsWith, make([]int32, missing)...)
		f.titlesWith = append(f.titlesWith, make([]int32, missing)...)
		f.uses = append(f.uses, make([]int32, missing)...)
	}
	f.count(t, 1)
}

// Remove undoes Add.
func (f *Frequencies) Remove(t *Text) { f.count(t, -1) }

func (f *Frequencies) count(t *Text, sign int32) {
	f.Texts += int(sign)
	for _, use := range t.Uses[:t.TitleTerms] {
		f.titlesWith[use.Index] += sign
	}
	for _, use := range t.Uses {
		f.textsWith[use.Index] += sign
		f.uses[use.Index] += sign * int32(use.Value)
		f.total += int(sign) * int(use.Value)
	}
}

// Width returns a number above every term that has been counted.
func (f *Frequencies) Width() int { return len(f.textsWith) }

// TextsWith returns how many of the texts use a term.
func (f *Frequencies) TextsWith(term int32) int { return int(f.textsWith[term]) }

// TitlesWith returns how many of the texts have a term in their titles.
func (f *Frequencies) TitlesWith(term int32) int { return int(f.titlesWith[term]) }

// Key returns a term's stem, which is the same in every process.
func (f *Frequencies) Key(term int32) string { return f.vocabulary.stems.strings[term] }

// IsNumber reports whether a term has no letters.
func (f *Frequencies) IsNumber(term int32) bool { return f.vocabulary.numeric[term] }
