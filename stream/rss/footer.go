package rss

import (
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// creditLines are the two halves of the line that WordPress plugins append, as in
// "The post TITLE appeared first on SITE."
var creditLines = [...][2]string{
	{"The post ", " appeared first on "},
	{"The post ", " first appeared on "},
	{"The post ", " was first published on "},
	{"This article ", "originally appeared "},
	{"This story ", "originally appeared "},
	{"This post ", "originally appeared "},
	{"Artykuł ", " pochodzi z serwisu "},
	{"Inlägget ", " dök först upp på "},
	{"The article ", " appeared first on "},
	{"Сообщение ", " сначала на "},
	{"Запись ", " впервые появилась "},
	{"Der Beitrag ", " erschien zuerst auf "},
	{"Der Artikel ", " erschien zuerst auf "},
	{"La entrada ", " se publicó primero en "},
	{"La entrada ", " aparece primero en "},
	{"L’article ", " est apparu en premier sur "},
	{"L'article ", " est apparu en premier sur "},
	{"Cet article ", " est apparu en premier sur "},
	{"L’articolo ", " proviene da "},
	{"L'articolo ", " proviene da "},
	{"O post ", " apareceu primeiro em "},
	{"O conteúdo ", " aparece primeiro em "},
	{"Het bericht ", " verscheen eerst op "},
}

// readMorePhrases open the link from a summary to its article.
var readMorePhrases = [...]string{
	"Continue reading", "Continue Reading", "Read more", "Read More", "Read the full", "Read full", "Read Full", "Read the rest",
	"Читать далее", "Читать дальше", "Читать полностью", "Подробнее", "Weiterlesen", "Mehr lesen",
	"Leer más", "Seguir leyendo", "Lire la suite", "Leggi tutto", "Continua a leggere", "Leia mais", "Lees meer",
}

// readMorePunctuation may surround a "Read more".
const readMorePunctuation = " \n.…:»›→>[]()"

// dropFooter removes the stock phrases that end a plain text. They would make
// all of a publisher's articles look alike.
func dropFooter(text, title string) string {
	for _, credit := range creditLines {
		from := max(len(text)-len(title)-maxFooterSize, 0)
		if middle := lastIndex(text[from:], credit[1]); middle >= 0 {
			// The title may itself start with "The post".
			before := strings.TrimSuffix(text[from:from+middle], title)
			if start := strings.LastIndex(before, credit[0]); start >= 0 && !strings.Contains(before[start:], "\n") {
				_, below, _ := strings.Cut(text[from+middle:], "\n")
				text = strings.TrimSpace(strings.TrimSpace(text[:from+start]) + "\n" + below)
			}
		}
	}
	for _, phrase := range readMorePhrases {
		from := max(len(text)-len(title)-maxFooterSize, 0)
		if start := lastIndex(text[from:], phrase); start >= 0 {
			before, after := text[:from+start], text[from+start+len(phrase):]
			ownLine := strings.HasSuffix(before, "\n") && !strings.Contains(after, "\n") && len(after) < maxReadMore
			if rest := strings.Trim(after, readMorePunctuation+`"“”«`); ownLine || rest == "" || rest == strings.Trim(title, readMorePunctuation) {
				text = strings.TrimRight(before, " \n[(")
			}
		}
	}
	for _, ellipsis := range []string{"[…]", "[...]", "(…)", "(...)"} {
		text = strings.TrimSpace(strings.TrimSuffix(text, ellipsis))
	}
	return text
}

// lastIndex is strings.LastIndex, which is slow to find that there is no match:
// alone it takes 7% of a clustering run on saved feeds.
func lastIndex(text, phrase string) int {
	if !strings.Contains(text, phrase) {
		return -1
	}
	return strings.LastIndex(text, phrase)
}

// dropSharedFooters removes the last lines, and then the last sentences, that end
// most of a feed's different texts, such as a copyright or a plea to subscribe.
func dropSharedFooters(articles []stream.Article) {
	most := len(articles)/2 + 1
	for range maxFooterParts {
		dropSharedEnding(articles, "\n", max(most, 2))
	}
	for range maxFooterParts {
		dropSharedEnding(articles, ". ", max(most, 3)) // two texts may end in one sentence by chance
	}
}

// dropSharedEnding removes what follows a text's last separator, if at least so many different texts end with it.
func dropSharedEnding(articles []stream.Article, separator string, least int) {
	starts, endings := make([]int, len(articles)), make([]string, len(articles))
	counts, counted := map[string]int{}, map[string]bool{}
	for i, a := range articles {
		at := strings.LastIndex(a.Body, separator)
		if at < 0 {
			continue
		}
		starts[i] = at + len(separator)
		endings[i] = a.Body[at:]
		if a.Title != "" { // a footer may quote the title
			endings[i] = strings.Replace(endings[i], a.Title, "", 1)
		}
		if !counted[a.Body] {
			counts[endings[i]]++
			counted[a.Body] = true
		}
	}
	for i, a := range articles {
		if counts[endings[i]] >= least {
			articles[i].Body = strings.TrimSpace(a.Body[:starts[i]])
		}
	}
}
