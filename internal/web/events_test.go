package web

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

func (s *site) log() (events []string) {
	must(0, s.db.View(func(tx *store.Tx) error {
		for e := range tx.Events(0) {
			events = append(events, string(e.JSON))
		}
		return nil
	}))
	return events
}

func TestEventsArePagedAsTheyWereSent(t *testing.T) {
	s := newSite(t, Settings{})
	got := ""
	for page := (eventPage{}); got == "" || page.Next != ""; {
		page = get[eventPage](s, "/api/v1/events?order=oldest&limit=4&cursor="+page.Next)
		for _, event := range page.Events {
			got += string(event) + "\n"
		}
	}
	equal(t, "log", got, strings.Join(s.log(), "\n")+"\n")

	for query, want := range map[string]string{
		"type=emerged": "launch attack flood strike",
		"type=trackerd.topic.surged,Emerged&limit=2":      "strike launch",
		"type=emerged&cursor=2":                           "strike",
		"type=emerged&at=" + hour(1):                      "flood strike",
		"type=emerged&from=" + hour(7) + "&to=" + hour(8): "attack",
		"topic=strike":                                    "strike strike",
		"q=river":                                         "flood",
		"q=headline":                                      "", // a key of the JSON
		"type=emerged&desk=world":                         "",
	} {
		page := get[struct {
			Events []lineage.Event `json:"events"`
		}](s, "/api/v1/events?"+query)
		equal(t, query, list(page.Events, func(e lineage.Event) string { return e.Subject }), want)
	}
}

// follow opens the stream, and returns what reads its next event, or "" at its end.
func (s *site) follow(query, lastID string) (next func() (id, data string)) {
	r := must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+"/api/v1/events/stream?"+query, nil))
	r.Header.Set("Last-Event-ID", lastID)
	response := must(http.DefaultClient.Do(r)) //nolint:bodyclose // the test's context ends it
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 1<<20)
	return func() (id, data string) {
		for lines.Scan() {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				id = value
			case "data":
				return id, value
			}
		}
		return id, ""
	}
}

func TestTheStreamResumesWithoutGapOrRepeat(t *testing.T) {
	s := newSite(t, Settings{})
	s.news.Close(2 * pageSize)
	live, ahead, filtered := s.follow("", ""), s.follow("", "99999"), s.follow("type=revived", "")
	next := s.follow("cursor=100", "2") // as a browser does, with its first URL
	s.launch.Raise(lineage.Revived)
	s.news.Close(1)

	for _, want := range s.log()[2:] {
		if _, got := next(); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for _, read := range []func() (string, string){live, ahead, filtered} {
		id, data := read()
		equal(t, "position", id, "216")
		contains(t, data, "revived")
	}
	s.stop()
	_, data := filtered()
	equal(t, "after a stop", data, "")
}

func TestAReaderThatStopsReadingStallsNothing(t *testing.T) {
	s := newSite(t, Settings{})
	s.follow("", "0")
	reader := s.follow("type=window.closed", "")
	s.launch.Label = strings.Repeat("long ", 10_000)
	for range 20 { // 10 MB, which is more than the sockets will hold
		for range 10 {
			s.launch.Raise(lineage.Changed)
		}
		s.news.Close(1)
		_, data := reader()
		contains(t, data, "window.closed")
	}
}
