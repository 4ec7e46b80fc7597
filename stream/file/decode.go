package file

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/trackerd/trackerd/stream"
)

// errFiller marks a record that turned out to be an empty row or a header.
var errFiller = errors.New("not a record")

// maxFaults is how many bad records an input may have.
const maxFaults = 100_000

// A yield is what came of one block.
type yield struct {
	articles []stream.Article
	faults   []Fault
	doubts   []doubt

	dayFirst, monthFirst int // a line whose date reads only that way
}

// A doubt is a record whose date has to wait for the rest of the file.
type doubt struct {
	record
	place int // kept for it in articles
}

// decode reads an input's records on every core. Each goroutine takes its turn
// at cutting a block, and decodes it while it is still in that core's cache.
func (in *input) decode(r io.Reader, f format) (Contents, error) {
	var (
		turn       sync.Mutex // guards all of these
		cutter     = cutter{input: r, format: f, line: 1}
		yields     []*yield
		missing    = map[string]int{} // by how many goroutines
		faults     int
		readErr    error
		goroutines = runtime.GOMAXPROCS(0)
	)
	work := func() {
		decoder, _ := stream.NewDecoder(in.options.Fields) // they are known to be valid
		var b block
		turn.Lock()
		defer turn.Unlock()
		for readErr == nil && !cutter.done() && faults <= maxFaults {
			if readErr = cutter.next(&b); readErr != nil {
				break
			}
			y := new(yield)
			yields = append(yields, y)
			turn.Unlock()
			in.decodeBlock(y, &b, f, decoder)
			turn.Lock()
			faults += len(y.faults)
		}
		for _, name := range decoder.Missing() {
			missing[name]++
		}
	}
	var running sync.WaitGroup
	for range goroutines {
		running.Go(work)
	}
	running.Wait()

	if readErr != nil {
		return Contents{}, readErr
	}
	if faults > maxFaults {
		first := yields[slices.IndexFunc(yields, func(y *yield) bool { return len(y.faults) > 0 })].faults[0]
		first.Err = fmt.Errorf("the first of over %d bad records: %w", maxFaults, first.Err)
		return Contents{}, first
	}
	if f.cutShort != nil && f.cutShort() {
		yields = append(yields, &yield{faults: []Fault{{in.name, cutter.line, errCutShort}}})
	}
	contents, err := in.join(yields, f)
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if missing[name] == goroutines && (len(contents.Articles) > 0 || errors.Is(err, stream.ErrNoText)) {
			return Contents{}, fmt.Errorf("there is no field or column named %q", name)
		}
	}
	return contents, err
}

func (in *input) decodeBlock(y *yield, b *block, f format, decoder *stream.Decoder) {
	const shortRecord = 64 // bytes; a block of shorter ones is likely junk
	y.articles = make([]stream.Article, 0, min(len(b.records), blockSize/shortRecord))
	for _, r := range b.records {
		a, err := f.decode(decoder, r.data)
		if errors.Is(err, errFiller) {
			continue
		}
		clues := decoder.DateClues()
		if clues.DayFirst {
			y.dayFirst = cmp.Or(y.dayFirst, r.line)
		}
		if clues.MonthFirst {
			y.monthFirst = cmp.Or(y.monthFirst, r.line)
		}
		switch {
		case err == nil && clues.Either, errors.Is(err, stream.ErrAmbiguousDate):
			y.doubts = append(y.doubts, doubt{record{r.line, bytes.Clone(r.data)}, len(y.articles)})
		case err != nil:
			y.faults = append(y.faults, Fault{in.name, r.line, err})
			continue
		}
		y.articles = append(y.articles, a)
	}
}

// join settles the order of day and month, and puts the yields together.
func (in *input) join(yields []*yield, f format) (Contents, error) {
	var dayFirst, monthFirst, total int
	for _, y := range yields {
		dayFirst, monthFirst = cmp.Or(dayFirst, y.dayFirst), cmp.Or(monthFirst, y.monthFirst)
		total += len(y.articles)
	}
	fields := in.options.Fields
	fields.DateOrder = cmp.Or(fields.DateOrder, stream.DateClues{DayFirst: dayFirst > 0, MonthFirst: monthFirst > 0}.Order())
	decoder, _ := stream.NewDecoder(fields) // they are known to be valid

	all := Contents{Articles: make([]stream.Article, 0, total)}
	for _, y := range yields {
		for _, d := range y.doubts {
			if dayFirst > 0 && monthFirst > 0 {
				return Contents{}, Fault{in.name, d.line, fmt.Errorf("%w: line %d starts with its day, and line %d with its month",
					stream.ErrAmbiguousDate, dayFirst, monthFirst)}
			}
			var err error
			if y.articles[d.place], err = f.decode(decoder, d.data); errors.Is(err, stream.ErrAmbiguousDate) {
				return Contents{}, Fault{in.name, d.line, fmt.Errorf("%w, and no other date in the file settles it", err)}
			} else if err != nil {
				y.faults = append(y.faults, Fault{in.name, d.line, err})
			}
		}
		if len(y.doubts) > 0 {
			y.articles = slices.DeleteFunc(y.articles, func(a stream.Article) bool { return a.ID == "" })
			slices.SortFunc(y.faults, func(a, b Fault) int { return a.Line - b.Line })
		}
		all.Articles, all.Faults = append(all.Articles, y.articles...), append(all.Faults, y.faults...)
		y.articles = nil
	}
	if len(all.Articles) == 0 && len(all.Faults) > 0 {
		return Contents{}, all.Faults[0]
	}
	return all, nil
}
