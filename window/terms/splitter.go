package terms

// A Splitter cuts texts into the words that a Reader counts, and numbers their
// spellings. It is for one goroutine, and its zero value is ready.
type Splitter struct{ scanner scanner }

// A Word is one word of a text.
type Word struct {
	Spelling    int32 // its place in Spellings
	AfterPause  bool  // it starts the text or follows punctuation
	Boilerplate bool
}

// Split returns the words of a text. It is the part of an article that follows
// so many words, counted from the start of the title as its boilerplate is.
func (s *Splitter) Split(text string, after int, boilerplate []byte) []Word {
	s.scanner.tokens, s.scanner.limit = s.scanner.tokens[:0], len(text)
	s.scanner.prose(text)
	words := make([]Word, len(s.scanner.tokens))
	for i, t := range s.scanner.tokens {
		words[i] = Word{t.word(), t&afterPause != 0, isBoilerplate(boilerplate, after+i)}
	}
	return words
}

// Spellings returns every spelling so far, in order of first use.
func (s *Splitter) Spellings() []string { return s.scanner.words.strings }
