package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTicksFollowTheReadersCalendar(t *testing.T) {
	zone, from := time.FixedZone("", 5*3600+1800), time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
	ticks := Period{from, from.Add(48 * time.Hour)}.Axis(zone).Wide
	if got, want := fmt.Sprint(ticks[1:3]), "[{26.04 18:00 false} {38.54 Wed 11 Mar true}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for length := 10 * time.Minute; length < 5*365*24*time.Hour; length *= 2 {
		axis := Period{from, from.Add(length)}.Axis(zone)
		if wide, narrow := len(axis.Wide), len(axis.Narrow); wide < 2 || wide > 10 || narrow > 4 {
			t.Errorf("%v has %d and %d ticks", length, wide, narrow)
		}
	}
}

func TestACaptionSitsWhereItsBandIsThick(t *testing.T) {
	early, late, faint := make([]int, 100), make([]int, 100), make([]int, 100)
	for i := range 20 {
		early[10+i], late[70+i] = 30, 20
	}
	faint[50] = 1
	bands := Stack([]Series{{"early, story, of some length", early}, {"a long first term in it", late}, {"faint", faint}})
	if c := bands[0].Wide; c.Lines[0] != "early, story, of some length" || math.Abs(c.X-20) > 3 || bands[0].Narrow.Lines[0] != "early, story" {
		t.Errorf("early: %+v and %+v", c, bands[0].Narrow)
	}
	if math.Abs(bands[1].Wide.X-80) > 3 || fmt.Sprintf("%q", bands[1].Narrow.Lines) != `["a long first" "term in it"]` || bands[2].Wide.Lines != nil {
		t.Errorf("late: %+v and %+v, faint: %+v", bands[1].Wide, bands[1].Narrow, bands[2].Wide)
	}
}

func TestOnlyABriefPeakIsSqueezed(t *testing.T) {
	for peak, want := range map[float64]float64{12: 12, 20: 15, 100: 50} {
		if got := fullHeight(append(slices.Repeat([]float64{10}, 99), peak)); got != want {
			t.Errorf("under a peak of %v, %v fills the height; want %v", peak, got, want)
		}
	}
}

func TestFlagsDoNotTouch(t *testing.T) {
	timeline := NewTimeline([]int{0, 0}, append(slices.Repeat([]Flag{{X: 50, Word: "surged"}}, 9), Flag{X: 99, Word: "faded"}), Wide)
	var got []string
	for _, f := range timeline.Flags {
		got = append(got, fmt.Sprint(f.Y/laneHeight, f.Leftward))
	}
	if want := "1 false, 2 false, 3 false, 4 false, 5 false, 1 true"; strings.Join(got, ", ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAGraphsWordsStayApartAndInside(t *testing.T) {
	for name, other := range map[string]func(int) int{
		"star": func(int) int { return -1 }, "chain": func(i int) int { return i - 1 }, "pairs": func(i int) int { return 100 + i }, "tree": func(i int) int { return i/2 - 1 },
	} {
		for _, size := range []int{1, 2, 7, 40} {
			var links []Link
			for i := range size {
				links = append(links, Link{fmt.Sprint("word", i), fmt.Sprint("word", other(i)), 100 / float64(i+1)})
			}
			g := NewGraph(links)
			for i, a := range g.Nodes {
				if inside := a.X > 0 && a.X < graphWidth && a.Y > g.Top && a.Y < g.Top+g.Height; !inside {
					t.Errorf("%s of %d: %+v is outside", name, size, a)
				}
				for _, b := range g.Nodes[:i] {
					if math.Abs(a.X-b.X) < textWidth(a.Word, a.Size) && math.Abs(a.Y-b.Y) < a.Size {
						t.Errorf("%s of %d: %+v touches %+v", name, size, a, b)
					}
				}
			}
		}
	}
}

func TestABreakingStoryIsCaptionedInWholeWords(t *testing.T) {
	steady, breaking := slices.Repeat([]int{4}, 144), make([]int, 144)
	breaking[142], breaking[143] = 30, 30
	for _, band := range Stack([]Series{{"budget talks", steady}, {"Ilse Vantrell, resigns", breaking}})[1:] {
		for _, c := range []Caption{band.Wide, band.Narrow} {
			if got := strings.Join(c.Lines, " "); got != "Ilse Vantrell" {
				t.Errorf("got %q", got)
			}
		}
	}
}
