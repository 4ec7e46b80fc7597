package summary_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/summary"
)

const headline = "Dam bursts above Ashford"

// story returns an article for each body, ten minutes apart and each from another publisher.
func story(title string, bodies ...string) (items []*window.Item) {
	for i, body := range bodies {
		items = append(items, &window.Item{Number: uint64(i + 1), Article: &stream.Article{
			ID: fmt.Sprint(i), Title: title, Body: body, Source: fmt.Sprint("outlet", i), Published: time.Unix(int64(600*i), 0),
		}})
	}
	return items
}

func texts(sentences []summary.Sentence) (list []string) {
	for _, s := range sentences {
		list = append(list, s.Text)
	}
	return list
}

func TestSentencesAddToTheHeadlineAndToOneAnother(t *testing.T) {
	got := texts(summary.Of(headline, story(headline,
		"The dam above the town of Ashford has burst, officials said on Tuesday.",
		"Soldiers evacuated riverside villages by helicopter after the Ashford dam gave way.",
		"After the Ashford dam failed, soldiers evacuated several riverside villages by helicopter.",
		"Inspectors had reported cracks in the Ashford dam during a spring survey.",
		"A spring survey by inspectors found cracks across the Ashford dam.",
		"The Ashford chess club meets beside a dam, with biscuits, lemonade, prizes and lessons for beginners.",
	)))
	all := strings.Join(got, " ")
	if len(got) != 2 || strings.Count(all, "helicopter") != 1 || strings.Count(all, "cracks") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAWholeStatementIsTaken(t *testing.T) {
	const good = "Soldiers evacuated riverside villages after the Ashford dam burst."
	const stem = "evacuated riverside villages quickly after the Ashford dam burst"
	other := "Soldiers evacuated riverside villages quickly" // confirms the terms, and is no sentence
	for body, want := range map[string]string{
		good:                                           good,
		good + " Read more...":                         good,
		"ASHFORD: " + good:                             good,
		"Ashford (Wire) - " + good:                     good,
		"By Ann Reed\nA standfirst\n" + good:           good,
		"Gen. Reed of the U.S. Army " + stem + ".":     "Gen. Reed of the U.S. Army " + stem + ".",
		"Soldiers " + stem:                             "",
		"Soldiers " + stem + "…":                       "",
		"Soldiers " + stem + " [...]":                  "",
		"soldiers " + stem + ".":                       "",
		"They " + stem + ".":                           "",
		"But soldiers " + stem + ".":                   "",
		"Have soldiers " + stem + "?":                  "",
		"Watch as soldiers " + stem + ".":              "",
		"Soldiers tell you how they " + stem + ".":     "",
		`Soldiers "` + stem + ".":                      "",
		"Image: Soldiers " + stem + ".":                "",
		"Soldiers " + stem + " on May 5, 2026.":        "",
		"Soldiers " + stem + ". (Wire Photo/Ann Reed)": "",
		"Army is called in The soldiers " + stem + ".": "",
		"Rain has fallen for a week and a half. The claim says soldiers " + stem + ".": "",
	} {
		if got := strings.Join(texts(summary.Of(headline, story(headline, other, body))), " "); got != want {
			t.Errorf("%q gave %q", body, got)
		}
	}
}

func TestBoilerplateIsNotTaken(t *testing.T) {
	items := story(headline, "Soldiers evacuated riverside villages quickly", "Soldiers evacuated riverside villages after the Ashford dam burst.")
	items[1].Boilerplate = []byte{0, 0b11111} // the body's last five words
	if got := summary.Of("Riverside soldiers", items); got != nil {
		t.Errorf("got %q", texts(got))
	}
}

func TestAFigureGivesWayToALaterOne(t *testing.T) {
	toll := func(n int) string {
		return fmt.Sprintf("At least %d people drowned in riverside villages when the Ashford dam burst", n)
	}
	if got := texts(summary.Of(headline, story(headline, toll(4)+".", toll(4), toll(4)))); len(got) != 1 {
		t.Errorf("a figure that stands gave %q", got)
	}
	if got := texts(summary.Of(headline, story(headline, toll(4)+".", toll(12), toll(12)))); got != nil {
		t.Errorf("an old figure gave %q", got)
	}
}

func TestOtherLanguages(t *testing.T) {
	for _, c := range []struct{ headline, before, sentence, after string }{
		{"Под Орлом прорвало плотину", "МОСКВА, 4 мая - Вести. ", "Спасатели вывезли жителей трех деревень после прорыва плотины под Орлом.", " Читайте подробнее."},
		{"Pękła tama pod Opolem", "", "Strażacy ewakuowali ok. 2 tys. mieszkańców, gdy pękła tama pod Opolem.", " Zobacz zdjęcia."},
		{"Damm bei Passau gebrochen", "", "Die Feuerwehr hat am Montag drei Dörfer geräumt, nachdem der Damm bei Passau nachgab.", ""},
		{"长江大坝决口", "", "长江大坝决口后，消防员连夜转移了三个村庄的居民。", "点击查看"},
	} {
		cut := string([]rune(c.sentence)[:len([]rune(c.sentence))-1])
		got := texts(summary.Of(c.headline, story(c.headline, cut, c.before+c.sentence+c.after)))
		if !slices.Equal(got, []string{c.sentence}) {
			t.Errorf("%s: got %q", c.headline, got)
		}
	}
}

func TestEverySentenceIsInItsArticle(t *testing.T) {
	pieces := []string{"Dam", "Ashford", "soldiers", "villages", "river", "army", "flood", "12", "the", "The", ".", ". ", "。", "WIRE: ", " - ", "(", ")", "\n", "\xff", "大坝", " ", " ", " ", " "}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 300), func(list []string) string { return strings.Join(list, "") })
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range summary.Of(headline, story(headline, rapid.SliceOfN(text, 0, 5).Draw(t, "bodies")...)) {
			if s.Text == "" || !strings.Contains(s.Item.Body, s.Text) {
				t.Fatalf("%q is not in %q", s.Text, s.Item.Body)
			}
		}
	})
}

func TestASampleSpansTheStory(t *testing.T) {
	articles := make([]uint64, 500)
	for i := range articles {
		articles[i] = uint64(i)
	}
	if got := summary.Sample(articles); len(got) != 24 || got[0] != 0 || got[12] != 488 || !slices.IsSorted(got) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkOf(b *testing.B) {
	items := story(headline, slices.Repeat([]string{strings.Repeat("Soldiers evacuated riverside villages by helicopter after the Ashford dam gave way. ", 6)}, 24)...)
	for b.Loop() {
		summary.Of(headline, items)
	}
}
