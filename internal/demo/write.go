package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

const (
	briefEvery   = 18 * time.Minute // so that none comes twice in a window
	copyOdds     = 8                // one article in this many is a wire copy
	firstReports = 6                // of an act, each from another publisher
)

// A writer writes one round of the script. The same round has the same words.
type writer struct {
	*script
	*rand.Rand
	round    int
	origin   time.Time // what the acts' starts count from
	renamer  *strings.Replacer
	articles []stream.Article
}

// write returns a round's articles, in no order.
func (s *script) write(round int, origin time.Time) []stream.Article {
	var renames []string
	for _, group := range s.names {
		for i, name := range group {
			renames = append(renames, name, group[(i+round)%len(group)])
		}
	}
	w := writer{script: s, Rand: rand.New(rand.NewPCG(uint64(round), 1)), round: round, origin: origin, renamer: strings.NewReplacer(renames...)}
	for _, a := range s.acts {
		w.act(a)
	}
	const briefsPerRound = int(period / briefEvery)
	for i := range briefsPerRound {
		brief := strings.ReplaceAll(s.briefs[(round*briefsPerRound+i)%len(s.briefs)], "VILLAGE", w.village())
		title, body, _ := strings.Cut(brief, " / ")
		w.publish(-history+scale(briefEvery, float64(i)+w.Float64()), english, w.pick(s.publishers[english]), title, body)
	}
	return w.articles
}

func (w *writer) act(a act) {
	publishers := w.publishers[a.lang]
	order := w.Perm(len(publishers))
	var titles, bodies []string
	var title, body string
	for i := range a.articles {
		// The first few are all original, as independent reports are what make a story.
		if i < len(a.headlines) || !a.burst || w.IntN(copyOdds) > 0 {
			title = unused(&titles, func() string { return w.choose(a.headlines[i%len(a.headlines)]) })
			body = unused(&bodies, func() string { return w.body(a.sentences, i) })
		}
		progress := (float64(i) + w.Float64()/2) / float64(a.articles)
		if a.burst {
			progress *= progress
		}
		publisher := w.pick(publishers)
		if i < firstReports {
			publisher = publishers[order[i]]
		}
		w.publish(a.start+scale(a.span, progress), a.lang, publisher, title, body)
	}
}

// unused draws a wording that is not yet taken, if it soon finds one, and takes it.
func unused(taken *[]string, draw func() string) string {
	wording := draw()
	for tries := 0; tries < 12 && slices.Contains(*taken, wording); tries++ {
		wording = draw()
	}
	*taken = append(*taken, wording)
	return wording
}

// body gives each of an act's first reports a sentence of its own, and a later
// one any two, in the script's order.
func (w *writer) body(sentences []string, report int) string {
	if report < len(sentences) {
		return w.choose(sentences[report])
	}
	two := w.Perm(len(sentences))[:2]
	return w.choose(sentences[slices.Min(two)] + " " + sentences[slices.Max(two)])
}

// choose settles each {a|b} in a pattern.
func (w *writer) choose(pattern string) string {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return pattern
	}
	choices, after, _ := strings.Cut(rest, "}")
	return before + w.pick(strings.Split(choices, "|")) + w.choose(after)
}

func (w *writer) village() string {
	return w.choose("{Ash|Brack|Crow|Dray|Elm|Fox|Gorse|Hazel|Ivy|Mere|Nettle|Rush|Sedge|Teasel|Wyn}{el|en|er|ing}{cote|dene|fold|garth|holt|mere|stow|wyke}")
}

func (w *writer) pick(from []string) string { return from[w.IntN(len(from))] }

func (w *writer) publish(after time.Duration, lang, publisher, title, body string) {
	id := fmt.Sprintf("demo-%d-%d", w.round, len(w.articles))
	w.articles = append(w.articles, stream.Article{
		ID: id, Published: w.origin.Add(after).Truncate(time.Second), Lang: lang,
		Title: w.renamer.Replace(title), Body: w.renamer.Replace(body),
		Source: publisher, URL: "https://" + publisher + "/invented/" + id,
	})
}

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
