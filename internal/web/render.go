package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // readers' zones, on a machine that has no list of them

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/web/chart"
	"github.com/trackerd/trackerd/store"
)

//go:embed templates static openapi.json
var files embed.FS

var templates = sync.OnceValue(func() map[string]*template.Template {
	funcs := template.FuncMap{
		"number": number, "count": count, "plural": plural, "span": newsroom.Span, "stamp": stamp, "spark": chart.Spark,
		"join": strings.Join, "words": strings.Fields, "toggles": newToggles, "editable": newEditable,
	}
	parsed := map[string]*template.Template{}
	paths, _ := fs.Glob(files, "templates/*.html") // the pattern is well formed
	for _, file := range paths {
		name := strings.TrimSuffix(path.Base(file), ".html")
		parsed[name] = template.Must(template.New("layout.html").Funcs(funcs).ParseFS(files, "templates/layout.html", "templates/parts.html", file))
	}
	return parsed
})

func serveStatic(w http.ResponseWriter, r *http.Request) error {
	return serveFile(w, r, "static/"+r.PathValue("name"))
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) error {
	data, err := files.ReadFile(name)
	if err != nil {
		return problem{http.StatusNotFound, "there is no such file"}
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	return nil
}

// A view is what a page's template sees: its data, and how this reader likes it.
type view struct {
	Page, Title, Theme string
	Demo, SignedIn     bool
	Freshness          freshness // zero on a page that cannot be asked for again
	Data               any

	url  *url.URL
	zone *time.Location
}

func (s *Server) render(w http.ResponseWriter, r *http.Request, status int, page, title string, data any) error {
	v := view{
		Page: page, Title: title, Theme: preference(r, "theme"), Data: data,
		Demo: s.settings.Demo, SignedIn: s.settings.Token != "" && s.authorized(r), url: r.URL, zone: zone(r),
	}
	v.Freshness, _ = r.Context().Value(freshnessKey{}).(freshness)
	var body bytes.Buffer
	if err := templates()[page].Execute(&body, v); err != nil {
		return err
	}
	send(w, status, "text/html; charset=utf-8", body.Bytes())
	return nil
}

// preference returns what the script has noted of the reader, if anything.
func preference(r *http.Request, name string) string {
	if cookie, err := r.Cookie("trackerd_" + name); err == nil {
		return cookie.Value
	}
	return ""
}

func zone(r *http.Request) *time.Location {
	if name := preference(r, "zone"); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return time.Local
}

// Format writes a time in the reader's zone.
func (v view) Format(layout string, t time.Time) string { return t.In(v.zone).Format(layout) }

// Day writes a date in full, without the year if it is this one.
func (v view) Day(t time.Time) string {
	return strings.TrimSuffix(v.Format("Monday 2 January 2006", t), v.Format(" 2006", time.Now()))
}

// When writes a time as briefly as it can be understood at another.
func (v view) When(t, now time.Time) string {
	switch {
	case v.Format(time.DateOnly, t) == v.Format(time.DateOnly, now):
		return v.Format("15:04", t)
	case now.Sub(t).Abs() < 6*24*time.Hour:
		return v.Format("Mon 15:04", t)
	case now.Sub(t).Abs() < 300*24*time.Hour:
		return v.Format("2 Jan 15:04", t)
	}
	return v.Format("2 Jan 2006", t)
}

// Zone returns the name of the zone that the page is drawn in, for the script to check.
func (v view) Zone() string { return v.zone.String() }

// A dropDown is a list that filters by one parameter.
type dropDown struct {
	Name, All, Chosen string
	Options           []string
	Names             map[string]string // of the options that do not speak for themselves
}

// DropDown returns a drop-down list, or nil if it would have too few options to matter.
func (v view) DropDown(name, all string, options []string, fewest int) *dropDown {
	c := &dropDown{Name: name, All: all, Chosen: v.Param(name), Options: options}
	if c.Chosen != "" && !slices.Contains(options, c.Chosen) {
		c.Options = append(slices.Clip(options), c.Chosen)
	}
	if c.Chosen == "" && len(options) < fewest {
		return nil
	}
	return c
}

// An editable is a story or a thread, as the buttons that edit it need it.
type editable struct {
	ID, Action, Kind string
	store.Edit
	Label string // what it is called unless it is renamed
}

func newToggles(id, kind string, pinned, muted bool) editable {
	return editable{ID: id, Kind: kind, Edit: store.Edit{Pinned: pinned, Muted: muted}}
}

func newEditable(action, kind string, pinned, muted bool, name, label string) editable {
	return editable{Action: action, Kind: kind, Edit: store.Edit{Pinned: pinned, Muted: muted, Name: name}, Label: label}
}

// number writes any kind of integer with its thousands apart.
func number(n any) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count writes a number of things, given their name in the singular.
func count(n int, thing string) string { return number(n) + " " + plural(n, thing) }

func plural(n int, thing string) string {
	if n == 1 {
		return thing
	}
	if stem, ok := strings.CutSuffix(thing, "y"); ok {
		return stem + "ies"
	}
	return thing + "s"
}
