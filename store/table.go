package store

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/spreadsheet"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream/lang"
)

// ExportTable is Export as flat CSV for a backtest. A row holds only what was
// known at its time.
func (s *Store) ExportTable(w io.Writer, what Export) error {
	var header string
	var readers []partReader
	err := s.View(func(tx *Tx) error {
		switch what {
		case Events:
			header = eventColumns
			readers = []partReader{tx.eventParts(addEventRow)}
		case Articles:
			header = articleColumns
			for _, d := range tx.Desks() {
				readers = append(readers, filingParts(d))
			}
		default:
			return fmt.Errorf("there is no table of %s; choose %s or %s", what, Events, Articles)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, header+"\n"); err != nil {
		return err
	}
	return s.writeParts(w, readers)
}

const eventColumns = "time,desk,sequence,id,type,topic,thread,tags,lang,label,headline,url,started,articles,publishers," +
	"fresh_articles,fresh_publishers,log_p,from_topics,into_topics,counterparts,catch_up,why"

// addEventRow adds a topic's event, and passes over any other.
func addEventRow(part *bytes.Buffer, entry Entry) error {
	if entry.Type == lineage.WindowClosed || entry.Type == lineage.Filed {
		return nil
	}
	e, err := entry.Event()
	if err != nil {
		return err
	}
	var link string
	if len(e.Data.Sample) > 0 {
		link = e.Data.Sample[0].URL
	}
	var evidence lineage.Evidence
	if e.Data.Evidence != nil {
		evidence = *e.Data.Evidence
	}
	r := row(nil).time(e.Time).text(e.Desk).text(strings.TrimLeft(e.Sequence, "0")).text(e.ID).text(e.Type.Word()).text(e.Subject).
		text(e.Data.Thread).text(strings.Join(e.Data.Tags, ",")).text(e.Data.Lang).text(e.Data.Label).text(e.Data.Headline).text(link).
		time(e.Data.Earliest.Published).count(e.Data.Articles).count(e.Data.Publishers).
		count(evidence.Articles).count(evidence.Publishers).decimal(evidence.LogP, evidence.LogP != 0).
		topics(e.Data.From).topics(e.Data.Into).text(strings.Join(e.Data.Counterparts, ",")).bool(entry.CatchUp).text(e.Data.Why)
	return csv.NewWriter(part).WriteAll([][]string{r})
}

const articleColumns = "time,desk,id,refiled,published,seen,backlog,source,lang,title,url,topic,thread,label,articles,publishers,novelty,tag,relevance"

// filingParts reads a desk's filings, up to its last window as it stands.
func filingParts(d *Desk) partReader {
	filings, name := newFilingReader(d), d.Name
	return func(tx *Tx, part *bytes.Buffer) error {
		d, out := tx.Desk(name), csv.NewWriter(part)
		for part.Len() < partSize && filings.more() {
			for _, f := range filings.next(d) {
				if err := addFilingRows(out, d, f); err != nil {
					return err
				}
			}
			out.Flush()
		}
		return out.Error()
	}
}

// addFilingRows adds a row for each tag that the article names, or one with none.
func addFilingRows(out *csv.Writer, d *Desk, f filing) error {
	it := d.Item(f.article)
	if it == nil { // retention has just taken it
		return nil
	}
	rating, code := d.Rating(f.article, f.time), it.Lang
	if code == "" {
		code = lang.Detect(it.Title, it.Body)
	}
	r := make(row, 0, 20).time(f.time).text(d.Name).text(it.ID).bool(f.refiled).time(it.Published).time(it.Available()).bool(it.Backlog).
		text(it.Source).text(code).text(it.Headline()).text(it.URL).
		text(f.topic.id).text(f.topic.thread).text(f.topic.label).count(f.topic.articles).count(f.topic.publishers).
		decimal(rating.Novelty, rating.Filed)
	if len(rating.Relevance) == 0 {
		return out.Write(r.text("").decimal(0, true)) // a column that began empty would be read as text
	}
	for _, tag := range rating.Relevance.AtLeast(0) {
		if err := out.Write(r.text(tag).decimal(rating.Relevance[tag], true)); err != nil {
			return err
		}
	}
	return nil
}

// A row is the cells of a table. Those of one column are all written alike,
// since readers take a column's type from its first few. What is unknown is empty.
type row []string

func (r row) text(s string) row { return append(r, spreadsheet.Text(strings.ToValidUTF8(s, "\ufffd"))) }
func (r row) bool(b bool) row   { return append(r, strconv.FormatBool(b)) }

func (r row) time(t time.Time) row {
	if t.IsZero() {
		return append(r, "")
	}
	return append(r, t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

func (r row) count(n int) row {
	if n == 0 {
		return append(r, "")
	}
	return append(r, strconv.Itoa(n))
}

func (r row) decimal(x float64, known bool) row {
	if !known {
		return append(r, "")
	}
	return append(r, strconv.FormatFloat(x, 'f', 2, 64))
}

func (r row) topics(relatives []lineage.Relative) row {
	ids := make([]string, len(relatives))
	for i, relative := range relatives {
		ids[i] = relative.ID
	}
	return r.text(strings.Join(ids, ","))
}
