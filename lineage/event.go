package lineage

import "time"

// A Type says what an event reports.
type Type string

// The event types.
const (
	Emerged      Type = "trackerd.topic.emerged"
	Surged       Type = "trackerd.topic.surged"
	Grew         Type = "trackerd.topic.grew"
	Changed      Type = "trackerd.topic.changed"
	Split        Type = "trackerd.topic.split"
	Merged       Type = "trackerd.topic.merged"
	Faded        Type = "trackerd.topic.faded"
	Revived      Type = "trackerd.topic.revived"
	Filed        Type = "trackerd.article.filed"
	WindowClosed Type = "trackerd.window.closed"
)

// An Event is a CloudEvent. It holds no wall-clock time, and its JSON stays
// under 64 KiB.
type Event struct {
	SpecVersion     string    `json:"specversion"`
	ID              string    `json:"id"`
	Source          string    `json:"source"`
	Type            Type      `json:"type"`
	Time            time.Time `json:"time"`              // the window's end
	Subject         string    `json:"subject,omitempty"` // the topic's id
	Sequence        string    `json:"sequence"`          // zero-padded; no gaps within a desk
	Desk            string    `json:"desk"`
	DataContentType string    `json:"datacontenttype"`
	Data            Data      `json:"data"`
}

// Data holds a Report for a topic's event, a Filing beside it for an article's,
// and a Window for WindowClosed.
type Data struct {
	*Filing
	*Report
	Window *Summary `json:"window,omitempty"`
}

// A Report says enough about a topic to act on.
type Report struct {
	Label        string     `json:"label,omitzero"`
	Headline     string     `json:"headline"`
	Thread       string     `json:"thread,omitempty"`             // the id of its thread
	ThreadName   string     `json:"thread_name,omitempty"`        // given once the thread has other stories
	Counterparts []string   `json:"counterparts,omitempty"`       // the ids of the same story in other languages
	Close        []string   `json:"close_counterparts,omitempty"` // those of them that are almost surely the same
	Terms        []string   `json:"terms,omitzero"`
	Lang         string     `json:"lang,omitempty"`
	Tags         []string   `json:"tags,omitempty"` // the watchlist's tags that it matches
	Articles     int        `json:"articles,omitzero"`
	Publishers   int        `json:"publishers,omitzero"`
	Why          string     `json:"why,omitzero"` // the decision, as a short sentence
	Evidence     *Evidence  `json:"evidence,omitempty"`
	Was          *Reach     `json:"was,omitempty"`    // its Reach until now, if that has just grown
	Gained       []string   `json:"gained,omitempty"` // Changed: new leading terms
	Lost         []string   `json:"lost,omitempty"`   // Changed: former leading terms
	From         []Relative `json:"from,omitempty"`   // Split, Merged and a development: the topics before
	Into         []Relative `json:"into,omitempty"`   // Split and Merged: the topics after
	Earliest     Citation   `json:"earliest,omitzero"`
	Sample       []Citation `json:"sample,omitempty"`
}

// Evidence is the numbers behind Emerged, Surged and Revived.
type Evidence struct {
	Since      time.Time `json:"since"`             // the counts run from here to the window's end
	Articles   int       `json:"articles"`          // fresh articles
	Publishers int       `json:"publishers"`        // independent publishers among them
	Needed     int       `json:"needed"`            // how many it took
	Cohesion   float64   `json:"cohesion,omitzero"` // of a story: the mean cosine of its articles
	Expected   float64   `json:"expected,omitzero"` // Surged: the articles that its past predicts
	LogP       float64   `json:"log_p,omitzero"`    // Surged: the log chance of so many
}

// A Reach is the most publishers, and all the tags, that a story has had since
// its announcement.
type Reach struct {
	Since      Type     `json:"since"` // Emerged or Revived
	Publishers int      `json:"publishers"`
	Tags       []string `json:"tags,omitempty"`
}

// A Relative is a topic on one side of a split or a merge.
type Relative struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// A Citation points to an article.
type Citation struct {
	ID        string    `json:"id"`
	Published time.Time `json:"published"`
	Title     string    `json:"title"`
	URL       string    `json:"url,omitempty"`
	Source    string    `json:"source,omitempty"`
}

// A Summary describes a closed window.
type Summary struct {
	Start    time.Time `json:"start"`
	Articles int       `json:"articles"`
	Topics   int       `json:"topics"`
	Skipped  int       `json:"skipped,omitzero"` // window ends passed over since the last one closed
}
