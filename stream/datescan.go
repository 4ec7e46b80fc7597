package stream

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// dateParts is what a written date holds. Scanning for parts, in any order,
// reads far more spellings than a list of layouts could. The libraries are silently
// wrong: gofeed takes MSK and JST for UTC, and araddon/dateparse does so with EST.
type dateParts struct {
	numbers         [3]int // the year, the day and perhaps the month, as written
	count           int
	yearFirst       bool
	fullYear        bool   // it has four digits, even if they are 0001
	dotted          bool   // a dot follows the first number
	commaAfterFirst bool   // a comma follows the first number, which is allowed only beside a month's name
	month           int    // if it was named
	weekday         string // the word before the date

	hasTime, hasOffset          bool
	meridiem                    string // "am" or "pm", on a twelve-hour clock
	hour, minute, second, nanos int
	zone                        *time.Location
}

// scan reads a lower-case date.
func (d *dateParts) scan(s string) error {
	s = dateSpellings().Replace(s)
	afterTime := false // here a minus starts an offset, and elsewhere it joins a date
	for s != "" {
		var err error
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case isDigit(r) && d.startsTime(s):
			s = d.scanTime(s)
			afterTime = true
		case isDigit(r) && d.hasTime && d.complete() && d.fullYear && len(s) == len("0300") && s[0] == '0':
			s, err = d.scanOffset("+" + s) // an offset whose plus has become a space
		case isDigit(r):
			s, err = d.scanNumber(s)
			afterTime = false
		case (r == '+' || r == '-' && afterTime) && len(s) > 1 && isDigit(rune(s[1])):
			s, err = d.scanOffset(s)
		case unicode.IsLetter(r):
			s, err = d.scanWord(s)
			afterTime = afterTime || d.zone != nil
		default:
			s = s[size:]
		}
		if err != nil {
			return err
		}
	}
	if d.meridiem == "am" && d.hour == 12 {
		d.hour = 0
	} else if d.meridiem == "pm" && d.hour < 12 {
		d.hour += 12
	}
	return nil
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// cutNumber splits off the digits at the start of s.
func cutNumber(s string) (n, digits int, rest string) {
	rest = strings.TrimLeftFunc(s, isDigit)
	digits = len(s) - len(rest)
	n, _ = strconv.Atoi(s[:min(digits, 9)]) // no digits is zero
	return n, digits, rest
}

func (d *dateParts) complete() bool { return d.count == 3 || d.count == 2 && d.month != 0 }

// fallsOnWeekday reports whether this reading of a numeric date agrees with the
// English weekday before it.
func (d *dateParts) fallsOnWeekday(day, month int) bool {
	if !d.fullYear || len(d.weekday) < len("mon") {
		return false
	}
	weekday := time.Date(d.numbers[2], time.Month(month), day, 0, 0, 0, 0, time.UTC).Weekday()
	return strings.HasPrefix(strings.ToLower(weekday.String()), d.weekday)
}

// startsTime takes "9:30" anywhere, and after the date also "9.30", "9h30",
// "093000" and "9".
func (d *dateParts) startsTime(s string) bool {
	_, digits, rest := cutNumber(s)
	if d.hasTime {
		return false
	}
	if digits <= 2 && len(rest) > 1 && rest[0] == ':' && isDigit(rune(rest[1])) {
		return true
	}
	// In "mar, 10/11/2026", "mar" is a Spanish Tuesday and the year is yet to come.
	return d.complete() && (digits <= 2 || d.count == 3 && (digits == 4 || digits == 6))
}

