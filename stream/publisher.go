package stream

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// NameInTitle returns the words of a feed's title that spell its publisher's
// domain, such as "The Guardian" from "World news | The Guardian", or "".
func NameInTitle(title, domain string) (name string) {
	label, _, _ := strings.Cut(domain, ".")
	for part := range strings.FieldsFuncSeq(title, func(r rune) bool { return strings.ContainsRune("|:>»·•–—,/()[]", r) }) {
		words := strings.Fields(part)
		for from := range words {
			for to := from + 1; to <= min(from+maxNameWords, len(words)); to++ {
				run := words[from:to]
				if !spells(run, domainLetters(label)) && !spells(run, domainLetters(domain)) {
					continue
				}
				if from > 0 && words[from-1] == "The" {
					run = words[from-1 : to]
				}
				if text := strings.TrimRight(strings.Join(run, " "), "."); len(text) > len(name) && text != strings.ToLower(text) {
					name = text
				}
			}
		}
	}
	return name
}

// spells reports whether label is the words in order, each whole or cut to its
// start, as "nytimes" is "New York Times". An inner "of" may be left out.
func spells(words []string, label string) bool {
	if len(words) == 0 {
		return label == ""
	}
	word := domainLetters(words[0])
	for n := min(len(word), len(label)); n > 0; n-- {
		if (n == len(word) || n <= maxInitialsSize) && word[:n] == label[:n] {
			rest := words[1:]
			if spells(rest, label[n:]) || len(rest) > 1 && rest[0] == "of" && spells(rest[1:], label[n:]) {
				return true
			}
		}
	}
	return false
}

// cyrillicInLatin has the letters from а to я as domain names spell them.
var cyrillicInLatin = strings.Split("a,b,v,g,d,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,h,ts,ch,sh,sch,,y,,e,yu,ya", ",")

// domainLetters returns the letters and digits of a word as a domain name has them.
func domainLetters(word string) string {
	var b strings.Builder
	for _, r := range norm.NFKD.String(strings.ToLower(word)) { // which sets accents apart
		switch {
		case 'а' <= r && r <= 'я':
			b.WriteString(cyrillicInLatin[r-'а'])
		case unicode.IsLetter(r), unicode.IsDigit(r):
			b.WriteRune(r)
		}
	}
	return b.String()
}

// The words that start and end the names of many publishers.
var (
	firstWords = strings.Fields("the daily")
	lastWords  = strings.Fields("news times post mail today journal herald tribune observer examiner gazette daily week weekly world insider reports")
)

// NameOfDomain returns a registrable domain as people would write it, such as
// "Fox News" for foxnews.com.
func NameOfDomain(domain string) string {
	label, _, _ := strings.Cut(domain, ".")
	if !strings.ContainsFunc(label, unicode.IsLetter) || strings.Contains(label, ":") { // an IP address
		return domain
	}
	if readable, err := idna.ToUnicode(label); err == nil {
		label = readable
	}
	var words []string
	for part := range strings.FieldsFuncSeq(label, func(r rune) bool { return r == '-' }) {
		words = append(words, splitDomainWords(part)...)
	}
	for i, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		words[i] = string(unicode.ToUpper(first)) + word[size:]
		if isInitials(word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}

func splitDomainWords(label string) []string {
	for _, word := range firstWords {
		if rest, ok := strings.CutPrefix(label, word); ok && len(rest) >= 3 {
			return append([]string{word}, splitDomainWords(rest)...)
		}
	}
	for _, word := range lastWords {
		if rest, ok := strings.CutSuffix(label, word); ok && len(rest) >= 2 {
			return append(splitDomainWords(rest), word)
		}
	}
	return []string{label}
}

// isInitials reports whether a word is too short, or too bare of vowels, to be read as one.
func isInitials(word string) bool {
	if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	return len(word) <= 2 || !strings.ContainsAny(word, "aeiouy") || len(word) == 3 && !strings.ContainsAny(word[1:], "aeiouy")
}

// Majority returns the publisher that makes up more than half of a list, or "".
func Majority(publishers []string) string {
	counts := map[string]int{}
	for _, publisher := range publishers {
		counts[publisher]++
		if 2*counts[publisher] > len(publishers) {
			return publisher
		}
	}
	return ""
}
