package lineage

import (
	"slices"
	"time"
)

// memory holds the streams that may yet go on, and finds them by their links.
type memory struct {
	byID      map[string]*Stream
	byLink    map[uint64][]*Stream
	changed   map[*Stream]bool
	forgotten []uint64
}

// rememberedLinks is how many links a stream keeps beyond those it holds now.
const rememberedLinks = 128

func newMemory(streams []*Stream) *memory {
	m := &memory{byID: map[string]*Stream{}, byLink: map[uint64][]*Stream{}, changed: map[*Stream]bool{}}
	for _, s := range streams {
		m.byID[s.ID] = s
		for _, link := range s.Links {
			m.byLink[link] = append(m.byLink[link], s)
		}
	}
	return m
}

// sharing calls found for each stream that remembers any of the links, with how many.
func (m *memory) sharing(links []uint64, found func(s *Stream, shared int)) {
	for _, link := range links {
		for _, s := range m.byLink[link] {
			s.shared++
		}
	}
	for _, link := range links {
		for _, s := range m.byLink[link] {
			if s.shared > 0 {
				found(s, s.shared)
				s.shared = 0
			}
		}
	}
}

// learn puts links at the front of those that a stream remembers.
func (m *memory) learn(s *Stream, links []uint64) {
	current := make(map[uint64]bool, len(links))
	for _, link := range links {
		current[link] = true
		if !slices.Contains(m.byLink[link], s) {
			m.byLink[link] = append(m.byLink[link], s)
		}
	}
	older := slices.DeleteFunc(s.Links, func(link uint64) bool { return current[link] })
	kept := min(len(older), rememberedLinks)
	m.unlink(s, older[kept:])
	s.Links = slices.Concat(links, older[:kept])
}

func (m *memory) unlink(s *Stream, links []uint64) {
	for _, link := range links {
		if m.byLink[link] = slices.DeleteFunc(m.byLink[link], func(other *Stream) bool { return other == s }); len(m.byLink[link]) == 0 {
			delete(m.byLink, link)
		}
	}
}

// forget drops the streams last seen before a time, unless they still owe an event.
func (m *memory) forget(before time.Time) {
	for id, s := range m.byID {
		if s.LastSeen.Before(before) && s.Status != Announced {
			m.unlink(s, s.Links)
			m.forgotten = append(m.forgotten, s.Number)
			delete(m.byID, id)
			delete(m.changed, s)
		}
	}
}
