package stream

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A DateOrder says how to read a date such as 03/10/2026.
type DateOrder string

// With no order, a date that reads both ways is an error, unless it is written
// with dots, as only the countries that put the day first do.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// ErrAmbiguousDate is the fault of a date whose day and month could be swapped.
var ErrAmbiguousDate = errors.New("the day or the month could be first")

var errNotDate = errors.New("not a date; write it like 2026-03-10T09:30:00Z")

// ParseDate reads a date as feeds, programs and spreadsheets write it, and
// returns it in UTC, which is also the zone of a date that names none. A blank
// or a placeholder, such as "N/A" or the Unix epoch, gives the zero time and no
// error. Whether a date lies in the future is for the caller to judge.
func ParseDate(s string) (time.Time, error) { return DateOrder("").Parse(s) }

// Parse is ParseDate for dates that are written in this order.
func (o DateOrder) Parse(s string) (time.Time, error) {
	dates := dateParser{order: o, zone: time.UTC}
	return dates.parse(s)
}

// OrderOf returns the order that dates from one source agree on, if any.
func OrderOf(dates []string) DateOrder {
	p := dateParser{zone: time.UTC}
	for _, date := range dates {
		_, _ = p.parse(date) // only the clues matter
	}
	return p.clues.Order()
}

// DateClues is what the numeric dates of a file say about their order.
type DateClues struct {
	DayFirst   bool // some date reads only that way
	MonthFirst bool
	Ambiguous  bool // some date reads both ways
}

// Order returns the order that the clues settle, if they do.
func (c DateClues) Order() DateOrder {
	switch {
	case c.DayFirst == c.MonthFirst:
		return ""
	case c.DayFirst:
		return DayFirst
	}
	return MonthFirst
}

// NamesOnlyDay reports whether a written date has no time of day.
func NamesOnlyDay(date string) bool {
	if _, digits, rest := cutNumber(date); rest == "" { // as opposed to Unix time
		return digits == len("46095") || digits == len("20060102")
	}
	var parts dateParts
	return !hasISOTime(date) && parts.scan(strings.ToLower(date)) == nil && parts.complete() && !parts.hasTime
}

func hasISOTime(date string) bool {
	return len(date) >= len("2006-01-02T15:04:05Z") && date[10] == 'T'
}

type dateParser struct {
	order DateOrder
	zone  *time.Location // of dates that name none
	clues DateClues
}

func (p *dateParser) parse(s string) (time.Time, error) {
	s = strings.TrimSpace(s)
	t, err := p.parseAnyForm(s)
	if err != nil {
		return time.Time{}, fmt.Errorf("date %.60q: %w", s, err)
	}
	t = t.UTC()
	// Programs with no date write zero, in some zone, or a year that means "never".
	if t.Unix() < 24*60*60 || t.Year() >= neverYear {
		return time.Time{}, nil
	}
	return t, nil
}

func (p *dateParser) parseAnyForm(s string) (time.Time, error) {
	if len(s) > maxDateLength {
		return time.Time{}, errNotDate
	}
	if hasISOTime(s) {
		if t, err := time.Parse(time.RFC3339, s); err == nil {
			return t, nil
		}
	}
	s, namedZone := cutZoneName(s)
	s = strings.ToLower(s)
	switch s {
	case "", "-", "--", "—", "-1", "0", "null", "nil", "none", "na", "n/a", "#n/a", "nan", "nat", `\n`, "unknown", "undefined":
		return time.Time{}, nil
	}
	if strings.HasPrefix(s, "0000-00-00") {
		return time.Time{}, nil
	}
	decimal := strings.Replace(s, ",", ".", 1)
	if n, err := strconv.ParseFloat(decimal, 64); err == nil {
		return p.fromNumber(decimal, n)
	}
	var parts dateParts
	if err := parts.scan(s); err != nil {
		return time.Time{}, err
	}
	parts.zone = cmp.Or(parts.zone, namedZone)
	return p.fromParts(&parts)
}

