package store

import (
	"bytes"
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
	Held    []*window.Item // the last window's articles, in (time, id) order
	Habits  []window.Habit
	Streams []*lineage.Stream
	Topics  int // how many the last window had
}

// Resume returns a desk's memory, and the journal that goes on from it. It
// refuses window settings other than those that the desk was begun with.
func (s *Store) Resume(settings lineage.Settings) (m Memory, j *Journal, err error) {
	err = s.View(func(tx *Tx) error {
		defer tx.readAhead()()
		d := tx.Desk(settings.Desk)
		if was := d.Settings.Window; (d.Accepted > 0 || d.State.Sequence > 0) && was != settings.Window {
			return fmt.Errorf("%s: desk %q was begun with %s, and cannot go on with %s; "+
				"keep the old settings, or rebuild into a new file, adding your --config if you have one: trackerd export articles --db %[1]s | trackerd replay --db NEW %[5]s",
				s.path, d.Name, flags(was, settings.Window), flags(settings.Window, was), flags(settings.Window, window.Defaults()))
		}
		m, j = d.memory(), d.journal(settings)
		m.Topics = len(j.live)
		return nil
	})
	return m, j, err
}

// flags spells the settings of s that differ from other's.
func flags(s, other window.Settings) string {
	spell := func(s window.Settings) []string {
		return []string{
			fmt.Sprint("--window=", s.Length), fmt.Sprint("--hop=", s.Hop), fmt.Sprint("--method=", s.Method),
			fmt.Sprint("--variant=", s.Variant), fmt.Sprint("--ts=", s.Ts), fmt.Sprint("--depth=", s.Depth),
			fmt.Sprint("--pretokenized=", s.Pretokenized),
		}
	}
	return strings.Join(slices.DeleteFunc(spell(s), func(flag string) bool { return slices.Contains(spell(other), flag) }), " ")
}

func (d *Desk) memory() Memory {
	end := d.State.End
	m := Memory{
		Header:  d.Header,
		Streams: allJSON[*lineage.Stream](d.bucket(streamsBucket)),
	}
	for it := range d.Items(end.Add(-d.Settings.Window.Length), end) {
		if !it.FirstWindow.After(end) {
			m.Held = append(m.Held, it)
		}
	}
	slices.SortFunc(m.Held, func(a, b *window.Item) int { return stream.Compare(a.Article, b.Article) })
	for _, data := range d.bucket(habitsBucket).scan(nil, nil) {
		r := read(data)
		source := strings.Clone(r.text())
		m.Habits = append(m.Habits, window.Habit{Source: source, Counts: bytes.Clone(data[r.at:])})
	}
	return m
}

func (d *Desk) journal(settings lineage.Settings) *Journal {
	j := &Journal{header: d.Header, live: map[uint64]*outline{}, scratch: new(outline)}
	j.header.Settings = settings
	j.reset()
	for from := range d.bucket(runsBucket).scanBack(nil, nil) {
		j.run = lastTime(from)
		break
	}
	last, _ := d.Window(d.State.End)
	for _, count := range last.Topics {
		for _, data := range d.versionsBack(count.Number, last.End) {
			j.live[count.Number] = unpackOutline(data, count.Articles)
			break
		}
	}
	return j
}
