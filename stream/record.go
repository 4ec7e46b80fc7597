package stream

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A record gathers an article's parts from the columns that offer them.
type record struct {
	values  [partCount]string
	ranks   [partCount]uint8
	labels  []string // if they came as a list
	windows []Span
	zone    *time.Location // of the date's column
}

func (r *record) wants(c Column) bool {
	return c.part != noPart && (r.values[c.part] == "" || c.rank < r.ranks[c.part])
}

func (r *record) set(c Column, value string) {
	value = strings.TrimSpace(value)
	if value == "" {
		return
	}
	r.values[c.part] = value
	r.ranks[c.part] = c.rank
	switch c.part {
	case labelsPart:
		r.labels = nil
	case publishedPart, timeOfDayPart:
		r.zone = cmp.Or(c.zone, r.zone)
	}
}

// article returns the record that has just been read.
func (d *Decoder) article() (Article, error) {
	r := &d.record
	v := &r.values
	a := Article{
		ID: v[idPart], Title: v[titlePart], Body: v[bodyPart], URL: v[urlPart], Source: v[sourcePart], Lang: v[langPart],
		Labels: r.labels, Desk: v[deskPart], Backlog: strings.EqualFold(v[backlogPart], "true"), Windows: r.windows,
	}
	if !strings.EqualFold(v[plainPart], "true") {
		a.Title = FromUntyped(a.Title)
		a.Body = FromUntyped(a.Body)
	}
	if a.Labels == nil && v[labelsPart] != "" {
		a.Labels = splitLabels(v[labelsPart])
	}
	if err := d.readDates(&a); err != nil {
		return Article{}, err
	}
	if err := a.Clean(); err != nil {
		return Article{}, err
	}
	if a.DayOnly && !a.Seen.IsZero() {
		a.Arrive(a.Seen)
	}
	return a, nil
}

func (d *Decoder) readDates(a *Article) (err error) {
	v := &d.record.values
	usualZone := d.dates.zone
	published := joinDateAndTime(v[publishedPart], v[timeOfDayPart])
	d.dates.zone = cmp.Or(d.record.zone, usualZone)
	a.Published, err = d.dates.parse(published)
	d.dates.zone = usualZone
	if err != nil {
		return err
	}
	a.DayOnly = !a.Published.IsZero() && NamesOnlyDay(published)

	if d.fields.Seen != "" {
		a.Seen, err = d.dates.parse(v[seenPart])
	} else {
		a.Seen, err = d.dateIfAny(v[seenPart])
	}
	if err != nil {
		return err
	}
	a.FirstWindow, err = d.dateIfAny(v[firstWindowPart])
	return err
}

// dateIfAny reads a field that need not be a date, as "seen" may count readers.
// A small number is taken for a spreadsheet's date only if "published" is one too.
func (d *Decoder) dateIfAny(value string) (time.Time, error) {
	if value == "" || isSmallNumber(value) && !isSmallNumber(d.record.values[publishedPart]) {
		return time.Time{}, nil
	}
	t, err := d.dates.parse(value)
	if errors.Is(err, errNotDate) {
		return time.Time{}, nil
	}
	return t, err
}

func isSmallNumber(value string) bool {
	n, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	return err == nil && n < maxSpreadsheetDay
}

// joinDateAndTime makes one date of a "date" and a "time" column. Either may be the
// whole of it.
func joinDateAndTime(date, timeOfDay string) string {
	colon := strings.IndexByte(timeOfDay, ':')
	onlyTime := colon == 1 || colon == 2
	if onlyTime { // a spreadsheet adds midnight to a bare day
		date = strings.TrimSuffix(strings.TrimSuffix(date, " 00:00:00"), " 00:00")
	}
	isFraction := strings.HasPrefix(timeOfDay, "0.") || strings.HasPrefix(timeOfDay, "0,")
	switch {
	case isFraction && len(date) == len("46095"): // days since 1899, and the part of a day
		return date + timeOfDay[1:]
	case timeOfDay == "" || strings.Contains(date, ":") || isUnix(date):
		return date
	case onlyTime && date != "":
		return date + " " + timeOfDay
	case onlyTime:
		return ""
	case date == "" || colon > 0 || isUnix(timeOfDay):
		return timeOfDay
	}
	return date
}

func isUnix(date string) bool {
	_, digits, _ := cutNumber(date)
	return digits > len("20060102")
}

// splitLabels reads a cell such as "oil; gas", or a list as Python prints it.
func splitLabels(cell string) []string {
	var labels []string
	for label := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ',' || r == ';' || r == '|' }) {
		label = strings.Trim(label, ` []'"`)
		if label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}

// Header returns the columns that a row of names stands for and how many of
// them it knows, which is zero unless a title or a body is among them.
func (d *Decoder) Header(names []string) (columns []Column, known int) {
	hasText := false
	for _, name := range names {
		c := d.column(name)
		columns = append(columns, c)
		hasText = hasText || c.part == titlePart || c.part == bodyPart
		if c.part != noPart {
			known++
		}
	}
	if !hasText {
		return nil, 0
	}
	return columns, known
}

// column looks a name up, and failing that the name before its note in brackets.
func (d *Decoder) column(name string) Column {
	c, known := d.columns[nameKey(name)]
	if name, note, noted := strings.Cut(name, "("); noted && strings.HasSuffix(note, ")") {
		if !known {
			c = d.columns[nameKey(name)]
			c.rank = math.MaxUint8 // "Title (translated)" gives way to "Title"
		}
		_, place := cutZoneName(note)
		c.zone = cmp.Or(place, zoneNamed(strings.ToLower(strings.TrimSuffix(note, ")"))))
	}
	return c
}

// DecodeRow reads a table's row, whose columns came from Header.
func (d *Decoder) DecodeRow(columns []Column, cells []string) (Article, error) {
	d.startRecord()
	for i, cell := range cells[:min(len(cells), len(columns))] {
		d.found[columns[i].part] = true
		if !d.record.wants(columns[i]) || isNull(cell) {
			continue
		}
		if !utf8.ValidString(cell) {
			return Article{}, ErrNotUTF8
		}
		d.record.set(columns[i], cell)
	}
	if isRounded(d.record.values[idPart]) {
		d.record.values[idPart] = "" // or the rows that round alike would count as one
	}
	return d.article()
}

// isNull reports whether a cell is how a database, R or pandas writes no value.
func isNull(cell string) bool {
	switch cell {
	case "NULL", "null", `\N`, "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None":
		return true
	}
	return false
}

// isRounded reports whether a spreadsheet has made 1.23457E+17 of a long number.
func isRounded(cell string) bool {
	mantissa, exponent, found := strings.Cut(cell, "E+")
	return found && strings.Trim(mantissa+exponent, "0123456789.,") == ""
}