// fromNumber tells the kinds of numeric date apart by their size.
func (p *dateParser) fromNumber(s string, n float64) (time.Time, error) {
	if mantissa, _, ok := strings.Cut(s, "e"); ok {
		if len(mantissa) <= len("1.77314") {
			return time.Time{}, errors.New("a spreadsheet has rounded it; format the column as a whole number and save it again")
		}
		s = strconv.FormatFloat(n, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(s, ".")
	const compact = "20060102150405"
	if digits := len(whole); digits == 8 || digits == 12 || digits == 14 {
		if t, err := time.ParseInLocation(compact[:digits], whole, p.zone); err == nil && t.Year() >= 1900 && t.Year() < neverYear {
			return t, nil
		}
	}
	if minSpreadsheetDay <= n && n < maxSpreadsheetDay { // a spreadsheet's days since 1899
		days, part := math.Modf(n)
		return time.Date(1899, 12, 30+int(days), 0, 0, int(math.Round(part*24*60*60)), 0, p.zone), nil
	}
	// Unix time, in the unit that puts it between 1973 and 2255.
	for _, digitsToNanos := range []int{9, 6, 3, 0} {
		if seconds := n / math.Pow10(9-digitsToNanos); 1e8 <= seconds && seconds < 9e9 {
			nanos, err := strconv.ParseInt(whole+(fraction + "000000000")[:digitsToNanos], 10, 64)
			if err == nil {
				return time.Unix(0, nanos), nil
			}
		}
	}
	return time.Time{}, errNotDate
}

func (p *dateParser) fromParts(d *dateParts) (time.Time, error) {
	var year, month, day int
	switch n := d.numbers; {
	case d.month != 0 && d.count == 2 && d.yearFirst:
		year, month, day = n[0], d.month, n[1]
	case d.month != 0 && d.count == 2:
		day, month, year = n[0], d.month, n[1]
	case d.commaAfterFirst:
		return time.Time{}, errNotDate
	case d.count == 3 && d.yearFirst:
		year, month, day = n[0], n[1], n[2]
	case d.count == 3:
		var err error
		day, month, err = p.dayAndMonth(d)
		if err != nil {
			return time.Time{}, err
		}
		year = n[2]
	default:
		return time.Time{}, errNotDate
	}
	switch {
	case d.yearFirst || d.fullYear:
	case year >= 69: // as POSIX reads two digits
		year += 1900
	default:
		year += 2000
	}
	lastDay := time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
	if month < 1 || month > 12 || day < 1 || day > lastDay || d.hour > 24 || d.minute > 59 || d.second > 60 {
		return time.Time{}, errors.New("no such day or time")
	}
	return time.Date(year, time.Month(month), day, d.hour, d.minute, d.second, d.nanos, cmp.Or(d.zone, p.zone)), nil
}

// dayAndMonth puts the first two numbers of a date in order, and notes the clue that they give.
func (p *dateParser) dayAndMonth(d *dateParts) (day, month int, err error) {
	first, second := d.numbers[0], d.numbers[1]
	dayFirstFits, monthFirstFits := second <= 12, first <= 12
	if dayFirstFits && monthFirstFits {
		dayFirstFits = d.fallsOnWeekday(first, second)
		monthFirstFits = d.fallsOnWeekday(second, first)
	}
	switch {
	case p.order == MonthFirst:
		return second, first, nil
	case p.order == DayFirst, first == second, min(first, second) > 12:
		return first, second, nil
	case dayFirstFits && !monthFirstFits:
		p.clues.DayFirst = true
		return first, second, nil
	case monthFirstFits && !dayFirstFits:
		p.clues.MonthFirst = true
		return second, first, nil
	}
	p.clues.Ambiguous = true
	if !d.dotted {
		return 0, 0, ErrAmbiguousDate
	}
	return first, second, nil
}
