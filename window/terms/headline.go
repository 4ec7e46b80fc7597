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
		if cut <= 0 || !allBoilerplate(boilerplate, countWords(title[:cut]), countWords(title)) {
			break
		}
		title = title[:cut]
	}
	return title
}

func opening(body string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	if fields := strings.SplitN(line, " ", untitledHeadlineWords+1); len(fields) > untitledHeadlineWords {
		return strings.Join(fields[:untitledHeadlineWords], " ") + "…"
	}
	return line
}

func countWords(text string) int {
	s := scanner{limit: len(text)}
	s.prose(text)
	return len(s.tokens)
}

func allBoilerplate(boilerplate []byte, from, to int) bool {
	for i := from; i < to; i++ {
		if !isBoilerplate(boilerplate, i) {
			return false
		}
	}
	return true
}
