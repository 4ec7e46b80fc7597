package newsroom

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/rubric"
)

const (
	mostSorted = 20_000 // articles in one tree
	keptTrees  = 6

	warmFor   = 12 * time.Hour // after the last reader
	warmPause = 20 * time.Second
)

// A Contents is the rubric tree of some articles.
type Contents struct {
	From      time.Time `json:"from,omitzero"`
	To        time.Time `json:"to,omitzero"`
	Articles  int       `json:"articles"`
	Truncated bool      `json:"truncated"` // there were more, so only the newest were sorted
	Rubrics   []Rubric  `json:"rubrics"`
	Unfiled   Unfiled   `json:"unfiled"`
}

// Unfiled are the articles that resemble too few others to be in any rubric.
type Unfiled struct {
	Size     int       `json:"size"`
	Articles []Article `json:"articles"` // newest first, up to the limit
}

// A Rubric is one heading of the tree.
type Rubric struct {
	ID       string    `json:"id"`
	Lang     string    `json:"lang"`
	Name     string    `json:"name"`
	Keywords []string  `json:"keywords"`
	Size     int       `json:"size"`     // its children's articles included
	Articles []Article `json:"articles"` // most typical first and repeated titles last, up to the limit
	Children []Rubric  `json:"children"`
	SeeAlso  []Pointer `json:"see_also"`
}

// A Pointer names another rubric.
type Pointer struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Rubricator builds trees, and keeps the latest few. It builds one at a time
// and outside any transaction, so that no number of readers can starve the tracker.
type Rubricator struct {
	db    *store.Store
	turn  chan struct{}
	wake  chan struct{}
	asked atomic.Int64 // when a reader was last about, in Unix seconds

	mu    sync.Mutex
	trees []tree // the latest last
}

type tree struct {
	treeKey
	Contents
}

type treeKey struct {
	desk, lang, search string
	from, to, end      int64
	top                int
}

// NewRubricator returns a rubricator of db's articles.
func NewRubricator(db *store.Store) *Rubricator {
	return &Rubricator{db: db, turn: make(chan struct{}, 1), wake: make(chan struct{}, 1)}
}

// Read returns the tree of a time range or a search, or else of the window at
// q.At, with about top rubrics at its top, or as many as suit it for 0.
func (r *Rubricator) Read(ctx context.Context, q Query, top int) (Contents, error) {
	r.asked.Store(time.Now().Unix())
	return r.read(ctx, q, top)
}

// Expect says that a reader is about, who may ask for the latest tree next.
func (r *Rubricator) Expect() {
	r.asked.Store(time.Now().Unix())
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// KeepWarm builds each new window's tree before it is asked for, for as long as
// there are readers at all. It returns when ctx ends.
func (r *Rubricator) KeepWarm(ctx context.Context) {
	for changed := r.db.Changed(); ; {
		select {
		case <-changed:
		case <-r.wake:
		case <-ctx.Done():
			return
		}
		changed = r.db.Changed()
		if time.Since(time.Unix(r.asked.Load(), 0)) > warmFor {
			continue
		}
		_, _ = r.read(ctx, Query{Limit: 1}, 0) // a reader meets the same error, and reports it
		select {
		case <-time.After(warmPause):
		case <-ctx.Done():
		}
	}
}

func (r *Rubricator) read(ctx context.Context, q Query, top int) (Contents, error) {
	var windows []deskWindow
	err := r.db.View(func(tx *store.Tx) (err error) {
		windows, err = q.windows(tx)
		return err
	})
	if len(windows) == 0 {
		return Contents{}, err
	}
	limit, latest := q.Limit, windows[0]
	q = Query{At: latest.End, Desk: q.Desk, Lang: q.Lang, Search: q.Search, From: q.From, To: q.To, Limit: mostSorted}
	if q.Search == "" && q.From.IsZero() && q.To.IsZero() {
		q.From = latest.start()
	}
	if q.To.IsZero() || q.To.After(latest.End) {
		q.To = latest.End
	}
	key := treeKey{q.Desk, q.Lang, q.Search, q.From.Unix(), q.To.Unix(), latest.End.Unix(), top}
	c, ok := r.kept(key)
	if !ok {
		c, err = r.build(ctx, q, key)
	}
	c.Rubrics, c.Unfiled.Articles = trim(c.Rubrics, limit), head(c.Unfiled.Articles, limit)
	return c, err
}

func (r *Rubricator) kept(key treeKey) (Contents, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.trees, func(t tree) bool { return t.treeKey == key }); i >= 0 {
		return r.trees[i].Contents, true
	}
	return Contents{}, false
}

func (r *Rubricator) build(ctx context.Context, q Query, key treeKey) (Contents, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return Contents{}, ctx.Err()
	}
	if c, ok := r.kept(key); ok { // built while this reader waited
		return c, nil
	}
	var articles []*stream.Article // newest first
	shown := map[*stream.Article]Article{}
	c := Contents{From: q.From, To: q.To}
	err := r.db.View(func(tx *store.Tx) error {
		o := newOverlay(tx, q)
		page, err := findPage(tx, q)
		for _, it := range page.items {
			articles, shown[it.Article] = append(articles, it.Article), o.cite(it)
		}
		c.Articles, c.Truncated = len(articles), page.more
		return err
	})
	if err != nil {
		return Contents{}, err
	}
	if len(articles) > 0 && (c.Truncated || c.From.IsZero()) {
		c.From = articles[len(articles)-1].Published
	}
	rubrics := rubric.Build(articles, rubric.Settings{Top: key.top})
	c.Rubrics = convert(rubrics, shown)
	c.Unfiled = unfiled(articles, rubrics, shown)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.trees = append(slices.Delete(r.trees, 0, max(0, len(r.trees)+1-keptTrees)), tree{key, c})
	return c, nil
}

func unfiled(articles []*stream.Article, rubrics []*rubric.Rubric, shown map[*stream.Article]Article) (rest Unfiled) {
	filed := map[*stream.Article]bool{}
	for _, r := range rubrics {
		for _, a := range r.Articles {
			filed[a] = true
		}
	}
	for _, a := range articles {
		if !filed[a] {
			rest.Size, rest.Articles = rest.Size+1, append(rest.Articles, shown[a])
		}
	}
	return rest
}

func convert(rubrics []*rubric.Rubric, shown map[*stream.Article]Article) []Rubric {
	list := make([]Rubric, len(rubrics))
	for i, r := range rubrics {
		list[i] = Rubric{ID: r.ID, Lang: r.Lang, Name: r.Name, Keywords: r.Keywords, Size: len(r.Articles), Children: convert(r.Children, shown)}
		var repeats []Article
		titles := map[string]bool{}
		for _, a := range r.Articles {
			if a := shown[a]; titles[a.Title] {
				repeats = append(repeats, a)
			} else {
				titles[a.Title], list[i].Articles = true, append(list[i].Articles, a)
			}
		}
		list[i].Articles = append(list[i].Articles, repeats...)
		for _, other := range r.SeeAlso {
			list[i].SeeAlso = append(list[i].SeeAlso, Pointer{other.ID, other.Name})
		}
	}
	return list
}

// trim returns a copy of the tree with at most limit articles in each rubric.
func trim(rubrics []Rubric, limit int) []Rubric {
	rubrics = slices.Clone(rubrics)
	for i := range rubrics {
		r := &rubrics[i]
		r.Articles, r.Children = head(r.Articles, limit), trim(r.Children, limit)
	}
	return rubrics
}
