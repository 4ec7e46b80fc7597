package tracker

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/trackerd/trackerd/internal/spill"
	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A deskInput is one desk's share of a replay's input.
type deskInput struct {
	settings lineage.Settings
	articles *spill.Sorter[stream.Article] // the first version of each, in order of arrival
	runs     []stream.Span                 // the windows that exports name
	unplaced stream.Span                   // the first windows of the articles that they do not cover
}

// An input is a replay's articles, by desk.
type input map[string]*deskInput

// A version is an article whose id others may have too.
type version struct {
	Article *stream.Article
	Placed  bool // it came with its first window
}

// sort shares articles out among their desks. It holds only so many in memory,
// so it sorts them twice: by id to drop repeats, and then by arrival.
func (in input) sort(articles iter.Seq2[*stream.Article, error], settings func(string) lineage.Settings) error {
	versions := spill.New(func(a, b *version) int {
		if c := stream.CompareIDs(a.Article, b.Article); c != 0 {
			return c
		}
		return window.CompareArrivals(a.Article, b.Article)
	})
	defer versions.Close()
	for a, err := range articles {
		if err != nil {
			return err
		}
		a.Desk = cmp.Or(a.Desk, lineage.DefaultDesk)
		a.Published = cmp.Or(a.Published, a.Seen)
		if a.Published.IsZero() {
			return fmt.Errorf("article %q (%.60q) has no date, and a replay runs on dates; "+
				"give it a published or seen time, or use trackerd cluster, which needs none", a.ID, cmp.Or(a.Title, a.Body))
		}
		d := in[a.Desk]
		if d == nil {
			d = &deskInput{settings: settings(a.Desk), articles: spill.New(window.CompareArrivals)}
			in[a.Desk] = d
		}
		v := &version{a, !a.FirstWindow.IsZero()}
		a.FirstWindow = d.settings.Window.FirstWindow(a)
		d.runs = append(d.runs, a.Windows...)
		if err := versions.Add(v, a.Size()); err != nil {
			return err
		}
	}
	return in.keepFirst(versions)
}

// keepFirst gives the desks the first version of each article.
func (in input) keepFirst(versions *spill.Sorter[version]) error {
	var last *stream.Article
	for v, err := range versions.All() {
		if err != nil {
			return err
		}
		if last != nil && stream.CompareIDs(last, v.Article) == 0 {
			continue
		}
		if last != nil && last.Desk != v.Article.Desk && versions.Spilled() {
			// Or each of many desks could fill its own limit.
			if err := in[last.Desk].articles.Spill(); err != nil {
				return err
			}
		}
		last = v.Article
		if err := in[last.Desk].add(v); err != nil {
			return err
		}
	}
	return nil
}

func (d *deskInput) add(v *version) error {
	if end := v.Article.FirstWindow; len(d.runs) == 0 || !v.Placed {
		if d.unplaced.From.IsZero() || end.Before(d.unplaced.From) {
			d.unplaced.From = end
		}
		d.unplaced.To = times.Later(d.unplaced.To, end)
	}
	return d.articles.Add(v.Article, v.Article.Size())
}

func (in input) close() {
	for _, d := range in {
		d.articles.Close()
	}
}
