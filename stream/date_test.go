package stream

import (
	"errors"
	"strings"
	"testing"
	"time"
)

var spellings = map[string][]string{
	"2026-03-14T09:30:00Z": {
		"2026-03-14T09:30:00Z", "2026-03-14t09:30z", "2026-03-14 09:30", "2026/3/14 9:30:00", "2026-03-14T12:30:00+03",
		"2026-03-14 15:00:00 +0530", "2026-03-14 04:30:00-05:00", "2026-03-14T04:30:00−05:00", "2026-03-14 09:30:00 +0000 UTC",
		"2026-03-14T12:30:00+03:00[Europe/Moscow]", "20260314T093000Z", "20260314093000", "202603140930",
		"Sat, 14 Mar 2026 09:30:00 GMT", "Sat, 14 Mar 26 05:30 EDT", "Mon, 14 March 2026 12:30:00 MSK", "14 Mar 2026 12:30 GMT+3",
		"Sat, 14 Mar 2026 11:30:00 MEST", "Sat, 14 Mar 2026 18:30:00 JST", "Sat, 14 Mar 2026 19:30:00 AEST", "14 Mar 2026 15:00 IST",
		"Sat, 14 Mar 2026 10:30:00 +0100 (Europe/Paris)", "Sat Mar 14 05:30:00 EDT 2026", "Sat Mar 14 09:30:00 +0000 2026",
		"Sat Mar 14 2026 10:30:00 GMT+0100 (Central European Standard Time)", "Saturday, March 14th, 2026 at 5:30 a.m. ET",
		"March 14, 2026 - 9:30am", "09:30 14-03-2026", "14-Mar-26 09:30", "3/14/2026 9:30:00 AM", "3/14/26 9:30", "14/03/2026 09h30",
		"14.03.2026, 9.30 Uhr", "Сб, 14 мар 2026 12:30:00 +0300", "14 марта 2026 г. в 12:30 МСК", "Sa, 14 Mär 2026 10:30:00 MEZ",
		"sam., 14 mars 2026 10:30:00 +0100", "14 de marzo de 2026, 9:30 a. m.", "2026年3月14日 上午9:30",
		"1773480600", "1773480600000", "1773480600000000", "1773480600000000000", "1773480600.0", "1.7734806E9",
		"46095.3958333333", "46095,3958333333",
	},
	"2026-11-10T21:05:00Z": {
		"mar, 10 nov 2026 21:05:00 +0000", "Nov. 10, 2026 9:05 PM", "10 Nov 2026 4:05 pm ET", "10.11.2026 21:05", "10. listopadu 2026 21:05", "2026年11月10日下午9:05",
	},
	"2026-09-01T00:00:00Z":    {"1 Sept 2026", "1er septembre 2026", "1 set 2026", "1. rujna 2026.", "2026년 9월 1일", "2026-09-01", "20260901", "Sep 1, 2026 12:00 AM", "46266"},
	"2026-03-14T09:30:00.25Z": {"2026-03-14 09:30:00.250", "2026-03-14T09:30:00,25+0000", "1773480600.25", "1773480600250"},
	"1987-02-26T15:01:01Z":    {"26-FEB-87 15:01:01", "541350061", "541350061000"},
	time.Time{}.Format(time.RFC3339): {
		"", " ", "N/A", "NaT", "0", "0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 03:00:00 +0000",
		"Wed, 31 Dec 1969 19:00:00 EST", "Mon, 30 Nov -0001 00:00:00 +0000", "1899-12-30", "1900-01-01", "9999-12-31",
	},
}

func TestParseDate(t *testing.T) {
	for want, all := range spellings {
		for _, s := range all {
			if got, err := ParseDate(s); err != nil || got.Format(time.RFC3339Nano) != want {
				t.Errorf("%q: got %v, %v; want %s", s, got, err, want)
			}
		}
	}
}

func TestParseDateGuessesNothing(t *testing.T) {
	for s, want := range map[string]string{
		"03/10/2026":                       "day or the month",
		"14 Mar 2026 09:30 XYZT":           `unknown time zone "XYZT"`,
		"2026-03-14 09:30 Europe/Atlantis": "unknown time zone",
		"2026-02-30":                       "no such day",
		"14/14/2026":                       "no such day",
		"2026-03-14 25:00":                 "no such day",
		"1.77348E+12":                      "rounded",
		"2026-03-14 09-10-11":              "not a date",
		"3 hours ago":                      "not a date",
		"March 2026":                       "not a date",
		"Mar 14 09:30":                     "not a date",
		"2026":                             "not a date",
		"10. listopada 2026":               "either of two months",
		"10 lip 2026":                      "either of two months",
		"10 srp 2026":                      "either of two months",
		"10 jui 2026":                      "either of two months",
		"inf":                              "",
	} {
		if got, err := ParseDate(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", s, got, err, want)
		}
	}
	if _, err := ParseDate("03/10/2026"); !errors.Is(err, ErrAmbiguousDate) {
		t.Errorf("got %v", err)
	}
}

func TestProseWithNumbersIsNoDate(t *testing.T) {
	for _, s := range []string{"Room 12, gate 5, flight 2026", "12 of 5 in 2026", "Room 12 may hold 2026", "Seats 12, 5, 2026"} {
		if got, err := DayFirst.Parse(s); !errors.Is(err, errNotDate) {
			t.Errorf("%q: got %v, %v", s, got, err)
		}
	}
}

func FuzzParseDate(f *testing.F) {
	for _, all := range spellings {
		for _, s := range all {
			f.Add(s)
		}
	}
	f.Fuzz(func(t *testing.T, s string) {
		date, err := ParseDate(s)
		if err != nil {
			return
		}
		if again, err := ParseDate(date.Format(time.RFC3339Nano)); err != nil || !again.Equal(date) {
			t.Fatalf("%q gave %v, which reads back as %v, %v", s, date, again, err)
		}
	})
}
