package terms

// Capitals tell names from other terms, by how a changing set of texts writes
// them in the middle of a sentence. The zero value is the empty set.
type Capitals struct {
	uses []letterCase // by term
}

type letterCase struct{ all, capital int32 }

// Add counts a text.
func (c *Capitals) Add(t *Text) {
	c.uses = append(c.uses, make([]letterCase, max(len(t.vocabulary.stems.strings)-len(c.uses), 0))...)
	c.count(t, 1)
}

// Remove undoes Add.
func (c *Capitals) Remove(t *Text) { c.count(t, -1) }

func (c *Capitals) count(t *Text, sign int32) {
	for i, tok := range t.tokens[:t.counted] {
		if term := t.vocabulary.term(tok); term != noTerm && t.midSentence(i) {
			c.uses[term].all += sign
			if t.vocabulary.words[tok.word()].capital {
				c.uses[term].capital += sign
			}
		}
	}
}

// Name returns how far a term is a name, from 0 to 1. With no use to judge by it is ½.
func (c *Capitals) Name(term int32) float64 {
	return (float64(c.uses[term].capital) + 0.25) / (float64(c.uses[term].all) + 0.5)
}

// mostlyPlain reports whether a term, which need not have been counted, is more
// often written without a capital than with one.
func (c *Capitals) mostlyPlain(term int32) bool {
	return term != noTerm && int(term) < len(c.uses) && c.Name(term) < 0.5
}
