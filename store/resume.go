package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// Memory is all that a desk needs to go on from its last commit.
type Memory struct {
	Header
	Window  window.Memory // its Held are in (time, id) order
	Lineage lineage.Memory
}

// Resume returns a desk's memory, and the journal that goes on from it. It
// refuses window settings other than those that the desk was begun with.
func (s *Store) Resume(settings lineage.Settings) (m Memory, j *Journal, err error) {
	err = s.View(func(tx *Tx) error {
		defer tx.readAhead()()
		d := tx.Desk(settings.Desk)
		if was := d.Settings.Window; (d.Accepted > 0 || d.State.Sequence > 0) && was.Effective() != settings.Window.Effective() {
			return fmt.Errorf("%s: desk %q was begun with %s, and cannot go on with %s; "+
				"keep the old settings, or rebuild into a new file, adding your --config if you have one: trackerd export articles --db %[1]s | trackerd replay --db NEW %[5]s",
				s.path, d.Name, flags(was, settings.Window), flags(settings.Window, was), flags(settings.Window, window.Defaults()))
		}
		m = d.memory()
		j = d.journal(settings)
		return nil
	})
	return m, j, err
}

// flags spells the settings of s that differ from other's.
func flags(s, other window.Settings) string {
	spell := func(s window.Settings) []string {
		s = s.Effective()
		return []string{
			fmt.Sprint("--window=", s.Length), fmt.Sprint("--hop=", s.Hop), fmt.Sprint("--method=", s.Method),
			fmt.Sprint("--variant=", s.Variant), fmt.Sprint("--ts=", s.Ts), fmt.Sprint("--pretokenized=", s.Pretokenized),
		}
	}
	return strings.Join(slices.DeleteFunc(spell(s), func(flag string) bool { return slices.Contains(spell(other), flag) }), " ")
}

func (d *Desk) memory() Memory {
	end := d.State.End
	m := Memory{
		Header: d.Header,
		Lineage: lineage.Memory{
			State: d.State, Topics: allJSON[*lineage.Topic](d.bucket(memoryBucket)), Threads: allJSON[*lineage.Thread](d.bucket(profilesBucket)),
		},
	}
	for it := range d.Items(end.Add(-d.Settings.Window.Length), end) {
		if !it.FirstWindow.After(end) {
			it.Place = unpackPlace(d.bucket(placesBucket).get(numberKey(it.Number)))
			m.Window.Held = append(m.Window.Held, it)
		}
	}
	slices.SortFunc(m.Window.Held, func(a, b *window.Item) int { return stream.Compare(a.Article, b.Article) })
	m.Lineage.Ratings = d.ratingsOf(m.Window.Held)
	for _, data := range d.bucket(boilerplateBucket).scan(nil, nil) {
		m.Window.Boilerplates = append(m.Window.Boilerplates, unpackBoilerplate(data))
	}
	for _, data := range d.bucket(backgroundsBucket).scan(nil, nil) {
		m.Window.Backgrounds = append(m.Window.Backgrounds, unpackBackground(data))
	}
	return m
}

func (d *Desk) journal(settings lineage.Settings) *Journal {
	j := &Journal{header: d.Header, live: map[uint64]*outline{}}
	j.header.Settings = Settings{settings.Desk, settings.Window, settings.ArticleEvents}
	j.reset()
	for from := range d.bucket(runsBucket).scanBack(nil, nil) {
		j.run = lastTime(from)
		break
	}
	last, _ := d.Window(d.State.End)
	j.articles = last.Articles
	for _, v := range d.Topics(d.State.End) {
		j.live[v.Number] = newOutline(v)
	}
	return j
}
