package rss

import (
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// credits are the two halves of the line that WordPress plugins append, as in
// "The post TITLE appeared first on SITE."
var credits = [...][2]string{
	{"The post ", " appeared first on "},
	{"The post ", " first appeared on "},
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

// invitations open the link from a summary to its article.
var invitations = [...]string{
	"Continue reading", "Continue Reading", "Read more", "Read More", "Read the full", "Read full", "Read Full", "Read the rest",
	"Читать далее", "Читать дальше", "Читать полностью", "Подробнее", "Weiterlesen", "Mehr lesen",
	"Leer más", "Seguir leyendo", "Lire la suite", "Leggi tutto", "Continua a leggere", "Leia mais", "Lees meer",
}

const (
	longestFooter = 200 // bytes, besides the title that it may quote
	ornaments     = " \n.…:»›→>[]()"
)

// dropFooter removes the stock phrases that end a plain text. They would make
// all of a publisher's articles look alike.
func dropFooter(text, title string) string {
	for _, credit := range credits {
		from := max(strings.LastIndexByte(text, '\n'), len(text)-len(title)-longestFooter, 0)
		if middle := lastIndex(text[from:], credit[1]); middle >= 0 {
			// The title may itself start with "The post".
			before := strings.TrimSuffix(text[from:from+middle], title)
			if start := strings.LastIndex(before, credit[0]); start >= 0 {
				text = strings.TrimSpace(text[:from+start])
			}
		}
	}
	for _, invitation := range invitations {
		from := max(len(text)-len(title)-longestFooter, 0)
		if start := lastIndex(text[from:], invitation); start >= 0 {
			before, after := text[:from+start], text[from+start+len(invitation):]
			ownLine := strings.HasSuffix(before, "\n") && !strings.Contains(after, "\n") && len(after) < longestFooter/4
			if rest := strings.Trim(after, ornaments+`"“”«`); ownLine || rest == "" || rest == strings.Trim(title, ornaments) {
				text = strings.TrimRight(before, " \n[(")
			}
		}
	}
	for _, ellipsis := range []string{"[…]", "[...]", "(…)", "(...)"} {
		text = strings.TrimSpace(strings.TrimSuffix(text, ellipsis))
	}
	return text
}

// lastIndex is strings.LastIndex, but several times faster when there is none.
func lastIndex(text, phrase string) int {
	if !strings.Contains(text, phrase) {
		return -1
	}
	return strings.LastIndex(text, phrase)
}

// dropSharedFooters removes a last line that ends most of a feed's different
// texts, such as a copyright or a plea to subscribe.
func dropSharedFooters(articles []stream.Article) {
	const mostLines = 3
	for range mostLines {
		endings, counted := map[string]int{}, map[string]bool{}
		for _, a := range articles {
			if end := strings.LastIndexByte(a.Body, '\n'); end >= 0 && !counted[a.Body] {
				endings[a.Body[end:]]++
				counted[a.Body] = true
			}
		}
		for i, a := range articles {
			if end := strings.LastIndexByte(a.Body, '\n'); end >= 0 && endings[a.Body[end:]] > max(1, len(articles)/2) {
				articles[i].Body = strings.TrimSpace(a.Body[:end])
			}
		}
	}
}
