package store

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/internal/search"
	"github.com/trackerd/trackerd/lineage"
)

// An EventFilter chooses events. A zero field chooses all.
type EventFilter struct {
	Desk, Subject string
	Types         []lineage.Type
	Tag           string        // only passes over those that cannot have it; see MayHaveTag
	From, To      time.Time     // To is excluded
	Search        *search.Query // in its label, headline and terms
}

// FindEvents yields the chosen events that lie beyond a position: after it, or
// else before it and newest first, where position 0 stands for the log's end.
func (tx *Tx) FindEvents(f EventFilter, position uint64, forward bool) iter.Seq[Entry] {
	before := cmp.Or(position, math.MaxUint64)
	var log iter.Seq2[[]byte, []byte]
	switch articles := len(f.Types) == 0 || slices.Contains(f.Types, lineage.Filed); {
	case articles && forward:
		log = tx.log(position)
	case articles:
		log = tx.logBack(before)
	case forward:
		log = tx.bucket(eventsBucket).scan(append(numberKey(position), 0), nil)
	default:
		log = tx.bucket(eventsBucket).scanBack(nil, numberKey(before))
	}
	return entries(func(yield func(k, data []byte) bool) {
		for k, data := range log {
			if f.takes(data) && !yield(k, data) {
				return
			}
		}
	})
}

// takes reads an entry in place, since most of the log is passed over.
func (f EventFilter) takes(data []byte) bool {
	r := reader{data: data}
	head := reader{data: r.bytes()}
	desk := head.bytes()
	kind := head.bytes()
	subject := head.bytes()
	end := head.time()
	chosen := (f.Desk == "" || f.Desk == string(desk)) && (f.Subject == "" || f.Subject == string(subject)) &&
		(len(f.Types) == 0 || slices.ContainsFunc(f.Types, func(t lineage.Type) bool { return string(t) == string(kind) })) &&
		!end.Before(f.From) && (f.To.IsZero() || end.Before(f.To)) && (f.Tag == "" || MayHaveTag(data[r.at:], f.Tag))
	if !chosen || f.Search == nil || f.Search.Blank() {
		return chosen
	}
	about := fromJSON[eventWords](data[r.at:]).Data
	return about.Label+about.Headline != "" && f.Search.MatchesTexts(about.Lang, append(about.Terms, about.Label, about.Headline)...)
}

// MayHaveTag reports whether an event's JSON has any tags or relevance, and a
// tag's text after that. It is many times quicker than decoding the event.
func MayHaveTag(event []byte, tag string) bool {
	at := bytes.Index(event, []byte(`"relevance":{`))
	if at < 0 {
		at = bytes.Index(event, []byte(`"tags":[`))
	}
	if at < 0 {
		return false
	}
	quoted, _ := jsontext.AppendQuote(nil, tag) // invalid UTF-8 is replaced, as in the event
	return bytes.Contains(bytes.ToLower(event[at:]), bytes.ToLower(quoted))
}

// eventWords is as much of an event as a search reads.
type eventWords struct {
	Data struct {
		Lang     string   `json:"lang"`
		Label    string   `json:"label"`
		Headline string   `json:"headline"`
		Terms    []string `json:"terms"`
	} `json:"data"`
}
