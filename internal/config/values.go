package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/trackerd/trackerd/window"
)

const day = 24 * time.Hour

// A Duration is a time.Duration that may also be written as 7d, 1d12h or
// 2 weeks. It is never negative. It is a flag value too.
type Duration time.Duration

var (
	spelledUnits = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?|(w)eeks?`)
	})
	calendarUnits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9.]+[dw]`) })
)

// Set parses text.
func (d *Duration) Set(text string) error {
	short := spelledUnits().ReplaceAllString(strings.ToLower(strings.ReplaceAll(text, " ", "")), "$1$2$3$4$5")
	inHours := calendarUnits().ReplaceAllStringFunc(short, func(part string) string {
		n, err := strconv.ParseFloat(part[:len(part)-1], 64)
		if err != nil {
			return part
		}
		if strings.HasSuffix(part, "w") {
			n *= 7
		}
		return strconv.FormatFloat(n*24, 'f', -1, 64) + "h"
	})
	parsed, err := time.ParseDuration(inHours)
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as 90s, 5m, 24h or 7d", text)
	}
	*d = Duration(parsed)
	return nil
}

// String writes the duration as a person would.
func (d *Duration) String() string {
	switch t := time.Duration(*d); {
	case t == 0:
		return "0"
	case t > day && t%day == 0:
		return fmt.Sprintf("%dd", t/day)
	case t%time.Hour == 0:
		return fmt.Sprintf("%dh", t/time.Hour)
	case t%time.Minute == 0:
		return fmt.Sprintf("%dm", t/time.Minute)
	default:
		return t.String()
	}
}

// Type names the value in a command's help.
func (*Duration) Type() string { return "duration" }

// Choose returns the choice that text names, in any letter case.
func Choose[T ~string](text string, choices ...T) (T, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(text, string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
}

// CheckWindow refuses settings that no window can run with.
func CheckWindow(s window.Settings) error {
	switch {
	case s.Hop < time.Second || s.Hop%time.Second != 0:
		return errors.New("the hop must be a whole number of seconds, at least 1s")
	case s.Length > 3653*24*time.Hour: // sums of much longer durations overflow
		return errors.New("the window must be at most 10 years")
	case s.Length < s.Hop:
		return fmt.Errorf("a window of %s is shorter than its hop of %s, so articles would fall between windows; shorten the hop",
			(*Duration)(&s.Length), (*Duration)(&s.Hop))
	case !(s.Ts >= 0) || math.IsInf(s.Ts, 0):
		return errors.New("ts must be a count of articles, or a share between 0 and 1")
	case s.Depth < 1:
		return errors.New("the depth must be at least 1")
	}
	return nil
}

func checkTopic(name string) error {
	const legal = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if name == "" || len(name) > 249 || strings.Trim(name, legal) != "" {
		return fmt.Errorf("%q is not a Kafka topic's name, which has only letters, digits, '.', '_' and '-'", name)
	}
	return nil
}

func containsFold(names []string, name string) bool {
	_, err := Choose(name, names...)
	return err == nil
}

// The functions below make setters, which parse a value and store it.

func setText(p *string) func(string) error {
	return func(text string) error {
		*p = text
		return nil
	}
}

func addText(p *[]string) func(string) error {
	return func(text string) error {
		*p = append(*p, text)
		return nil
	}
}

func setTopic(p *string) func(string) error {
	return func(name string) error {
		*p = name
		return checkTopic(name)
	}
}

func setChoice[T ~string](p *T, choices ...T) func(string) error {
	return func(text string) (err error) {
		*p, err = Choose(text, choices...)
		return err
	}
}

func setBool(p *bool) func(string) error {
	return func(text string) error {
		*p = containsFold([]string{"true", "yes", "on"}, text)
		if !*p && !containsFold([]string{"false", "no", "off"}, text) {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		return nil
	}
}

func setCount(p *int) func(string) error {
	return func(text string) (err error) {
		*p, err = strconv.Atoi(text)
		if err != nil || *p < 1 {
			return fmt.Errorf("%q is not a whole number above 0", text)
		}
		return nil
	}
}

func setNumber(p *float64) func(string) error {
	return func(text string) (err error) {
		*p, err = strconv.ParseFloat(text, 64)
		if err != nil || !(*p > 0) {
			return fmt.Errorf("%q is not a number above 0, such as 0.05 or 1000", text)
		}
		return nil
	}
}

// commas lets one value hold several, as people write them without brackets.
func commas(add func(string) error) func(string) error {
	return func(text string) error {
		for part := range strings.SplitSeq(text, ",") {
			part = strings.TrimSpace(part)
			if part != "" {
				if err := add(part); err != nil {
					return err
				}
			}
		}
		return nil
	}
}
