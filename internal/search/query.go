// Package search reads what an editor types into a search box, and says which
// articles it finds: one at a time in memory, or many at once through an index.
package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trackerd/trackerd/stream"
)

// A Query is a parsed search. It is safe for concurrent use.
type Query struct {
	clauses    [][]condition // each clause needs one of its conditions to hold
	language   string        // if set, only this is found
	publishers *Publishers
}

// A condition asks for one of a word, a phrase, a source and a domain.
type condition struct {
	word   string   // in any form
	phrase []string // plain words, exactly and in order
	source string   // the start of a publisher's name, or of a word in it
	domain string   // a publisher's host, or the end of it
	// names are those of the publishers whose articles it also finds: the word
	// alone and joined with its neighbours, as in "daily mail".
	names   []string
	negated bool
}

// Parse reads a search:
//
//	strike           any form of the word, or a publisher of that name
//	"rail strike"    exactly these words, in this order
//	rail OR bus      either; OR binds tighter than the space that means "and"
//	-football        without
//	source:bbc.com   from a publisher, by its domain or the start of its name
//
// Letter case, accents and punctuation are ignored, so no text is an error.
// A blank search finds everything, and one that has no word finds nothing.
func Parse(text string) *Query {
	q := &Query{publishers: NewPublishers(nil)}
	var either bool
	for _, f := range fields(text) {
		c, ok := f.condition()
		switch {
		case f == field{text: "OR"}, f == field{text: "|"}:
			either = len(q.clauses) > 0
		case f == field{text: "AND"}, !ok:
		case either:
			last := &q.clauses[len(q.clauses)-1]
			*last = append(*last, c)
			either = false
		default:
			q.clauses = append(q.clauses, []condition{c})
		}
	}
	if len(q.clauses) == 0 && strings.TrimSpace(text) != "" {
		only, _ := field{text: text, quoted: true}.condition() // Oregon is OR
		q.clauses = [][]condition{{only}}
	}
	q.joinNames()
	return q
}

// Blank reports whether the query finds everything.
func (q *Query) Blank() bool { return len(q.clauses) == 0 && q.language == "" }

// InLanguage returns a query that finds only what is in one language. An empty code means any.
func (q *Query) InLanguage(code string) *Query {
	return &Query{q.clauses, strings.ToLower(code), q.publishers}
}

// Among returns a query that knows publishers as these do.
func (q *Query) Among(publishers *Publishers) *Query {
	return &Query{q.clauses, q.language, publishers}
}

// A field is a part of a search that spaces or quotes set apart.
type field struct {
	text                    string
	quoted, negated, source bool
}

func isQuote(r rune) bool { return strings.ContainsRune(`"“”„«»「」＂`, r) }

func fields(text string) (list []field) {
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '(' })
		if text == "" {
			return list
		}
		var f field
		text, f.negated = cutPrefix(text, "-", "−", "NOT ")
		text, f.source = cutPrefix(text, "source:", "Source:", "SOURCE:", "site:")
		if f.source {
			text = strings.TrimSpace(text)
		}
		ends := func(r rune) bool { return isQuote(r) || unicode.IsSpace(r) }
		if r, size := utf8.DecodeRuneInString(text); isQuote(r) {
			f.quoted = true
			text = text[size:]
			ends = isQuote
		}
		f.text, text = text, ""
		if end := strings.IndexFunc(f.text, ends); end >= 0 {
			_, size := utf8.DecodeRuneInString(f.text[end:])
			f.text, text = f.text[:end], f.text[end:]
			if f.quoted {
				text = text[size:]
			}
		}
		list = append(list, f)
	}
}

func cutPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}

// condition returns what a field asks for, and whether it has a word.
func (f field) condition() (condition, bool) {
	c, words := condition{negated: f.negated}, slices.Collect(spellings(f.text))
	switch {
	case f.source && stream.Publisher(f.text) != "":
		c.domain = hostOf(f.text)
	case f.source:
		c.source = joined(plainWords(f.text))
	case f.quoted:
		c.phrase = plainWords(f.text)
	case len(words) == 1:
		c.word, c.names = words[0], []string{joined(plainWords(f.text))}
	default: // such as covid-19, bbc.com or 東京
		c.phrase = plainWords(f.text)
		c.names = []string{joined(c.phrase)}
	}
	return c, len(words) > 0
}

// longestName is how many words in a row may spell a publisher's name.
const longestName = 6

// joinNames gives each bare word the names that it makes with its neighbours.
func (q *Query) joinNames() {
	for first := range q.clauses {
		var words []string
		for last := first; last < min(len(q.clauses), first+longestName); last++ {
			c := q.clauses[last][0]
			if len(q.clauses[last]) > 1 || c.negated || c.names == nil {
				break
			}
			words = append(words, c.names[0])
			for i := first; i <= last && last > first; i++ {
				q.clauses[i][0].names = append(q.clauses[i][0].names, joined(words))
			}
		}
	}
}
