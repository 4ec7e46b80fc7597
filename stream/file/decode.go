package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/trackerd/trackerd/stream"
)

// errNotRecord is the result of decoding an empty row or a repeated header.
var errNotRecord = errors.New("not a record")

// A record is a line, a row or an object, with what came of decoding it.
type record struct {
	line int
	data []byte

	article *stream.Article
	clues   stream.DateClues
	err     error
}

func (r *record) decode(f format, decoder *stream.Decoder) {
	r.article = new(stream.Article)
	*r.article, r.err = f.decode(decoder, r.data)
	r.clues = decoder.DateClues()
}

// A block is a stretch of the input that one goroutine decodes.
type block struct {
	buffer   bytes.Buffer
	records  []record
	decoder  *stream.Decoder
	decoding sync.WaitGroup
}

// decode reads an input's records. Decoding is a tenth of a whole clustering
// run, so blocks are decoded on every core and then collected in their order.
func (in *input) decode(r io.Reader, f format) (Contents, error) {
	blocks := splitter{input: r, format: f, line: 1}
	all := collector{input: in, format: f}
	var queue []*block // being decoded, oldest first
	for !blocks.done() && !all.tooManyFaults() {
		var b *block
		if len(queue) <= runtime.GOMAXPROCS(0) {
			b = &block{decoder: in.decoder.Clone()}
		} else {
			b = queue[0]
			queue = queue[1:]
			if err := all.addBlock(b); err != nil {
				return Contents{}, err
			}
		}
		if err := blocks.next(b); err != nil {
			return Contents{}, err
		}
		b.decoding.Go(func() {
			for i := range b.records {
				b.records[i].decode(f, b.decoder)
			}
		})
		queue = append(queue, b)
	}
	var decoders []*stream.Decoder
	for _, b := range queue {
		if err := all.addBlock(b); err != nil {
			return Contents{}, err
		}
		decoders = append(decoders, b.decoder)
	}
	if f.cutShort != nil && f.cutShort() {
		all.waiting = append(all.waiting, record{line: blocks.line, err: errCutShort})
	}

	contents, err := all.finish()
	missing := stream.MissingFields(decoders)
	if len(missing) > 0 && (err == nil && all.taken > 0 || errors.Is(err, stream.ErrNoText)) {
		return Contents{}, fmt.Errorf("there is no field or column named %q", missing[0])
	}
	return contents, err
}
