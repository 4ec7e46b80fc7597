package window

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/rubric"
)

// oddArticles returns a few articles made of scraps, many of them copies.
func oddArticles(dice *rand.Rand) []stream.Article {
	scraps := strings.Split("|the of and|US WHO|a|7 6.1|- |…|www.x.example|東京都知事|日|нефть Газпром|O'Neill's|dam flood|Orlen valley|oil-crude|x\u0301|\n", "|")
	scraps = append(scraps, strings.Repeat("z", 99), strings.Repeat("echo delta ", 400))
	dice.Shuffle(len(scraps), func(i, j int) { scraps[i], scraps[j] = scraps[j], scraps[i] })
	scraps = scraps[:1+dice.IntN(len(scraps))]
	text := func(most int) (s string) {
		for range dice.IntN(most) {
			s += strings.Repeat(scraps[dice.IntN(len(scraps))]+" ", 1+dice.IntN(3))
		}
		return s
	}
	articles := make([]stream.Article, dice.IntN(1<<dice.IntN(8)))
	for i := range articles {
		a := stream.Article{Title: text(3), Body: text(4), Lang: []string{"en", "en", "en", "ru", ""}[dice.IntN(5)]}
		if dice.IntN(3) == 0 {
			a = articles[dice.IntN(i+1)]
		}
		a.ID, a.Source = fmt.Sprint(i), fmt.Sprint(dice.IntN(9))
		articles[i] = a
	}
	return articles
}

func TestOddInputGivesWholeClusters(t *testing.T) {
	for seed := range uint64(1000) {
		dice := rand.New(rand.NewPCG(seed, 0))
		articles := oddArticles(dice)
		s := Settings{
			Method: []Method{Stories, Islands}[dice.IntN(2)], Variant: []island.Variant{island.L, island.N}[dice.IntN(2)],
			Ts: []float64{0, 0.3, 5, 1e300}[dice.IntN(4)], Depth: 9, Pretokenized: dice.IntN(2) == 0,
		}
		homes := map[*Item]int{}
		for _, c := range Batch(s, articles) {
			if c.Label == "" || len(c.Terms) == 0 || !slices.Contains(c.Items, c.Headlines[0]) || !(c.Cohesion < 1.001) {
				t.Errorf("seed %d: %s", seed, outline([]Cluster{c}))
			}
			for _, it := range c.Items {
				homes[it]++
				if s.Method == Stories && (homes[it] > 1 || slices.Contains(c.Also, it)) {
					t.Errorf("seed %d: article %s is listed twice", seed, it.ID)
				}
			}
		}
		r := rubric.Settings{Pretokenized: s.Pretokenized, Reduction: []rubric.Reduction{rubric.None, rubric.Forced, rubric.Selective}[dice.IntN(3)]}
		if dice.IntN(2) == 0 {
			r.Thresholds = []float64{1, 0.4, 1e-9}
		} else {
			r.Top = dice.IntN(3) * dice.IntN(100)
		}
		for _, top := range rubric.Build(stream.Pointers(articles), r) {
			if top.Name == "" || len(top.Articles) < 2 {
				t.Errorf("seed %d: rubric %+v", seed, top)
			}
		}
	}
}
