package terms

import (
	"slices"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

func TestALabelIsMadeOfNounPhrases(t *testing.T) {
	for _, c := range []struct {
		lang, terms string   // the terms are given by one of their words
		articles    []string // each a title, a bar and a body
		label       string
		subjects    []string
	}{
		{"en", "Marlowe reaches tax fraud deal", []string{
			"Marlowe Reaches Deal In Tax Case|The singer Marlowe has avoided a trial for tax fraud.",
			"Marlowe Reaches Settlement|A deal ends the tax fraud case against Marlowe.",
		}, "tax fraud, Marlowe, deal", []string{"Marlowe", "tax fraud", "deal"}},
		{"en", "Harbour Watch sues lawsuit", []string{
			"Shipowner sues Harbour Watch|The owner sues Harbour Watch over a report, in a lawsuit.",
			"Line sues Harbour Watch|The lawsuit says that Harbour Watch lied.",
		}, "Harbour Watch, lawsuit", []string{"Harbour Watch", "lawsuit"}},
		{"en", "collapse Ashford bridge closed", []string{
			"Road closed|Police closed a road after the collapse of Ashford bridge.",
			"River closed|The collapse of Ashford bridge has closed the river.",
		}, "collapse of Ashford bridge", []string{"collapse", "Ashford bridge"}},
		{"en", "Black deals Norwegian", []string{
			"|The deals of Black Friday tempt Norwegian shoppers.", "|On Black Friday, a Norwegian chain cut the deals.",
		}, "deals of Black Friday", []string{"Black Friday", "deals"}},
		{"ru", "хосписе частном пожара погибли", []string{
			"В частном хосписе погибли люди|Причиной пожара в частном хосписе стала проводка.",
			"Пожар в частном хосписе потушили|После пожара в хосписе погибли двое.",
		}, "Пожар в частном хосписе", []string{"пожар"}},
		{"pl", "aktorów strajk Gdańsku", []string{
			"Koniec strajku aktorów|Strajk aktorów w Gdańsku zakończył się.", "Związek o strajku aktorów|Mówią o nim w Gdańsku.",
		}, "Strajk aktorów w Gdańsku", []string{"strajk aktorów"}},
		{"fi", "tulva silta", []string{"|tulva vei, silta kaatui", "|silta sortui, tulva nousi"}, "tulva, silta", []string{"tulva", "silta"}},
	} {
		var articles []*stream.Article
		for _, text := range append(c.articles, "|"+c.terms) {
			title, body, _ := strings.Cut(text, "|")
			articles = append(articles, &stream.Article{Lang: c.lang, Source: text, Title: title, Body: body})
		}
		texts := newReader().Read(articles)
		var all Frequencies
		for _, text := range texts {
			all.Add(text)
		}
		var terms []int32
		for _, use := range texts[len(c.articles)].Uses {
			terms = append(terms, use.Index)
		}
		w := NewWording(&all)
		w.SetCluster(terms, texts[:len(c.articles)])
		if label, subjects := w.Label(); label != c.label || !slices.Equal(subjects, c.subjects) {
			t.Errorf("got %q and %q, want %q and %q", label, subjects, c.label, c.subjects)
		}
	}
}
