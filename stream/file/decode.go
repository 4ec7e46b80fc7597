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
	Contents
	doubts []doubt
	done   bool // it has been decoded

	dayFirst, monthFirst int // a line whose date reads only that way
}

// A doubt is a record whose date has to wait for the rest of the file.
type doubt struct {
	record
	place int // kept for it in Articles
}

// decode reads an input's records on every core. Each goroutine takes its turn
// at cutting a block, and decodes it while it is still in that core's cache.
func (in *input) decode(r io.Reader, f format) (Contents, error) {
	var (
		turn       sync.Mutex // guards all of these
		cutter     = cutter{input: r, format: f, line: 1}
		all        = gatherer{input: in, format: f}
		missing    = map[string]int{} // by how many goroutines
		readErr    error
		goroutines = runtime.GOMAXPROCS(0)
	)
	work := func() {
		decoder, _ := stream.NewDecoder(in.options.Fields) // they are known to be valid
		var b block
		turn.Lock()
		defer turn.Unlock()
		for readErr == nil && !cutter.done() && all.faults <= maxFaults {
			if readErr = cutter.next(&b); readErr != nil {
				break
			}
			y := new(yield)
			all.waiting = append(all.waiting, y)
			turn.Unlock()
			in.decodeBlock(y, &b, f, decoder)
			turn.Lock()
			if readErr == nil {
				readErr = all.add(y)
			}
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
	if f.cutShort != nil && f.cutShort() {
		all.waiting = append(all.waiting, &yield{Contents: Contents{Faults: []Fault{{in.name, cutter.line, errCutShort}}}})
	}
	contents, err := all.finish()
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if missing[name] == goroutines && (err == nil && all.articles > 0 || errors.Is(err, stream.ErrNoText)) {
			return Contents{}, fmt.Errorf("there is no field or column named %q", name)
		}
	}
	return contents, err
}

func (in *input) decodeBlock(y *yield, b *block, f format, decoder *stream.Decoder) {
	const shortRecord = 64 // bytes; a block of shorter ones is likely junk
	y.Articles = make([]stream.Article, 0, min(len(b.records), blockSize/shortRecord))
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
			y.doubts = append(y.doubts, doubt{record{r.line, bytes.Clone(r.data)}, len(y.Articles)})
		case err != nil:
			y.Faults = append(y.Faults, Fault{in.name, r.line, err})
			continue
		}
		y.Articles = append(y.Articles, a)
	}
}
