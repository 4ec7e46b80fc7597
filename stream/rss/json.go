package rss

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/stream"
)

// readJSON reads a JSON Feed. gofeed would refuse all of it for one field of
// the wrong type, and would take an API's error for a feed with no items.
func readJSON(text string) (*parsedFeed, error) {
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var feed struct {
		Version  scalar           `json:"version"`
		Title    scalar           `json:"title"`
		Home     scalar           `json:"home_page_url"`
		Language scalar           `json:"language"`
		Items    []jsontext.Value `json:"items"`
	}
	switch err := json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader(text), lenient), &feed); {
	case err != nil:
		return nil, fmt.Errorf("this is not a valid JSON Feed: %w", err)
	case feed.Items == nil, len(feed.Items) == 0 && feed.Version == "" && feed.Title == "": // an API's message may repeat its key, so it is not quoted
		return nil, errors.New(`this is JSON with no "items", not a feed; it may be an error message`)
	case len(feed.Items) > maxItems:
		return nil, errTooMany
	}
	c := &parsedFeed{title: string(feed.Title), home: string(feed.Home), lang: string(feed.Language)}
	for i, raw := range feed.Items {
		var item struct {
			ID        scalar `json:"id"`
			URL       scalar `json:"url"`
			External  scalar `json:"external_url"`
			Title     scalar `json:"title"`
			Summary   scalar `json:"summary"`
			Text      scalar `json:"content_text"`
			HTML      scalar `json:"content_html"`
			Published scalar `json:"date_published"`
			Modified  scalar `json:"date_modified"`
			Language  scalar `json:"language"`
		}
		err := json.Unmarshal(raw, &item, lenient)
		c.entries = append(c.entries, entry{
			place: fmt.Sprint("item ", i+1), err: err,
			guid: string(item.ID), link: string(cmp.Or(item.URL, item.External)), title: string(item.Title), lang: string(item.Language),
			texts: []string{string(item.Summary), string(item.Text), stream.FromHTML(string(item.HTML))},
			dates: []string{string(item.Published), string(item.Modified)},
		})
	}
	return c, nil
}

// A scalar is a JSON string or number as text. Any other value leaves it empty.
type scalar string

func (s *scalar) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if kind := in.PeekKind(); kind != '"' && kind != '0' {
		return in.SkipValue()
	}
	value, err := in.ReadToken()
	if err == nil {
		*s = scalar(value.String())
	}
	return err
}
