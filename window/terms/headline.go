package terms

import (
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// Headline returns an article's title without the suffixes (" - CNET") that
// its Text's Boilerplate marks, or the opening of its body if it has no title.
func Headline(a *stream.Article, boilerplate []byte) string {
	title := a.Title
	if title == "" {
		return opening(a.Body)
	}
	for len(boilerplate) > 0 {
		cut := -1
		for _, separator := range [...]string{" - ", " – ", " — ", " | ", " :: ", " • ", " · "} {
			cut = max(cut, strings.LastIndex(title, separator))
		}
		if cut <= 0 || !allMarked(boilerplate, countWords(title[:cut]), countWords(title)) {
			break
		}
		title = title[:cut]
	}
	return title
}

func opening(body string) string {
	const words = 20
	line, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	if fields := strings.SplitN(line, " ", words+1); len(fields) > words {
		return strings.Join(fields[:words], " ") + "…"
	}
	return line
}

func countWords(text string) int {
	s := scanner{limit: len(text)}
	s.prose(text)
	return len(s.tokens)
}

func allMarked(boilerplate []byte, from, to int) bool {
	for i := from; i < to; i++ {
		if !marked(boilerplate, i) {
			return false
		}
	}
	return true
}
