package stream

import (
	"strings"
	"unicode/utf8"
)

// A record gathers an article's parts from the columns that offer them.
type record struct {
	values  [partCount]string
	ranks   [partCount]uint8
	labels  []string // if they came as a list
	windows []Span
}

func (r *record) wants(c Column) bool {
	return c.part != noPart && (r.values[c.part] == "" || c.rank < r.ranks[c.part])
}

func (r *record) set(c Column, value string) {
	if value = strings.TrimSpace(value); value == "" {
		return
	}
	r.values[c.part], r.ranks[c.part] = value, c.rank
	if c.part == labelsPart {
		r.labels = nil
	}
}

func (r *record) article(dates *dateParser) (Article, error) {
	v := &r.values
	a := Article{
		ID: v[idPart], Title: v[titlePart], Body: v[bodyPart], URL: v[urlPart], Source: v[sourcePart], Lang: v[langPart],
		Labels: r.labels, Desk: v[deskPart], Backlog: strings.EqualFold(v[backlogPart], "true"), Windows: r.windows,
	}
	if a.Labels == nil && v[labelsPart] != "" {
		a.Labels = splitLabels(v[labelsPart])
	}
	var err error
	if a.Published, err = dates.parse(joinClock(v[publishedPart], v[clockPart])); err != nil {
		return Article{}, err
	}
	if a.Seen, err = dates.parse(v[seenPart]); err != nil {
		return Article{}, err
	}
	if a.FirstWindow, err = dates.parse(v[firstWindowPart]); err != nil {
		return Article{}, err
	}
	if err := a.Clean(); err != nil {
		return Article{}, err
	}
	return a, nil
}

// joinClock makes one date of a "date" and a "time" column. Either may be the
// whole of it.
func joinClock(date, clock string) string {
	colon := strings.IndexByte(clock, ':')
	switch clockOnly := colon == 1 || colon == 2; {
	case clock == "" || strings.Contains(date, ":") || isUnix(date):
		return date
	case clockOnly && date != "":
		return date + " " + clock
	case clockOnly:
		return ""
	case date == "" || colon > 0 || isUnix(clock):
		return clock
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
		if label = strings.Trim(label, ` []'"`); label != "" {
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
		c := d.columns[string(appendFolded(nil, []byte(name)))]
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

// DecodeRow reads a table's row, whose columns came from Header.
func (d *Decoder) DecodeRow(columns []Column, cells []string) (Article, error) {
	d.record, d.dates.clues = record{}, DateClues{}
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
	return d.record.article(&d.dates)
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
