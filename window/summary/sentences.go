package summary

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trackerd/trackerd/stream/lang"
)

const (
	stops   = ".。।۔"           // these end a statement
	enders  = stops + "!?…！？؟" // and these any sentence
	closers = `"'”’»)」`
)

// sentences cuts a text after each sentence and each line. The pieces add up to the text.
func (r *reader) sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, i := 0, 0; i < len(text); {
			mark, size := utf8.DecodeRuneInString(text[i:])
			end := i + size
			ends := mark == '\n'
			if mayEnd(mark) {
				rest := strings.TrimLeft(text[end:], enders+closers)
				end, ends = len(text)-len(rest), r.ends(text[start:i], mark, rest)
			}
			if ends || end == len(text) {
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
			i = end
		}
	}
}

func mayEnd(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= '؟' && strings.ContainsRune(enders, r)
}

// ends reports whether a mark ends a sentence. A full stop after a short word
// may be that of "Sen." or "tys.", unless such a word as "The" follows.
func (r *reader) ends(before string, mark rune, after string) bool {
	if mark > '…' {
		return true // the scripts that have these set no space after them
	}
	next := strings.TrimLeft(after, " \u00a0")
	first, _ := utf8.DecodeRuneInString(next)
	if next == after || unicode.IsLower(first) {
		return false
	}
	word := before[strings.LastIndexAny(before, " (.")+1:]
	if mark != '.' || !mayBeAbbreviation(word) {
		return true
	}
	next, _, _ = strings.Cut(next, " ")
	next = strings.ToLower(strings.TrimSuffix(next, ","))
	return !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '(' || r.language.Stop(next) || r.language.Role(next) == lang.Imperative
}

func mayBeAbbreviation(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	n := utf8.RuneCountInString(word)
	return unicode.IsLetter(first) && (n == 1 || unicode.IsLower(last) && (n <= 3 || n == 4 && unicode.IsUpper(first)))
}

// withoutDateline removes such an opening as "ANKARA:" or "Paris (Reuters) -".
func withoutDateline(text string) string {
	for _, separator := range [...]string{" — ", " – ", " - ", " -- ", ": ", "—"} {
		line, rest, found := strings.Cut(text, separator)
		if !found || len(line) > longestDateline {
			continue
		}
		place := line[:strings.IndexAny(line+" ", " ,")]
		allCapitals := utf8.RuneCountInString(place) >= 3 && place == strings.ToUpper(place) && place != strings.ToLower(place)
		if allCapitals || strings.HasSuffix(line, ")") {
			return strings.TrimSpace(rest)
		}
	}
	return text
}

// isStatement reports whether a text has the form of a whole sentence that
// states something, with no part of it in the sentences around.
func isStatement(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, closers))
	if !unicode.IsLetter(first) && !unicode.IsDigit(first) || unicode.IsLower(first) || !strings.ContainsRune(stops, last) {
		return false
	}
	// These are signs of a cut, an address, markup, a menu, a picture's credit or a wrong encoding.
	if strings.ContainsAny(text, "…?!<>|[]{}©#@•\tÃÂĂ\ufffd") || strings.Contains(text, "..") || hasSlash(text) {
		return false
	}
	if label, _, found := strings.Cut(text, ":"); found && strings.Count(label, " ") < 2 { // "Image:" or "Opinion:"
		return false
	}
	count := func(marks string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, string(mark))
		}
		return n
	}
	return count(`"“”„«»「」`)%2 == 0 && count("(") == count(")")
}

// hasSlash reports whether a text has a slash other than that of "24/7" or "km/h".
func hasSlash(text string) bool {
	_, after, found := strings.Cut(text, "/")
	next, _ := utf8.DecodeRuneInString(after)
	return found && !unicode.IsDigit(next) && !unicode.IsLower(next)
}

// hasCredit reports whether a text begins with a picture's credit, as "(AP Photo/Name)".
func hasCredit(text string) bool {
	credit, _, closed := strings.Cut(strings.TrimSpace(text), ")")
	return closed && strings.HasPrefix(credit, "(") && strings.Contains(credit, "/")
}
