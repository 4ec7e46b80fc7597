package rubric

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

// build returns the tree, once it has checked what every tree must obey.
func build(t *testing.T, articles []*stream.Article, s Settings) []*Rubric {
	t.Helper()
	top := Build(articles, s)
	for level, parents := 1, []*Rubric{{Articles: articles, Children: top}}; len(parents) > 0; level++ {
		var rubrics []*Rubric
		filed := map[*stream.Article]bool{}
		for _, parent := range parents {
			names := map[string]bool{"": true}
			for _, r := range parent.Children {
				if level > levels || names[r.Name] || len(r.Keywords) == 0 || len(r.Articles) < 2 {
					t.Fatalf("rubric %s %q has %d keywords and %d articles", r.ID, r.Name, len(r.Keywords), len(r.Articles))
				}
				names[r.Name] = true
				for _, a := range r.Articles {
					if filed[a] || !slices.Contains(parent.Articles, a) {
						t.Fatalf("article %s of rubric %s is filed twice, or not in the parent", a.ID, r.ID)
					}
					filed[a] = true
				}
			}
			rubrics = append(rubrics, parent.Children...)
		}
		for _, r := range rubrics {
			if slices.ContainsFunc(r.SeeAlso, func(other *Rubric) bool { return other == r || !slices.Contains(rubrics, other) }) {
				t.Fatalf("rubric %s refers to itself or to another level", r.ID)
			}
		}
		parents = rubrics
	}
	return top
}

// outline writes a tree's articles, as in "abc(ab) de".
func outline(rubrics []*Rubric) string {
	var parts []string
	for _, r := range rubrics {
		var ids []string
		for _, a := range r.Articles {
			ids = append(ids, a.ID)
		}
		slices.Sort(ids)
		part := strings.Join(ids, "")
		if len(r.Children) > 0 {
			part += "(" + outline(r.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// purity returns the share of a rubric's articles that have its first one's label.
func purity(r *Rubric, label int) float64 {
	same := 0
	for _, a := range r.Articles {
		if a.Labels[label] == r.Articles[0].Labels[label] {
			same++
		}
	}
	return float64(same) / float64(len(r.Articles))
}

func TestSectionsAndSubjectsAreFoundWithoutTuning(t *testing.T) {
	for _, sizes := range [][]int{{90, 90, 90}, {240, 150, 120, 90, 60}, slices.Repeat([]int{75}, 12)} {
		top := build(t, news(sizes...), Settings{Pretokenized: true})
		if len(top) != len(sizes) {
			t.Fatalf("sections of %v gave %d rubrics", sizes, len(top))
		}
		for i, r := range top {
			if purity(r, 0) < 0.95 || len(r.Articles) < sizes[i]*9/10 || len(r.Children) != 3 {
				t.Errorf("%v: rubric %s has %d articles, purity %.2f and %d children", sizes, r.ID, len(r.Articles), purity(r, 0), len(r.Children))
			}
			for _, child := range r.Children {
				if subject := child.Articles[0].Labels[1]; purity(child, 1) < 0.9 || !strings.HasPrefix(child.Name, subject) {
					t.Errorf("%v: rubric %q on %s has purity %.2f", sizes, child.Name, subject, purity(child, 1))
				}
			}
		}
	}
}

func TestTopAsksForSoManyRubrics(t *testing.T) {
	for _, want := range []int{1, 2, 12} {
		if top := build(t, news(90, 90, 90, 90), Settings{Top: want, Pretokenized: true}); len(top) != want {
			t.Errorf("asked for %d rubrics and got %d", want, len(top))
		}
	}
}

func TestOrderAndCoresMakeNoDifference(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	articles := news(300, 200, 100)
	for _, s := range []Settings{{Pretokenized: true}, {Pretokenized: true, Thresholds: []float64{0.3, 0.2}, Reduction: Selective}} {
		runtime.GOMAXPROCS(1)
		want := build(t, articles, s)
		runtime.GOMAXPROCS(8)
		rand.New(rand.NewPCG(3, 4)).Shuffle(len(articles), reflect.Swapper(articles))
		if len(want) == 0 || !reflect.DeepEqual(Build(articles, s), want) {
			t.Errorf("%+v gave an empty or a different tree", s)
		}
	}
}

func TestSmallAndOddInputs(t *testing.T) {
	oil, cup := "oil opec barrel output", "cup final goal keeper"
	for want, bodies := range map[string][][]string{
		"":                     {{}, {oil}, {oil, cup}, {"", "", ""}},
		"ab":                   {{oil, oil}, {oil, oil, cup}, {oil, oil, "oil painting gallery canvas"}},
		"abc de":               {{oil, oil, oil + " cut", cup, cup + " replay", "storm coast wind"}},
		"abcdefghijklmnopqrst": {slices.Repeat([]string{oil}, 20)},
	} {
		for _, input := range bodies {
			if got := outline(build(t, texts(input...), Settings{Pretokenized: true})); got != want {
				t.Errorf("%q gave %q, want %q", input, got, want)
			}
			build(t, texts(input...), Settings{Pretokenized: true, Thresholds: []float64{0.4, 0.2}, Reduction: Selective})
			build(t, texts(input...), Settings{Pretokenized: true, Top: MaxTop})
		}
	}
}

func TestLanguagesAreFiledApart(t *testing.T) {
	articles := texts("OPEC Brent Aramco oil", "Aramco, Brent and OPEC", "Brent OPEC Aramco нефть", "нефть: OPEC, Aramco, Brent")
	for i, a := range articles {
		a.Lang = [...]string{"en", "ru"}[i/2]
	}
	if top := build(t, articles, Settings{}); outline(top) != "ab cd" || top[0].Lang != "en" || top[1].Lang != "ru" {
		t.Errorf("got %q", outline(top))
	}
}

func TestNameLeadsWithTheHeaviestWordOfTheTitles(t *testing.T) {
	articles := texts("crude crude crude barrel opec", "barrel crude crude crude", "cup goal", "goal cup")
	articles[1].Title = "opec"
	r := build(t, articles, Settings{Pretokenized: true, Thresholds: []float64{0.4}})[0]
	if r.Keywords[0] != "crude" || !strings.HasPrefix(r.Name, "opec") {
		t.Errorf("name %q, keywords %q", r.Name, r.Keywords)
	}
}

func TestSiblingsGetDifferentNames(t *testing.T) {
	var siblings []*Rubric
	for range 3 {
		siblings = append(siblings, &Rubric{Name: "Oil", Keywords: []string{"Oil", "OPEC"}})
	}
	makeNamesUnique(siblings)
	if got := fmt.Sprintf("%s; %s; %s", siblings[0].Name, siblings[1].Name, siblings[2].Name); got != "Oil; Oil, OPEC; Oil, OPEC, 3" {
		t.Error(got)
	}
}

func TestSeeAlsoLinksOnlyCloseRubrics(t *testing.T) {
	oil, gas, cup := "oil opec price export", "gas pipe price export", "cup final goal keeper"
	top := build(t, texts(oil, oil, gas, gas, cup, cup), Settings{Pretokenized: true, Thresholds: []float64{0.9}})
	if got := fmt.Sprint(outline(top[0].SeeAlso), ";", outline(top[1].SeeAlso), ";", outline(top[2].SeeAlso)); got != "cd;ab;" {
		t.Error(got)
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, n := range []int{2500, 60000} {
		articles := news(slices.Repeat([]int{n / 10}, 10)...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Build(articles, Settings{Pretokenized: true})
			}
		})
	}
}
