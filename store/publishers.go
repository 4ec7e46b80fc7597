package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// The faults of a change to a publisher.
var (
	ErrNoPublisher = errors.New("there is no such publisher")
	ErrSelfJoin    = errors.New("these are already one publisher")
)

// A Publisher is who wrote an article, as the editors know them.
type Publisher struct {
	Key  string `json:"key"` // the SourceKey of the host that the others were joined to
	Name string `json:"name"`
	Ours bool   `json:"ours,omitzero"` // it is the newsroom's own outlet
}

// A PublisherEdit is what editors have made of one host. Like an Edit, it lies
// apart from all that the tracker reads.
type PublisherEdit struct {
	Name   string `json:"name"`   // in place of the default
	Joined string `json:"joined"` // the key of the host whose publisher this is too
	Ours   bool   `json:"ours"`
}

type storedPublisherEdit struct {
	Key string `json:"key"`
	PublisherEdit
}

// Publishers names the sources of articles. It is valid only inside its
// transaction, and remembers its answers, so keep one for a whole list.
type Publishers struct {
	desks []bucket // of hosts
	edits map[string]PublisherEdit
	ours  map[string]bool
	known map[string]Publisher // by source
}

// Publishers reads only the editors' changes, and the rest as it is asked.
func (tx *Tx) Publishers() *Publishers {
	p := &Publishers{edits: map[string]PublisherEdit{}, ours: map[string]bool{}, known: map[string]Publisher{}}
	desks := tx.bucket(desksBucket)
	for name := range desks.scan(nil, nil) {
		p.desks = append(p.desks, desks.child(string(name)).child(hostsBucket))
	}
	for _, e := range allJSON[storedPublisherEdit](tx.bucket(publishersBucket)) {
		p.edits[e.Key] = e.PublisherEdit
	}
	for key, e := range p.edits {
		if e.Ours {
			p.ours[p.root(key)] = true
		}
	}
	return p
}

// Of returns the publisher of an article's Source, or of a key. An empty source
// has the zero Publisher.
func (p *Publishers) Of(source string) Publisher {
	publisher, ok := p.known[source]
	if !ok && source != "" {
		key := p.root((&stream.Article{Source: source}).SourceKey())
		h, _ := p.host(key)
		h.Source = cmp.Or(h.Source, source)
		publisher = Publisher{Key: key, Name: cmp.Or(p.edits[key].Name, h.name()), Ours: p.ours[key]}
		p.known[source] = publisher
	}
	return publisher
}

// Ours returns the publishers that are marked as the newsroom's own, by key.
func (p *Publishers) Ours() (ours []Publisher) {
	for _, key := range slices.Sorted(maps.Keys(p.ours)) {
		ours = append(ours, p.Of(key))
	}
	return ours
}

// GoesBy reports whether some text is a publisher's name, or one of its hosts.
func (p *Publishers) GoesBy(publisher Publisher, text string) bool {
	return publisher.Key == p.Of(text).Key || strings.EqualFold(publisher.Name, text)
}

// AnyJoined reports whether editors have joined any hosts.
func (p *Publishers) AnyJoined() bool {
	for _, e := range p.edits {
		if e.Joined != "" {
			return true
		}
	}
	return false
}

// root follows a host's joins to their end.
func (p *Publishers) root(key string) string {
	for range len(p.edits) {
		next := p.edits[key].Joined
		if next == "" {
			break
		}
		key = next
	}
	return key
}

// host returns what all the desks have seen of a host.
func (p *Publishers) host(key string) (all host, found bool) {
	all.Key = key
	for _, hosts := range p.desks {
		if h, ok := getJSON[host](hosts, nameKey(key)); ok {
			all = all.plus(h)
			found = true
		}
	}
	return all, found
}

// A ListedPublisher is a publisher with the hosts that it is made of.
type ListedPublisher struct {
	Publisher
	Renamed  bool     `json:"renamed,omitzero"`
	Hosts    []string `json:"hosts"`    // their keys, its own first
	Articles int      `json:"articles"` // that are stored, in all desks
}

// All returns every publisher, those with the most articles first.
func (p *Publishers) All() []ListedPublisher {
	hosts := map[string]host{}
	for _, desk := range p.desks {
		for _, h := range allJSON[host](desk) {
			hosts[h.Key] = hosts[h.Key].plus(h)
		}
	}
	members := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(hosts)) {
		if root := p.root(key); root != key {
			members[root] = append(members[root], key)
		}
	}
	var all []ListedPublisher
	for key, h := range hosts {
		e := p.edits[key]
		if e.Joined != "" {
			continue
		}
		listed := ListedPublisher{Publisher: Publisher{key, cmp.Or(e.Name, h.name()), p.ours[key]}, Renamed: e.Name != ""}
		listed.Hosts = append([]string{key}, members[key]...)
		for _, member := range listed.Hosts {
			listed.Articles += hosts[member].Articles
		}
		all = append(all, listed)
	}
	slices.SortFunc(all, func(a, b ListedPublisher) int { return cmp.Or(b.Articles-a.Articles, strings.Compare(a.Key, b.Key)) })
	return all
}

// EditPublisher changes what editors have made of one host, and returns what
// that was before, which undoes the change.
func (s *Store) EditPublisher(key string, change func(*PublisherEdit)) (before PublisherEdit, err error) {
	err = s.update(func(tx *Tx) error {
		p := tx.Publishers()
		if _, ok := p.host(key); !ok {
			return ErrNoPublisher
		}
		before = p.edits[key]
		if p.root(key) == key {
			before.Ours = p.ours[key]
		}
		edit := before
		change(&edit)
		w := writes{}
		if edit.Ours == before.Ours { // a mark that came with a joined host stays that host's
			edit.Ours = p.edits[key].Ours
		} else if before.Ours {
			for other, e := range p.edits {
				if e.Ours && p.root(other) == key {
					e.Ours = false
					w.setPublisher(other, e)
				}
			}
		}
		if edit.Joined != "" {
			if _, ok := p.host(edit.Joined); !ok {
				return ErrNoPublisher
			}
			delete(p.edits, key)
			if p.root(edit.Joined) == key {
				return ErrSelfJoin
			}
		}
		w.setPublisher(key, edit)
		return write(tx.bolt, publishersBucket, w)
	})
	if err == nil {
		s.signalChange()
	}
	return before, err
}

func (w writes) setPublisher(key string, e PublisherEdit) {
	var value []byte
	if e != (PublisherEdit{}) {
		value = toJSON(storedPublisherEdit{key, e})
	}
	w[string(nameKey(key))] = value
}
