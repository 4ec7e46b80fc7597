package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const longestName = 120

// A change names the parts of an edit to set.
type change struct {
	Pinned *bool   `json:"pinned"`
	Muted  *bool   `json:"muted"`
	Name   *string `json:"name"`
}

func (c change) apply(e *store.Edit) {
	e.Pinned, e.Muted = *cmp.Or(c.Pinned, &e.Pinned), *cmp.Or(c.Muted, &e.Muted)
	e.Name = strings.Join(strings.Fields(*cmp.Or(c.Name, &e.Name)), " ")
}

// edit changes a topic or a thread, and returns its edit as it was.
func (s *Server) edit(id string, c change) (store.Edit, error) {
	if c.Name != nil && len([]rune(*c.Name)) > longestName {
		return store.Edit{}, problem{http.StatusBadRequest, fmt.Sprintf("a name has at most %d characters", longestName)}
	}
	return s.db.Edit(id, c.apply)
}

func (s *Server) patchEdit(r *http.Request) (store.Edit, error) {
	c, err := readBody[change](r, `any of "pinned", "muted" and "name"`)
	if err != nil {
		return store.Edit{}, err
	}
	edit, err := s.edit(r.PathValue("id"), c)
	c.apply(&edit)
	return edit, err
}

// postEdit takes the form that pins, mutes or renames a topic or a thread. A row
// that stands for a story in several languages names the others under "also".
func (s *Server) postEdit(r *http.Request) (receipt, error) {
	p := newParams(r, zone(r))
	id, at, others := r.PathValue("id"), p.time("at"), p.values["also"]
	c := change{Pinned: p.flag("pinned"), Muted: p.flag("muted")}
	if p.values.Has("name") {
		c.Name = new(p.values.Get("name"))
	}
	if p.err != nil {
		return receipt{}, p.err
	}
	subject, err := newsroom.Read(s.db, newsroom.ReadSubject, newsroom.Query{Topic: id, At: at})
	if err != nil {
		return receipt{}, err
	}
	before, err := s.edit(id, c)
	if err != nil {
		return receipt{}, err
	}
	for _, other := range others {
		if _, err := s.edit(other, c); err != nil {
			return receipt{}, err
		}
	}

	undo := url.Values{"also": others}
	verb := "Saved"
	if c.Pinned != nil {
		undo.Set("pinned", strconv.FormatBool(before.Pinned))
		verb = either(*c.Pinned, "Pinned", "Unpinned")
	}
	if c.Muted != nil {
		undo.Set("muted", strconv.FormatBool(before.Muted))
		verb = either(*c.Muted, "Muted", "Unmuted")
	}
	if c.Name != nil {
		undo.Set("name", before.Name)
		verb = "Renamed"
	}
	text := verb + " " + mention(subject)
	if !subject.Seen.IsZero() {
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
