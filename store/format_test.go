package store_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

var update = flag.Bool("update", false, "write the sample database of this format anew")

// If this fails, files that users have no longer read as they did. Give the
// change a new Format, and only then run with -update.
func TestTheSampleOfThisFormatOpensWhole(t *testing.T) {
	sample := fmt.Sprintf("testdata/format%d", store.Format)
	if *update {
		writeSample(t, sample)
	}
	path := storetest.Path(t)
	write(path, gunzip(sample+".db.gz"))
	db, _ := storetest.Open(t, path)
	if got := contents(t, db); !bytes.Equal(got, gunzip(sample+".jsonl.gz")) {
		t.Errorf("it no longer reads as %s.jsonl.gz says", sample)
	}

	before := must(db.Check())[0]
	var articles []stream.Article
	view(db, func(_ *store.Tx, d *store.Desk) {
		for _, a := range d.Articles(0) {
			articles = append(articles, *a)
		}
	})
	replay(t, db, articles, tracker.ReplayOptions{Until: hour(13)})
	if after := must(db.Check())[0]; after.Windows != before.Windows+2 || after.Articles != before.Articles {
		t.Errorf("it went on from %+v to %+v", before, after)
	}
}

// contents returns all that can be read from a database.
func contents(t *testing.T, db *store.Store) []byte {
	var out bytes.Buffer
	for _, what := range store.Exports() {
		out.WriteString(storetest.Export(t, db, what))
	}
	// A field that is added, and that older files lack, changes nothing here.
	show := func(values ...any) {
		for _, value := range values {
			out.Write(append(must(json.Marshal(value, json.OmitZeroStructFields(true), json.Deterministic(true))), '\n'))
		}
	}
	memory, _, err := db.Resume(settings("news"))
	sinks := must(db.Sinks())
	view(db, func(tx *store.Tx, d *store.Desk) {
		show(must(memory, err).State, memory.Window, slices.Collect(d.Waiting(d.State.End)), memory.Lineage, sinks)
		show(d.Feeds(), d.Offsets(), tx.Edits(), slices.Collect(d.Windows(start, d.State.End)))
		for number := range d.State.Topics {
			show(slices.Collect(d.History(number+1)), d.Graph(number+1, d.State.End))
			show(d.Members(number+1, d.State.End), d.Shifts(number+1, d.State.End), d.Relatives(number+1, d.State.End))
		}
		for number := range d.State.Threads {
			thread, _ := d.ThreadAt(number+1, d.State.End)
			show(thread.ThreadIdentity, thread.Name, thread.Stories())
		}
	})
	return out.Bytes()
}

func writeSample(t *testing.T, sample string) {
	path := filled(t)
	db, done := storetest.Open(t, path)
	must(0, db.Join(store.Sink{Name: "kafka", Kind: "kafka", Target: "topics"}, true))
	var topic string
	view(db, func(_ *store.Tx, d *store.Desk) { topic = d.Topics(hour(11))[0].ID })
	must(0, db.SetEdits(map[string]store.Edit{topic: {Pinned: true}}))
	writeGzip(sample+".jsonl.gz", contents(t, db))
	done()
	must(0, store.Compact(path))
	writeGzip(sample+".db.gz", must(os.ReadFile(path)))
}

func gunzip(path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
}

func writeGzip(path string, data []byte) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	must(0, w.Close())
	write(path, out.Bytes())
}
