package notify

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // for a machine that has no list of zones
)

// A Daily is a time on the clock, each day. The zero value is never.
type Daily struct {
	hour, minute int
	zone         string
}

// Set reads a time such as "07:30" in the machine's zone, or "07:30 Europe/London".
func (d *Daily) Set(text string) error {
	clock, zone, _ := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	t, err := time.Parse("15:04", clock)
	if err != nil {
		return errors.New("give a time of day on the 24-hour clock, such as 07:30 or 07:30 Europe/London")
	}
	if zone == "" {
		zone = "Local"
	}
	if _, err := time.LoadLocation(zone); err != nil {
		return errors.New("after the time, give only a zone such as Europe/London or UTC")
	}
	*d = Daily{t.Hour(), t.Minute(), zone}
	return nil
}

// IsZero reports whether no time is set.
func (d Daily) IsZero() bool { return d.zone == "" }

func (d Daily) location() *time.Location {
	zone, _ := time.LoadLocation(d.zone) // Set has loaded it once
	return zone
}

// on returns the time on a date. One that the clocks skip is the moment when they do.
func (d Daily) on(year int, month time.Month, day int) time.Time {
	t := time.Date(year, month, day, d.hour, d.minute, 0, 0, d.location())
	asked := time.Date(year, month, day, d.hour, d.minute, 0, 0, time.UTC)
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	switch shown := t.Add(time.Duration(offset) * time.Second); {
	case shown.Before(asked):
		return end
	case shown.After(asked):
		return start
	}
	return t
}

// last returns the latest of its times that is not after now.
func (d Daily) last(now time.Time) time.Time {
	year, month, day := now.In(d.location()).Date()
	if t := d.on(year, month, day); !t.After(now) {
		return t
	}
	return d.on(year, month, day-1)
}
