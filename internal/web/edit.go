package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const longestName = 120

// checkName refuses a typed name that is too long. Nil is no change of name.
func checkName(typed *string) error {
	if typed != nil && len([]rune(*typed)) > longestName {
		return problem{http.StatusBadRequest, fmt.Sprintf("a name has at most %d characters", longestName)}
	}
	return nil
}

// renamed returns the typed name on one line, or the old one if none was typed.
func renamed(old string, typed *string) string {
	return strings.Join(strings.Fields(*cmp.Or(typed, &old)), " ")
}

// A change names the parts of an edit to set.
type change struct {
	Pinned *bool   `json:"pinned"`
	Muted  *bool   `json:"muted"`
	Name   *string `json:"name"`
}

func (c change) apply(e *store.Edit) {
	e.Pinned, e.Muted = *cmp.Or(c.Pinned, &e.Pinned), *cmp.Or(c.Muted, &e.Muted)
	e.Name = renamed(e.Name, c.Name)
}

// edit changes a topic or a thread, as it was seen at some time.
func (s *Server) edit(id string, at time.Time, c change) (newsroom.Outcome, error) {
	if err := checkName(c.Name); err != nil {
		return newsroom.Outcome{}, err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	return newsroom.Change(s.db, id, at, c.apply)
}

func (s *Server) patchEdit(r *http.Request) (store.Edit, error) {
	c, err := readBody[change](r, `any of "pinned", "muted" and "name"`)
	if err != nil {
		return store.Edit{}, err
	}
	done, err := s.edit(r.PathValue("id"), time.Time{}, c)
	return done.After, err
}

// postEdit takes the form that pins, mutes or renames a topic or a thread.
func (s *Server) postEdit(r *http.Request) (receipt, error) {
	p := newParams(r, zone(r))
	at, c := p.time("at"), change{Pinned: p.flag("pinned"), Muted: p.flag("muted")}
	if p.values.Has("name") {
		c.Name = new(p.values.Get("name"))
	}
	if p.err != nil {
		return receipt{}, p.err
	}
	done, err := s.edit(r.PathValue("id"), at, c)
	if err != nil {
		return receipt{}, err
	}

	var verb string
	var undo url.Values
	switch before, after := done.Before, done.After; {
	case before.Pinned != after.Pinned:
		verb, undo = either(after.Pinned, "Pinned", "Unpinned"), url.Values{"pinned": {strconv.FormatBool(before.Pinned)}}
	case before.Muted != after.Muted:
		verb, undo = either(after.Muted, "Muted", "Unmuted"), url.Values{"muted": {strconv.FormatBool(before.Muted)}}
	case before.Name != after.Name:
		verb, undo = "Renamed", url.Values{"name": {before.Name}}
	default:
		return receipt{Text: mention(done.Subject) + " was so already"}, nil
	}
	text := verb + " " + mention(done.Subject)
	if !done.Seen.IsZero() {
		text += ". What it later merged into is unchanged"
	}
	return receipt{Text: text, Undo: &form{r.URL.RequestURI(), undo}}, nil
}

// mention names a topic or a thread in a sentence.
func mention(s newsroom.Subject) string {
	return either(s.IsThread, "the thread ", "") + quote(s.Title)
}

// quote sets text from a feed apart, so that it cannot reorder the sentence around it.
func quote(text string) string {
	const longest = 90
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return "“\u2068" + text + "\u2069”"
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