func (d *dateParts) scanTime(s string) string {
	d.hasTime = true
	for _, part := range []*int{&d.hour, &d.minute, &d.second} {
		_, digits, _ := cutNumber(s)
		digits = min(digits, 2)
		*part, _, _ = cutNumber(s[:digits])
		s = s[digits:]
		if part != &d.second && len(s) > 1 && strings.IndexByte(":.h", s[0]) >= 0 && isDigit(rune(s[1])) {
			s = s[1:]
		} else if s == "" || !isDigit(rune(s[0])) {
			break
		}
	}
	if len(s) > 1 && strings.IndexByte(".,:", s[0]) >= 0 && isDigit(rune(s[1])) {
		_, digits, rest := cutNumber(s[1:])
		d.nanos, _, _ = cutNumber(s[1:1+digits] + "00000000")
		return rest
	}
	return s
}

func (d *dateParts) scanNumber(s string) (string, error) {
	n, digits, rest := cutNumber(s)
	switch {
	case digits == 8 && d.count == 0:
		d.numbers = [3]int{n / 10000, n / 100 % 100, n % 100}
		d.count = 3
		d.yearFirst = true
		return rest, nil
	case digits > 4 || digits == 3 || d.count == len(d.numbers):
		return "", errNotDate
	case d.count == 0:
		d.yearFirst = digits == 4
		d.dotted = strings.HasPrefix(rest, ".")
		d.commaAfterFirst = strings.HasPrefix(rest, ",")
	}
	d.numbers[d.count] = n
	d.count++
	d.fullYear = d.fullYear || digits == 4
	return rest, nil
}

// scanOffset reads "+3", "+03", "+0330" or "+03:30".
func (d *dateParts) scanOffset(s string) (string, error) {
	hours, digits, rest := cutNumber(s[1:])
	minutes := 0
	if digits > 2 {
		hours, minutes = hours/100, hours%100
	} else if after, ok := strings.CutPrefix(rest, ":"); ok {
		minutes, _, rest = cutNumber(after)
	}
	if hours > 14 || minutes > 59 || d.hasOffset {
		return "", errNotDate
	}
	if s[0] == '-' {
		hours, minutes = -hours, -minutes
	}
	d.zone = time.FixedZone("", (hours*60+minutes)*60)
	d.hasOffset = true
	if d.complete() && d.hasTime && strings.ContainsAny(rest, "([") {
		return "", nil // only the zone's name is left
	}
	return rest, nil
}

func (d *dateParts) scanWord(s string) (string, error) {
	rest := strings.TrimLeftFunc(s, unicode.IsLetter)
	word := s[:len(s)-len(rest)]
	switch word {
	case "am", "pm":
		if d.hasTime { // before the clock, "am" is German
			d.meridiem = word
		}
		return rest, nil
	case "上午", "午前", "오전":
		d.meridiem = "am"
		return rest, nil
	case "下午", "午後", "오후":
		d.meridiem = "pm"
		return rest, nil
	case "h", "hs", "hrs", "uhr", "uur", "ч", "г", "года", "standard", "daylight", "time", "st", "nd", "rd", "th",
		"er", "º", "de", "del", "d", "of", "年", "년", "일":
		return rest, nil
	}
	month, isMonth := monthNames()[word]
	if isMonth && month == 0 && !d.complete() {
		return "", fmt.Errorf("%q may be either of two months; write the month as a number", word)
	}
	if month != 0 && (d.month == 0 || !d.complete()) {
		d.month = month // the last one, since the "mar" of "mar, 10 nov" is a weekday
		return rest, nil
	}
	if !d.hasTime && !d.complete() {
		if d.count > 0 {
			return "", errNotDate // prose that has numbers in it
		}
		d.weekday = word
		return rest, nil // a weekday or a preposition, in any language
	}
	if zone := zoneNamed(word); zone != nil && (d.hasTime || rest == "" || rest[0] == '+' || rest[0] == '-') {
		d.zone = cmp.Or(d.zone, zone)
	} else if d.hasTime && d.count > 0 && d.zone == nil && !strings.HasSuffix(word, "day") {
		return "", fmt.Errorf("unknown time zone %q; write an offset such as +03:00", strings.ToUpper(word))
	}
	return rest, nil
}
