package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

const (
	largestLimit = 10_000
	localLayout  = "2006-01-02T15:04" // of a browser's date and time control
)

// params reads a request's parameters, and keeps the first fault among them.
type params struct {
	values url.Values
	zone   *time.Location // of a time that names none
	speaks string         // the browser's Accept-Language
	err    error
}

func newParams(r *http.Request, zone *time.Location) *params {
	p := &params{zone: zone, speaks: r.Header.Get("Accept-Language")}
	if err := r.ParseForm(); err != nil {
		p.err = problem{http.StatusBadRequest, "cannot read the parameters: " + err.Error()}
	}
	p.values = r.Form
	return p
}

// param returns a parameter's value, or the zero value if it is blank or bad.
func param[T any](p *params, name string, parse func(string) (T, error)) (value T) {
	text := strings.TrimSpace(p.values.Get(name))
	if text == "" {
		return value
	}
	parsed, err := parse(text)
	if err != nil {
		p.err = cmp.Or[error](p.err, problem{http.StatusBadRequest, fmt.Sprintf("%s=%.60q: %v", name, text, err)})
		return value
	}
	return parsed
}

// query returns what every kind of request may ask for.
func (p *params) query(limit int) newsroom.Query {
	return newsroom.Query{
		At: p.time("at"), Since: p.time("since"), From: p.time("from"), To: p.time("to"),
		Desk: p.text("desk"), Lang: p.text("lang"), Tag: p.text("tag"), Topic: p.text("topic"), Search: p.text("q"),
		Limit:  cmp.Or(p.number("limit", largestLimit), limit),
		Sort:   param(p, "sort", oneOf(newsroom.BySize, newsroom.ByRising, newsroom.ByNewest)),
		Thread: p.text("thread"), Publisher: p.text("publisher"), Missed: *cmp.Or(p.flag("missed"), new(false)),
		Reader: p.reader(), Abroad: p.text("abroad"),
		Alert: p.time("alert"), Family: param(p, "family", oneOf("all")) != "",
		Period: param(p, "period", parsePeriod), Kind: param(p, "kind", oneOf(store.Watch, store.Mute)),
		Muted: p.flag("muted"), Types: param(p, "type", parseTypes),
	}
}

// reader returns the reader's languages, best first: the one that they chose,
// and then their browser's.
func (p *params) reader() (codes []string) {
	if chosen := strings.ToLower(p.text("reader")); chosen != "" {
		codes = append(codes, chosen)
	}
	tags, _, _ := language.ParseAcceptLanguage(p.speaks) // a header that cannot be read names none
	for _, tag := range tags {
		base, _ := tag.Base()
		codes = append(codes, base.String())
	}
	return codes
}

func (p *params) text(name string) string {
	return param(p, name, func(text string) (string, error) {
		if len([]rune(text)) > newsroom.LongestSearch {
			return "", fmt.Errorf("it is longer than %d characters", newsroom.LongestSearch)
		}
		return text, nil
	})
}

func (p *params) time(name string) time.Time {
	return param(p, name, func(text string) (time.Time, error) {
		if t, err := time.ParseInLocation(localLayout, text, p.zone); err == nil {
			return t.UTC(), nil
		}
		// The plus of an offset that was typed into a URL arrives as a space.
		if t, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+")); err == nil {
			return t.UTC(), nil
		}
		return stream.ParseDate(text)
	})
}

// canonical sends a reader whose address has a time with no zone, as a date
// field writes it, to the address that means the same to everyone.
func canonical(page handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var pairs []string
		for _, name := range []string{"at", "since", "from", "to"} {
			if t, err := time.ParseInLocation(localLayout, r.URL.Query().Get(name), zone(r)); err == nil {
				pairs = append(pairs, name, stamp(t))
			}
		}
		if pairs == nil {
			return page(w, r)
		}
		http.Redirect(w, r, link(r.URL.EscapedPath(), r.URL.Query(), pairs), http.StatusFound)
		return nil
	}
}

func (p *params) number(name string, most int) int {
	return param(p, name, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return 0, fmt.Errorf("give a whole number from 1 to %d", most)
		}
		return n, nil
	})
}

func (p *params) flag(name string) *bool {
	return param(p, name, func(text string) (*bool, error) {
		word, err := oneOf("true", "false")(text)
		return new(word == "true"), err
	})
}

func parsePeriod(text string) (time.Duration, error) {
	period, err := time.ParseDuration(text)
	if err != nil || period <= 0 {
		return 0, errors.New("give a period such as 90m or 8h")
	}
	return period, nil
}

func parsePosition(text string) (uint64, error) {
	position, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, errors.New("it is not a position in the event log")
	}
	return position, nil
}

// parseTypes reads a list of event types, each whole or by its last words.
func parseTypes(text string) (types []lineage.Type, err error) {
	for name := range strings.SplitSeq(text, ",") {
		t, err := lineage.ParseType(name)
		if err != nil {
			return nil, err
		}
		types = append(types, t)
	}
	return types, nil
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if dropDown := T(strings.ToLower(text)); slices.Contains(choices, dropDown) {
			return dropDown, nil
		}
		return "", fmt.Errorf("choose one of %v", choices)
	}
}
