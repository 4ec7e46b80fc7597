package stream

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Fields says where a record keeps each part of an article, and how it writes
// dates. The zero value finds the parts under their common names. Names match
// whatever their letter case and punctuation, and "data.headline" reaches into
// a JSON object.
type Fields struct {
	ID        string
	Published string
	Title     string
	Body      string
	URL       string
	Source    string
	Lang      string
	Labels    string
	Seen      string

	DateOrder DateOrder
	Timezone  string // of dates that name none, such as "Europe/Berlin"; UTC if empty
}

// A part is a place in an article that a column can fill.
type part uint8

const (
	noPart part = iota
	idPart
	publishedPart
	titlePart
	bodyPart
	urlPart
	sourcePart
	langPart
	labelsPart
	seenPart
	timeOfDayPart // the time of day, in a column beside the date
	deskPart
	firstWindowPart
	backlogPart
	windowsPart
	plainPart
	partCount
)

// commonNames lists the nameKeys of each part. The first is the article's own,
// and where a record has several, the earliest that is not blank wins.
var commonNames = [partCount]string{
	idPart: "id guid uuid articleid storyid newsid docid documentid itemid idoid",
	publishedPart: "published publishedat publishedon publisheddate publishedtime publishedutc publishdate publishtime " +
		"pubdate publicationdate publicationtime datepublished webpublicationdate datetime date timestamp dateutc timeutc " +
		"datetimeutc timestamputc dategmt ts created createdat createdutc posted postedat updated updatedat seendate " +
		"датапубликации датаивремя дата datum fecha",
	titlePart: "title headline headlinetext headlines heading articletitle newstitle webtitle titlerendered headlinemain subject " +
		"заголовок название titel überschrift titre título titulo titular titolo",
	bodyPart: "body bodytext fulltext articlebody articletext content contenttext contenthtml contentrendered text article " +
		"description shortdescription summary abstract snippet excerpt teaser lead " +
		"текст содержание описание inhalt texte texto testo",
	urlPart:         "url link weburl articleurl permalink canonicalurl href ссылка",
	sourcePart:      "source sourcename publisher publishername publication outlet domain site источник quelle fuente",
	langPart:        "lang language languagecode locale язык sprache",
	labelsPart:      "labels label categories category topics topic class section рубрика",
	seenPart:        "seen seenat firstseen receivedat arrivedat",
	timeOfDayPart:   "time время zeit uhrzeit heure hora",
	deskPart:        "desk",
	firstWindowPart: "firstwindow",
	backlogPart:     "backlog",
	windowsPart:     "windows",
	plainPart:       "plain",
}

func (f *Fields) names() [seenPart + 1]*string {
	return [...]*string{
		idPart: &f.ID, publishedPart: &f.Published, titlePart: &f.Title, bodyPart: &f.Body, urlPart: &f.URL,
		sourcePart: &f.Source, langPart: &f.Lang, labelsPart: &f.Labels, seenPart: &f.Seen,
	}
}

// Set takes a mapping such as "title=Headline".
func (f *Fields) Set(mapping string) error {
	field, name, _ := strings.Cut(mapping, "=")
	p := new(Fields).columns()[nameKey(field)].part
	if p == noPart || p > seenPart || name == "" {
		return fmt.Errorf("%q is not FIELD=NAME, where FIELD is id, published, title, body, url, source, lang, labels or seen", mapping)
	}
	*f.names()[p] = name
	return nil
}

// Validate reports a date order or a time zone that does not exist.
func (f *Fields) Validate() error {
	_, err := f.dateParser()
	return err
}

func (f *Fields) dateParser() (dateParser, error) {
	if f.DateOrder != "" && f.DateOrder != DayFirst && f.DateOrder != MonthFirst {
		return dateParser{}, fmt.Errorf("date order %q: use %s or %s", f.DateOrder, DayFirst, MonthFirst)
	}
	zone, err := time.LoadLocation(f.Timezone)
	if err != nil {
		return dateParser{}, fmt.Errorf("%q is not a time zone; use a name such as America/New_York", f.Timezone)
	}
	return dateParser{order: f.DateOrder, zone: zone}, nil
}

// A Column is what a name in a header or a JSON object stands for. The zero
// Column is one that is ignored.
type Column struct {
	part part
	rank uint8          // the lowest wins
	zone *time.Location // named in the header, as in "Time (ET)"
}

// columns maps the keys of names to columns. A part that the user has named
// is found under that name alone.
func (f *Fields) columns() map[string]Column {
	names := f.names()
	columns := map[string]Column{}
	for p := idPart; p < partCount; p++ {
		if p > seenPart || *names[p] == "" {
			for rank, name := range strings.Fields(commonNames[p]) {
				columns[name] = Column{part: p, rank: uint8(rank)}
			}
		}
	}
	for p := idPart; p <= seenPart; p++ {
		if *names[p] != "" {
			columns[nameKey(*names[p])] = Column{part: p}
		}
	}
	return columns
}

// nameKey returns what a name is matched by: its letters and digits, in lower case.
func nameKey(name string) string { return string(appendNameKey(nil, []byte(name))) }

func appendNameKey(key, name []byte) []byte {
	for _, r := range string(name) {
		if 'a' <= r && r <= 'z' { // saves 9% of a run on text files, whose lines are all tried as headers
			key = append(key, byte(r))
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
	}
	return key
}
